package transcript_test

import (
	"slices"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func TestRawTextsHoldEveryReadingOfARecord(t *testing.T) {
	read, err := transcript.Parse([]byte(`{"system":"Be brief.","messages":[
{"role":"user","content":[{"type":"text","text":"One."},{"type":"text","text":"Two."}]},
{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":"{\"path\":\"a\\nb\",\"n\":7}"}}]},
{"role":"user","content":"<command-name>/compact</command-name>\n<command-args>the pump</command-args>"}]}`), "list")
	if err != nil {
		t.Fatal(err)
	}
	records := slices.Collect(read.RawTexts())
	for i, wanted := range [][]string{{"Be brief."}, {"Two.", "One.\nTwo.", `{"type":"text","text":"One."}`}, {"a\nb", "7"}, {"/compact the pump"}} {
		for _, text := range wanted {
			if !slices.Contains(records[i], text) {
				t.Errorf("record %d lacks %q in %q", i, text, records[i])
			}
		}
	}
}

func TestIsPlain(t *testing.T) {
	const opening = `[{"role":"user","content":"Look."},`
	for rest, want := range map[string]bool{
		`{"role":"assistant","content":"Seen."}]`: true,
		`{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{}}]},
		 {"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"x"}]}]`: true,
		`{"role":"assistant","content":"Action: f\nAction Input: a"},{"role":"user","content":"Observation: x"}]`:     false,
		`{"role":"assistant","content":"Seen."},{"role":"user","content":"<system-reminder>x</system-reminder>"}]`:    false,
		`{"role":"assistant","content":[{"type":"tool-call","toolCallId":"a","toolName":"f","input":{"path":"a"}}]}]`: false,
	} {
		read, err := transcript.Parse([]byte(opening+rest), "list")
		if err != nil || read.IsPlain() != want {
			t.Errorf("%s: want %v, error %v", rest, want, err)
		}
	}
}
