package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	atom   = `{"kind": "next_step", "text": "重试", "quote": "strip </think> and {\"a\": [{"}`
	answer = `{"atoms": [` + atom + `]}`
	draft  = `{"atoms": [{"kind": "goal", "quote": "a draft"}]}`
)

var wantClaims = []Claim{{Kind: NextStep, Text: "重试", Quote: `strip </think> and {"a": [{`}}

// completion returns a chat-completions response with the given content.
func completion(content string) string {
	text, _ := json.Marshal(content)
	return `{"error": null, "choices": [{"finish_reason": "stop", "message": {"content": ` + string(text) + `}}]}`
}

var usable = map[string]string{
	"bare":             answer,
	"fenced":           "```json\r\n" + answer + "\r\n```",
	"prose":            `Sure {see below}, as {"key": value} pairs [1]:` + answer + "\nAnything else? {}",
	"think":            "<think>" + draft + "</think>\n" + answer,
	"unopened think":   draft + "</think>" + answer,
	"array":            "[" + atom + "]",
	"other keys":       `{"note": {"atoms": []}, "Atoms": [` + atom + `]}`,
	"spelling of kind": strings.Replace(answer, "next_step", " Next-Step", 1),
	"response":         "\n\n" + completion("```\n"+answer+"\n```"),
	"content parts":    `{"choices": [{"message": {"content": [{"type": "text", "text": ` + fmt.Sprintf("%q", answer) + `}]}}]}`,
}

func readAndParse(saved string) ([]Claim, error) {
	reply, err := ReadReply(strings.NewReader(saved))
	if err != nil {
		return nil, err
	}
	return Parse(reply)
}

func TestUsableRepliesInEveryEncoding(t *testing.T) {
	for name, text := range usable {
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		for i, saved := range []string{text, "\uFEFF" + text, little, big} {
			if got, err := readAndParse(saved); err != nil || !slices.Equal(got, wantClaims) {
				t.Errorf("%s, encoding %d: got %q, %v", name, i, got, err)
			}
		}
	}
}

var useless = map[string]error{
	" \n":                                ErrEmpty,
	`{"atoms": []}`:                      ErrEmpty,
	`{"choices": []}`:                    ErrEmpty,
	completion(""):                       ErrEmpty,
	answer[:40]:                          ErrCutOff,
	draft + answer[:40]:                  ErrCutOff,
	"<think>" + draft:                    ErrThinkingOnly,
	"<thinking>hm</thinking>\n":          ErrThinkingOnly,
	"Here is a summary in prose.":        ErrMalformed,
	`{"atoms": "none"}`:                  ErrMalformed,
	draft + `{"atoms": [` + atom + `,]}`: ErrMalformed,
	`<tool_call>{"name": "Read", "arguments": ` + draft + `}</tool_call>`:       ErrToolCall,
	`{"choices": [{"message": {"content": null, "reasoning_content": "hm"}}]}`:  ErrThinkingOnly,
	`{"choices": [{"finish_reason": "stop", "message": {"tool_calls": [{}]}}]}`: ErrToolCall,
	`{"choices": [{"message": {"refusal": "I cannot"}}]}`:                       ErrFailed,
	`{"error": {"message": "Insufficient Balance"}}`:                            ErrFailed,
	`{"error": "model not found"}`:                                              ErrFailed,
}

func TestUselessRepliesSayWhy(t *testing.T) {
	for text, want := range useless {
		if got, err := readAndParse(text); got != nil || !errors.Is(err, want) {
			t.Errorf("%q: got %q, %v; want %v", text, got, err, want)
		}
	}
}

func TestFinishReasonOverridesGoodText(t *testing.T) {
	for reason, want := range map[string]error{
		"": nil, "stop": nil, "length": ErrCutOff, "max-tokens": ErrCutOff, "tool-calls": ErrToolCall,
		"content_filter": ErrFailed, "insufficient_system_resource": ErrFailed, "aborted": ErrFailed,
	} {
		if _, err := Parse(Reply{Text: answer, FinishReason: reason}); !errors.Is(err, want) {
			t.Errorf("finish reason %q: got %v, want %v", reason, err, want)
		}
	}
}

func TestMisshapenAtomsCountWithoutQuotes(t *testing.T) {
	got, err := Parse(Reply{Text: `{"atoms": ["a string", {"kind": 3, "quote": "q"}, ` + atom + `]}`})
	if want := append([]Claim{{}, {}}, wantClaims...); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOversizedReplyIsRefused(t *testing.T) {
	if _, err := readAndParse(strings.Repeat(" ", maxReply) + answer); err == nil || !strings.Contains(err.Error(), "8 MiB") {
		t.Errorf("got %v, want the limit named", err)
	}
}

func TestInstructionAsksForEveryKind(t *testing.T) {
	for _, kind := range []string{Goal, Constraint, Preference, Decision, Progress, NextStep, OpenLoop, ErrorFix, File, Entity, Anchor} {
		if !strings.Contains(Instruction, "\n- "+kind+": ") {
			t.Errorf("the instruction does not describe %s", kind)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, text := range usable {
		f.Add(text)
	}
	for text := range useless {
		f.Add(text)
	}
	reasons := []error{ErrEmpty, ErrCutOff, ErrThinkingOnly, ErrToolCall, ErrFailed, ErrMalformed}
	f.Fuzz(func(t *testing.T, saved string) {
		reply, err := ReadReply(strings.NewReader(saved))
		if err != nil {
			return
		}
		claims, err := Parse(reply)
		if err != nil {
			if claims != nil || !slices.ContainsFunc(reasons, func(r error) bool { return errors.Is(err, r) }) {
				t.Fatalf("got %q with the error %v", claims, err)
			}
			return
		}
		text, _ := json.Marshal(map[string][]Claim{"atoms": claims})
		if again, err := Parse(Reply{Text: string(text)}); err != nil || !slices.Equal(again, claims) {
			t.Fatalf("%q reads back as %q, %v", claims, again, err)
		}
	})
}

func ExampleParse() {
	claims, _ := Parse(Reply{Text: `Here it is: {"atoms": [{"kind": "constraint", "quote": "never push to main"}]}`})
	fmt.Printf("%s: %s\n", claims[0].Kind, claims[0].Quote)
	_, err := Parse(Reply{Text: `{"atoms": [{"kind": "go`})
	fmt.Println(err)
	// Output:
	// constraint: never push to main
	// the reply was cut off in the middle of its JSON
}
