package transcript_test

import (
	stdcmp "cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/transcript"
)

func readShared(t testing.TB, elem ...string) *transcript.Transcript {
	t.Helper()
	read, err := transcript.ReadFile(shareddata.Path(t, elem...))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// recounted holds the requests and calls of the files that their tables miscount.
var recounted = map[string]string{
	"claude-code.agent-tail-6446af9.jsonl.gz": "5\t287", // one request is only in the queue's records
	"iflow.jsonl.gz": "1\t6", // each call is logged twice
}

func TestRealLogsGiveTheExpectedCounts(t *testing.T) {
	checkCounts(t, "native")
	checkCounts(t, "formats")
}

func checkCounts(t *testing.T, folder string) {
	t.Helper()
	table, err := os.ReadFile(shareddata.Path(t, folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		name := fields[0]
		want := stdcmp.Or(recounted[name], fields[1]+"\t"+fields[2])
		read := readShared(t, folder, name)
		if got := fmt.Sprintf("%d\t%d", read.Requests(), read.ToolCalls()); got != want {
			t.Errorf("%s: requests and calls are %q, want %q", name, got, want)
		}
		if n := read.Cut(40, one); n > 0 {
			checkRewrite(t, read, n)
		}
		if messages, _ := read.ChatRequest(); read.Format != transcript.ChatCompletions {
			checkChat(t, messages)
		}
	}
}

func TestARealHarnessLogGivesItsMessageList(t *testing.T) {
	log, want := readShared(t, "harness", "compacted.session.jsonl.zstd"), readShared(t, "harness", "compacted.messages.json")
	// The list is indented, which shows in raw JSON, and only the log has a place.
	ignore := cmp.Options{cmpopts.IgnoreFields(transcript.Message{}, "Seq", "Place"), cmpopts.IgnoreFields(transcript.Image{}, "Block")}
	if diff := cmp.Diff(want.Messages, log.Current(), ignore); diff != "" || len(want.Messages) != 14 {
		t.Errorf("%d messages (-want +got):\n%s", len(want.Messages), diff)
	}
}

func TestEachElementOfARealListIsOneMessage(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(shareddata.Path(t, "retention", "transcripts"), "*.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		read := readShared(t, "retention", "transcripts", filepath.Base(path))
		if elements, _ := read.ChatRequest(); read.Format != transcript.ChatCompletions || len(elements) != len(read.Messages) {
			t.Errorf("%s: %d messages from %d elements of %s", path, len(read.Messages), len(elements), read.Format)
		}
	}
}
