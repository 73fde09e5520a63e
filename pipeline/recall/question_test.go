package recall_test

import (
	"fmt"
	"log"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline/recall"
	"github.com/structural-compression/continuum/transcript"
)

func ExampleFind_question() {
	messages := []transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Fire the teapots."},
		{Seq: 2, Kind: transcript.Assistant, Text: "Twelve are in the kiln.\n\nNot done:\n- waxing their feet\n- glazing the lids"},
	}
	page, err := recall.Find(messages, recall.Query{Question: "Are the lids glazed?", MaxChars: 52})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(page.Text)
	// Output:
	// [#2 assistant]
	// … Not done:
	// … - glazing the lids
}

func sampleArchive(t *testing.T) *recall.Archive {
	t.Helper()
	session, err := transcript.Read(strings.NewReader(string(sample.Session())), "sample")
	if err != nil {
		t.Fatal(err)
	}
	return recall.NewArchive(session.Messages, recall.Options{})
}

func TestAnAnswerFitsItsCapAndQuotesExactly(t *testing.T) {
	archive := sampleArchive(t)
	for _, limit := range []int{1, 60, 500, 4000, 30000} {
		page, err := archive.Find(t.Context(), recall.Query{Question: "How long is a host paused after a 429?", MaxChars: limit})
		if size := utf8.RuneCountInString(page.Text); err != nil || size > limit || size < limit/2 || page.Next != 0 {
			t.Fatalf("%d characters of %d, error %v", size, limit, err)
		}
		if limit < 500 {
			continue
		}
		for _, excerpt := range strings.Split("\n\n"+page.Text, "\n\n[#")[1:] {
			var seq int
			if _, err := fmt.Sscan(excerpt, &seq); err != nil {
				t.Fatal(err)
			}
			whole, _ := archive.Find(t.Context(), recall.Query{From: seq, To: seq, MaxChars: 1 << 20})
			for piece := range strings.SplitSeq(excerpt, "…") {
				if !strings.Contains(whole.Text, strings.TrimSpace(piece)) {
					t.Errorf("message %d lacks %q", seq, piece)
				}
			}
		}
	}
}

func TestQuestionsFindTheirAnswers(t *testing.T) {
	archive := sampleArchive(t)
	for question, want := range map[string]string{
		"What rule did the user give about the journal?": "never change the journal record format",
		"Does a retry time survive a failover?":          "a failover keeps each delivery's retry time",
		"Which variable caps the pause?":                 "FERRY_MAX_PAUSE",
	} {
		if page, err := archive.Find(t.Context(), recall.Query{Question: question, MaxChars: 1500}); err != nil || !strings.Contains(page.Text, want) {
			t.Errorf("%s gives %q, %v", question, page.Text, err)
		}
	}
}

func TestARangeNarrowsAQuestion(t *testing.T) {
	if got := find(t, recall.Query{Question: "kiln", To: 11}).Text; got != "[#11 user]\nWhy E_KILN (a.*b)?\n\n" {
		t.Errorf("got %q", got)
	}
	if page := find(t, recall.Query{Question: "hot", To: 12}); !page.Empty {
		t.Errorf("got %q", page.Text)
	}
	for _, q := range []recall.Query{{Question: "a", Text: "a"}, {Question: "a", Offset: 1}} {
		if q.Validate() == nil {
			t.Errorf("%+v is accepted", q)
		}
	}
}

func TestTheToolOffersPassagesWhenAQueryFindsOnlyItself(t *testing.T) {
	const query = "kiln too hot"
	call := transcript.Call{ID: "r", Name: "mcp__continuum__" + recall.ToolName, Args: []transcript.Arg{{Key: "query", Value: query}}}
	messages := append(conversation(),
		transcript.Message{Seq: 15, Kind: transcript.Assistant, Calls: []transcript.Call{call}},
		transcript.Message{Seq: 16, Kind: transcript.Result, CallID: "r", Text: query})
	got, err := recall.CallTool(messages, []byte(`{"query": "`+query+`"}`))
	if err != nil || !strings.HasPrefix(got, "No match") || !strings.Contains(got, "first:\n\n[#14 assistant]") || strings.Contains(got, query) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCredentialsAreHiddenUnlessAskedFor(t *testing.T) {
	const password = "sword" + "fish9"
	messages := []transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Log in with " + password + " please."},
		{Seq: 2, Kind: transcript.Assistant, Calls: []transcript.Call{{ID: "c", Name: "login", Args: []transcript.Arg{{Key: "password", Value: password}}}}},
	}
	for _, q := range []recall.Query{{From: 1}, {Text: "log"}, {Question: "login password"}, {Text: password[:7]}} {
		hidden, err := recall.Find(messages, q)
		if err != nil || strings.Contains(hidden.Text, password) || hidden.Empty != (q.Text == password[:7]) {
			t.Errorf("%+v gives %q, %v", q, hidden.Text, err)
		}
		shown, err := recall.NewArchive(messages, recall.Options{ShowSecrets: true}).Find(t.Context(), q)
		if err != nil || !strings.Contains(shown.Text, password) {
			t.Errorf("%+v shows %q, %v", q, shown.Text, err)
		}
	}
	if got, err := recall.CallTool(messages, []byte(`{"fromSeq": 1, "showSecrets": true}`)); err == nil {
		t.Errorf("the tool gives %q", got)
	}
}

func FuzzCallTool(f *testing.F) {
	f.Add("# Plan\n- a:\n  - kiln\n```\nx\n```", `{"question": "kiln", "maxChars": 40.0}`)
	f.Add("token=窑 a", `{"query": "A", "fromSeq": 1, "offset": 2}`)
	f.Fuzz(func(t *testing.T, text, arguments string) {
		text = strings.ToValidUTF8(text, "")
		got, _ := recall.CallTool([]transcript.Message{
			{Seq: 1, Kind: transcript.Request, Text: text},
			{Seq: 2, Kind: transcript.Assistant, Text: text, Calls: []transcript.Call{{ID: "c", Args: []transcript.Arg{{Key: text, Value: text}}}}},
			{Seq: 3, Kind: transcript.Result, CallID: "c", Text: text},
		}, []byte(arguments))
		if !utf8.ValidString(got) {
			t.Errorf("a character is split in %q", got)
		}
	})
}

func TestTheEndOfAnUnbrokenTextCanBeFound(t *testing.T) {
	var request strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&request, "pot%d ", i)
	}
	messages := []transcript.Message{{Seq: 1, Kind: transcript.Request, Text: request.String() + "celadon"}}
	if page, err := recall.Find(messages, recall.Query{Question: "celadon"}); err != nil || !strings.Contains(page.Text, "celadon") {
		t.Errorf("got %q, %v", page.Text, err)
	}
}
