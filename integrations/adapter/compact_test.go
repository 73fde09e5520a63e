package adapter

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

func TestCheckpointObeysTheShrinkRule(t *testing.T) {
	for _, filler := range []string{"rows written one by one", "逐行写入导致导出很慢", "🐢🐢🐢🐢🐢🐢🐢🐢🐢🐢🐢🐢"} {
		for _, tokenizer := range []string{"estimate", "o200k"} {
			span := harnessMessages(12, filler, false)
			for _, spanTokens := range []int{0, 100, 150, 400, 900, 3000} {
				a := serve(t, compactRequest(span, spanTokens, object{"mode": "deterministic", "tokenizer": tokenizer}))
				if spanTokens <= 150 {
					if a.Error == nil || a.Error.Kind != "refusal" {
						t.Errorf("%s, %s, %d: error %v, want a refusal", filler, tokenizer, spanTokens, a.Error)
					}
					continue
				}
				cost := (len(utf16.Encode([]rune(a.Result.Text)))+3)/4 + 102
				if a.Error != nil || cost >= spanTokens || cost != a.Result.Record.PublishedTokens {
					t.Errorf("%s, %s, %d: error %v, cost %d, recorded as %d", filler, tokenizer, spanTokens, a.Error, cost, a.Result.Record.PublishedTokens)
				}
			}
		}
	}
}

func TestBothShapesOfInput(t *testing.T) {
	for _, newer := range []bool{false, true} {
		a := serve(t, compactRequest(harnessMessages(6, "rows", newer), 2000, deterministic()))
		audit := a.Result.Record.Audit
		if a.Error != nil || !strings.Contains(a.Result.Text, rule) || audit.Requests != 1 || audit.ToolCalls != 6 {
			t.Errorf("newer %v: %+v", newer, a)
		}
		if strings.Contains(a.Result.Text, "context_recall") {
			t.Errorf("newer %v: the checkpoint offers recall, but there is no log", newer)
		}
	}
}

func TestCompilesFromTheLog(t *testing.T) {
	messages := harnessMessages(12, "rows written one by one", false)
	summary := object{
		"id": "s", "role": "user", "source": object{"kind": "plugin", "plugin": "compact"},
		"content": textBlocks("<compacted-summary>Prose without the rule.</compacted-summary>"),
	}
	replacement := harnessEvent(len(messages), summary)
	replacement["surfaceOp"] = object{"op": "replace", "start": 0, "end": 8}
	log := writeLines(t, "session.jsonl", harnessLog(messages, replacement))
	originals, err := transcript.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}

	for name, test := range map[string]struct {
		span  []object
		calls int
	}{
		"a summary and later messages": {slices.Concat([]object{summary}, messages[9:17]), 8},
		"a summary alone":              {[]object{summary}, 12},
	} {
		request := compactRequest(test.span, 2000, deterministic())
		request["log"] = log
		a := serve(t, request)
		if a.Error != nil || a.Result.Record.Source != fromLog || a.Result.Record.Audit.ToolCalls != test.calls {
			t.Fatalf("%s: %+v", name, a)
		}
		if !strings.Contains(a.Result.Text, rule) || !strings.Contains(a.Result.Text, "context_recall") {
			t.Errorf("%s: no rule or no recall hint in\n%s", name, a.Result.Text)
		}
		if certificate, err := checkpoint.Verify(a.Result.Text, originals.Messages, nil); err != nil || certificate.Err() != nil {
			t.Errorf("%s: %v, %v", name, err, certificate.Err())
		}
	}
}

func TestUnusableLogLeavesTheInput(t *testing.T) {
	span := harnessMessages(6, "rows", false)
	for _, log := range [][]object{{{"type": "unknown"}}, harnessLog(span[:3])} {
		request := compactRequest(span, 2000, deterministic())
		request["entries"] = log
		a := serve(t, request)
		if a.Error != nil || a.Result.Record.Source != fromInput || !strings.Contains(a.Result.Decision, "the log was not used") {
			t.Errorf("%s: %+v", log, a)
		}
	}
}

