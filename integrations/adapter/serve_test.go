package adapter

import (
	"io"
	"strings"
	"testing"
)

func TestBadRequestsAreAnswered(t *testing.T) {
	configured := func(host string, config object) object {
		return object{"op": "describe", "host": host, "config": config}
	}
	for _, test := range []struct {
		request       object
		kind, message string
	}{
		{configured("dsh", object{"minKept": 1}), "config", "minKept: unknown key"},
		{configured("dsh", object{"selectionThreshold": 2}), "config", "selectionThreshold"},
		{configured("dsh", object{"binary": 3}), "config", "binary"},
		{configured("dsh", object{"timeoutMs": 0}), "config", "timeoutMs"},
		{configured("pi", object{"mode": "extract"}), "config", "not available in pi"},
		{configured("other", nil), "failure", "unknown host"},
		{object{"op": "other", "host": "dsh"}, "failure", "unknown operation"},
		{object{"op": "recall", "host": "dsh"}, "failure", "no log"},
		{object{"op": "compact", "host": "dsh"}, "failure", "no log"},
		{object{"op": "compact", "host": "dsh", "input": 7}, "failure", "the span"},
		{compactRequest(harnessMessages(6, "rows", false), 2000, object{"mode": "off"}), "refusal", "off"},
	} {
		if a := serve(t, test.request); a.Error == nil || a.Error.Kind != test.kind || !strings.Contains(a.Error.Message, test.message) {
			t.Errorf("%.100v: error %v, want %s with %q", test.request, a.Error, test.kind, test.message)
		}
	}
}

func TestMalformedRequestFails(t *testing.T) {
	for _, input := range []string{"", "{", "[]", `{"op": 1}`} {
		if err := Serve(t.Context(), strings.NewReader(input), io.Discard, "v1"); err == nil {
			t.Errorf("%q: no error", input)
		}
	}
}

func TestDescribePassesOnOnlyTheHostsPolicy(t *testing.T) {
	config := object{"binary": "c", "timeoutMs": 5, "minKeep": 3, "thresholdRatio": 0.5, "retainTokens": 0}
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(jsonLines(t, object{"op": "describe", "host": "dsh", "config": config})), &out, "v1"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"policy":{"thresholdRatio":0.5,"retainTokens":0}`, `"mode":"extract"`, `"minKeep":3`, `"name":"context_recall"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, &out)
		}
	}
}

func TestDiagnosticsReadTheLog(t *testing.T) {
	messages := harnessMessages(6, "rows", false)
	made := serve(t, compactRequest(messages, 2000, deterministic())).Result
	var events []object
	add := func(kind string, data object) {
		events = append(events, object{"type": kind, "seq": len(messages) + len(events), "data": data})
	}
	for _, c := range []struct {
		id     string
		output object
	}{{"a", object{"continuumFallback": "no binary"}}, {"b", nil}, {"c", object{"backend": "continuum", "mode": "deterministic", "audit": made.Record.Audit}}} {
		add("compaction/start", object{"compactionId": c.id})
		if c.output == nil {
			add("compaction/end", object{"compactionId": c.id, "error": "cancelled"})
			continue
		}
		add("compaction/summary", object{
			"compactionId": c.id, "summary": textBlocks("Short."), "rawOutput": textBlocks(jsonLines(t, c.output)),
			"shadowedRange": object{"start": 2, "end": 9}, "shadowedTokenCount": 2000,
			"usage": object{"inputTokens": 100, "cacheReadTokens": 3000, "outputTokens": 7},
		})
		add("compaction/end", object{"compactionId": c.id})
	}
	log := harnessLog(messages, events...)
	live := object{"hooked": true, "contextTokens": 300, "contextWindow": 1000, "policy": object{"auto": true, "thresholdRatio": 0.8, "retainRatio": 0.16}}

	for _, test := range []struct {
		request object
		want    []string
	}{
		{object{"op": "status", "entries": log, "live": live}, []string{
			"Hook: installed", "Trigger: 800 tokens, 500 to go; the newest 160 stay", "1 compiled, 1 fallen back, 0 by the host, 1 failed",
			"Last audit: deterministic, certified", "Extractor usage: 100 uncached and 3000 cached tokens in, 7 out",
		}},
		{object{"op": "status"}, []string{"Hook: not installed", "no compaction engine"}},
		{object{"op": "inspect", "entries": log}, []string{
			"1: fell back on the host's summariser: no binary", "2: failed: cancelled", "events 2-9, 2000 tokens", "cost: 400 ", "quotesVerbatim, ",
		}},
		{object{"op": "inspect", "entries": log, "config": object{"maxRecordedCompactions": 1}}, []string{"Compaction 3", "2 earlier"}},
	} {
		test.request["host"] = "dsh"
		a := serve(t, test.request)
		for _, want := range test.want {
			if !strings.Contains(a.Result.Text, want) {
				t.Errorf("no %q in\n%s\nerror: %v", want, a.Result.Text, a.Error)
			}
		}
	}
}
