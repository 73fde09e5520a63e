package pipeline_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/transcript"
)

var update = flag.Bool("update", false, "rewrite the golden checkpoints")

// The golden checkpoints show what a change does to the reader. After one that is meant to
// alter them, run `go test ./pipeline -run Golden -update` and read the difference.
func TestGoldenCheckpoints(t *testing.T) {
	t.Parallel()
	for name, budget := range map[string]int{"session": 3000, "chinese": 1500, "dialogue": 1000, "oncall": 1500} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, err := fs.ReadFile(sample.FS(), name+".json")
			if err != nil {
				t.Fatal(err)
			}
			source, err := transcript.Parse(data, name)
			if err != nil {
				t.Fatal(err)
			}
			got, path := compact(t, source, withBudget(budget)).Text+"\n", filepath.Join("testdata", "golden", name+".md")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(strings.Split(strings.ReplaceAll(string(want), "\r\n", "\n"), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("%s differs (-stored +made); if that is meant, run with -update:\n%s", path, diff)
			}
		})
	}
}
