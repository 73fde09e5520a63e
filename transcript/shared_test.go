package transcript_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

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

func TestRealLogsGiveTheExpectedCounts(t *testing.T) {
	table, err := os.ReadFile(shareddata.Path(t, "native", "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, want, _ := strings.Cut(row, "\t")
		read := readShared(t, "native", name)
		if got := fmt.Sprintf("%d\t%d", read.Requests(), read.ToolCalls()); got != want {
			t.Errorf("%s: requests and calls are %q, want %q", name, got, want)
		}
	}
}