func TestOnlyImagesOfTheSpanAreKept(t *testing.T) {
	messages := harnessMessages(6, "rows", false)
	for i, id := range map[int]string{0: "dropped-earlier", 3: "shown"} {
		image := object{"type": "image", "attachment": object{"attachmentId": id, "mediaType": "image/png"}}
		messages[i]["content"] = append(messages[i]["content"].([]object), image)
	}
	request := compactRequest(messages[1:], 2000, deterministic())
	request["entries"] = harnessLog(messages)
	result := serve(t, request).Result
	if len(result.Images) != 1 || !strings.Contains(string(result.Images[0]), `"shown"`) || result.Record.Audit.Images != 1 {
		t.Errorf("images %s, %d in the audit", result.Images, result.Record.Audit.Images)
	}
}

func TestExtraction(t *testing.T) {
	span := harnessMessages(6, "rows", false)
	atoms := `{"atoms": [{"kind": "next_step", "quote": "Find out why"}, {"kind": "constraint", "quote": "Never change the schema"},
		{"kind": "progress", "quote": "Night 2 is slow"}, {"kind": "decision", "quote": "Night 3 is slow"}]}`
	usage := object{"inputTokens": 10, "cacheReadTokens": 900, "outputTokens": 50}

	a := serve(t, compactRequest(span, 2000, nil), object{"blocks": textBlocks(atoms), "finish": object{"kind": "stop"}, "usage": usage})
	if a.Extract == nil || *a.Extract != (extraction{llm.Instruction, 12000}) || a.Result.Record.Mode != "extract" {
		t.Fatalf("%+v", a)
	}
	if got, want := a.Result.Record.Audit.Extraction.Usage, (llm.Usage{Input: 910, Cached: 900, Output: 50}); got != want {
		t.Errorf("usage %+v, want %+v", got, want)
	}

	for cause, replies := range map[string][]object{
		"no balance":     {{"finish": object{"kind": "error", "failure": object{"message": "no balance"}}}},
		"cut off":        {{"blocks": textBlocks(atoms[:40]), "finish": object{"kind": "max-tokens"}}},
		"reasoning":      {{"blocks": []object{{"type": "reasoning", "text": atoms}}, "finish": object{"kind": "stop"}}},
		"no model reply": nil,
	} {
		result := serve(t, append([]object{compactRequest(span, 2000, nil)}, replies...)...).Result
		if result.Record.Mode != "deterministic" || !strings.Contains(result.Decision, cause) {
			t.Errorf("%s: %q", cause, result.Decision)
		}
	}

	if a := serve(t, compactRequest(span, 120, nil)); a.Error == nil || a.Extract != nil {
		t.Errorf("a call was spent on a span that cannot shrink: %+v", a)
	}
}

func TestPiEntries(t *testing.T) {
	entries := []object{{"type": "session", "version": 3, "id": "s", "cwd": "/work"}}
	var parent any
	for _, m := range [][2]string{{"user", rule}, {"assistant", strings.Repeat("The valve is open.\n", 300)}} {
		entries = append(entries, object{"type": "message", "id": m[0], "parentId": parent, "message": object{"role": m[0], "content": textBlocks(m[1])}})
		parent = m[0]
	}
	if a := serve(t, object{"op": "compact", "host": "pi", "entries": entries, "spanTokens": 1400}); !strings.Contains(a.Result.Text, rule) {
		t.Errorf("compact: %+v", a)
	}
	recalled := serve(t, object{"op": "recall", "host": "pi", "entries": entries, "arguments": object{"fromSeq": 1, "toSeq": 1}})
	if text := recalled.Result.Text; !strings.Contains(text, rule) || strings.Contains(text, "valve") {
		t.Errorf("recall: %+v", recalled)
	}
}
