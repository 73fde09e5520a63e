package recall_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/pipeline/recall"
	"github.com/structural-compression/continuum/transcript"
)

var filler = strings.Repeat("İ 窑🔥 ", 200)

func conversation() []transcript.Message {
	return []transcript.Message{
		{Seq: 11, Kind: transcript.Request, Text: "Why E_KILN (a.*b)?"},
		{Seq: 12, Kind: transcript.Assistant, Calls: []transcript.Call{{ID: "c", Name: "bash", Args: []transcript.Arg{{Key: "command", Value: `grep "cone 6"`}}}}},
		{Seq: 13, Kind: transcript.Result, CallID: "c", Failed: true, Text: strings.Repeat(filler+"Éclat", 5)},
		{Seq: 14, Kind: transcript.Assistant, Text: "E_KILN means too hot."},
	}
}

func find(t *testing.T, q recall.Query) recall.Page {
	t.Helper()
	page, err := recall.Find(conversation(), q)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func ExampleFind() {
	page, err := recall.Find(conversation(), recall.Query{Text: "e_kiln"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(page.Text)
	// Output:
	// [#11 user]
	// Why E_KILN (a.*b)?
	//
	// [#14 assistant]
	// E_KILN means too hot.
}

func TestAnswers(t *testing.T) {
	const call = "[#12 assistant]\ncall bash\ncommand: grep \"cone 6\"\n\n"
	for q, want := range map[recall.Query]string{
		{Text: `"cone 6"`}:         call,
		{From: 12, To: 12}:         call,
		{Text: "(a.*b)"}:           "[#11 user]\nWhy E_KILN (a.*b)?\n\n",
		{Text: "E.KILN"}:           "No match in 4 messages.\n",
		{Text: "E_KILN", From: 12}: "[#14 assistant]\nE_KILN means too hot.\n\n",
		{From: 13, MaxChars: 38}:   "[#13 tool output of bash, failed]\nİ 窑🔥",
		{To: 11, Offset: 11}:       "Why E_KILN (a.*b)?\n\n",
	} {
		if got := find(t, q).Text; got != want {
			t.Errorf("%+v gives %q, want %q", q, got, want)
		}
	}
}

func TestPagesJoinIntoTheWholeAnswer(t *testing.T) {
	for _, q := range []recall.Query{{From: 1}, {Text: "éCLAT"}} {
		whole := find(t, q)
		if whole.Next != 0 || !strings.Contains(whole.Text, "Éclat") {
			t.Fatalf("%+v gives %+v", q, whole)
		}
		for _, size := range []int{7, 100, utf8.RuneCountInString(whole.Text)} {
			var joined strings.Builder
			for q.MaxChars, q.Offset = size, 0; joined.Len() == 0 || q.Offset > 0; {
				page := find(t, q)
				if !utf8.ValidString(page.Text) || utf8.RuneCountInString(page.Text) > size {
					t.Fatalf("%+v gives %q", q, page.Text)
				}
				joined.WriteString(page.Text)
				q.Offset = page.Next
			}
			if joined.String() != whole.Text {
				t.Errorf("%+v joins into %q", q, joined.String())
			}
		}
	}
}

func TestAnExcerptSaysWhereToReadOn(t *testing.T) {
	if text := find(t, recall.Query{Text: "Éclat"}).Text; strings.Count(text, "Éclat") != 3 || !strings.Contains(text, "2 more matches") {
		t.Errorf("a search of everything gives\n%s", text)
	}
	passages := strings.Split(strings.TrimSuffix(find(t, recall.Query{Text: "Éclat", From: 13, To: 13}).Text, "\n\n"), "\n\n")
	if len(passages) != 5 {
		t.Fatalf("%d passages", len(passages))
	}
	for _, passage := range passages {
		heading, excerpt, _ := strings.Cut(passage, "\n")
		var offset int
		if _, err := fmt.Sscanf(heading, "[#13 tool output of bash, failed, excerpt at offset %d", &offset); err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(find(t, recall.Query{From: 13, To: 13, Offset: offset}).Text, excerpt) {
			t.Errorf("the excerpt under %s is not at its offset", heading)
		}
	}
}

func TestBadQueries(t *testing.T) {
	for q, want := range map[recall.Query]string{
		{}:                       "give text",
		{From: 5, To: 4}:         "before its start",
		{Text: "a", Offset: -1}:  "negative",
		{From: 15}:               "from 11 to 14",
		{From: 14, Offset: 9999}: "has 39 characters",
	} {
		if _, err := recall.Find(conversation(), q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want %q", q, err, want)
		}
	}
}

func TestTool(t *testing.T) {
	long := []transcript.Message{{Seq: 1, Text: strings.Repeat("窑", 50_000)}}
	answer, err := recall.CallTool(long, []byte(`{"fromSeq":1,"maxChars":99999}`))
	if err != nil || !strings.HasSuffix(answer, "offset 20000.]") {
		t.Errorf("error %v, answer ends %q", err, answer[max(len(answer)-80, 0):])
	}
	if _, err := recall.CallTool(long, []byte(`{"from":1}`)); err == nil {
		t.Error("an unknown argument was accepted")
	}

	var schema struct{ Properties map[string]any }
	var fields map[string]any
	query, _ := json.Marshal(recall.Query{})
	if json.Unmarshal([]byte(recall.ToolSchema), &schema) != nil || json.Unmarshal(query, &fields) != nil || len(fields) != len(schema.Properties) {
		t.Fatalf("the schema has %v, a query %v", schema.Properties, fields)
	}
	for name := range fields {
		if schema.Properties[name] == nil {
			t.Errorf("the schema lacks %s", name)
		}
	}
}
