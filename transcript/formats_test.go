package transcript_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// fixtures returns the contents of one small input of each format, by file name.
func fixtures(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.json*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	inputs := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		inputs[filepath.Base(path)] = string(data)
	}
	return inputs
}

func parse(t testing.TB, input string) *transcript.Transcript {
	t.Helper()
	read, err := transcript.Parse([]byte(input), "input")
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// outline describes each message on one line.
func outline(messages []transcript.Message) string {
	var out strings.Builder
	var place *transcript.Place
	for _, m := range messages {
		fmt.Fprintf(&out, "%d %s %q", m.Seq, m.Kind, m.Text)
		for _, call := range m.Calls {
			fmt.Fprintf(&out, " call=%s:%s%v", call.ID, call.Name, call.Args)
		}
		if m.Kind == transcript.Result {
			fmt.Fprintf(&out, " answers=%s failed=%t", m.CallID, m.Failed)
		}
		for _, image := range m.Images {
			fmt.Fprintf(&out, " image=%.9s", image.Key)
		}
		if m.ID != "" {
			fmt.Fprintf(&out, " id=%s", m.ID)
		}
		if m.Place != place {
			place = m.Place
			fmt.Fprintf(&out, " place=%v", *place)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func seqs(messages []transcript.Message) (numbers []int) {
	for _, m := range messages {
		numbers = append(numbers, m.Seq)
	}
	return numbers
}

func TestFormats(t *testing.T) {
	for name, input := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			read := parse(t, input)
			got := fmt.Sprintf("%s, warnings %q\n%scurrent %v\n", read.Format, read.Warnings, outline(read.Messages), seqs(read.Current()))
			for _, event := range read.Activity().Events {
				got += fmt.Sprintf("event %+v\n", event)
			}
			golden := filepath.Join("testdata", strings.TrimSuffix(name, filepath.Ext(name))+".golden")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAPrefixHasTheContextOfItsTime(t *testing.T) {
	log := parse(t, fixtures(t)["harness-v0.jsonl"])
	for _, test := range []struct {
		id, result string
		current    []int
	}{
		{"m7", "pack…", []int{1, 2, 3, 4, 5, 6, 7}},
		{"m9", "pack…", []int{8, 3, 4, 5, 6, 7, 9}},
	} {
		prefix, ok := log.Through(test.id)
		if !ok {
			t.Fatalf("no message %s", test.id)
		}
		current := prefix.Current()
		if !cmp.Equal(seqs(current), test.current) || !strings.Contains(outline(current), test.result) {
			t.Errorf("through %s the context is\n%s", test.id, outline(current))
		}
	}
	if _, ok := log.Through("unknown"); ok {
		t.Error("found a message that is not there")
	}
	if got := len(log.Prefix(99).Messages); got != len(log.Messages) {
		t.Errorf("a long prefix has %d messages", got)
	}
}

func TestAForkIsNotChargedForItsParent(t *testing.T) {
	inputs := fixtures(t)
	for name, fork := range map[string]string{
		"v0": strings.Replace(inputs["harness-v0.jsonl"], `"createdAt"`, `"seedLength":23,"createdAt"`, 1),
		"v4": inputs["harness-v4.jsonl"] + `{"type":"session/end-seed","seq":23,"data":{"inherited":true}}`,
	} {
		if events := parse(t, fork).Activity().Events; len(events) != 1 || events[0].At != 23 {
			t.Errorf("%s: events %v", name, events)
		}
	}
}

func TestASubagentsOwnLogIsRead(t *testing.T) {
	read := parse(t, `{"type":"user","isSidechain":true,"uuid":"1","message":{"role":"user","content":"Search."}}`)
	if read.Requests() != 1 {
		t.Errorf("read\n%s", outline(read.Messages))
	}
}

// A large list is decoded in two halves at once, which must not show.
func TestALargeListReadsAsASmallOneDoes(t *testing.T) {
	const turn = `{"role":"assistant","content":[{"type":"tool_use","id":"same","name":"run","input":{}},{"type":"audio"}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"same","content":"out"}]%s},`
	list := func(padding, last string) string {
		return "[" + strings.Repeat(fmt.Sprintf(turn, padding), 200) + last + "]"
	}
	padding := `,"unused":"` + strings.Repeat("x", 4000) + `"`
	const request = `{"role":"user","content":"Thanks."}`
	small, large := parse(t, list("", request)), parse(t, list(padding, request))
	if diff := cmp.Diff(fmt.Sprint(small.Format, small.Warnings, outline(small.Messages)), fmt.Sprint(large.Format, large.Warnings, outline(large.Messages))); diff != "" {
		t.Error(diff)
	}
	if _, err := transcript.Parse([]byte(list(padding, `{"role":"wizard"}`)), "input"); err == nil {
		t.Error("a fault in the second half went unreported")
	}
}
