package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The first release (93a7405) wrote these files from the bundled samples. It read config.json,
// which sets every key that it had, to write oncall.md. Users have such files, so they are
// never regenerated.
const firstRelease = "testdata/first-release/"

const bundled = repository + "/internal/sample/"

func TestCheckpointsOfTheFirstReleaseVerify(t *testing.T) {
	for stored, source := range map[string][]string{
		firstRelease + "chinese.json": {bundled + "chinese.json"},
		firstRelease + "oncall.md":    {bundled + "oncall.json", "--config", firstRelease + "config.json"},
	} {
		t.Run(filepath.Base(stored), func(t *testing.T) {
			data, err := os.ReadFile(stored)
			if err != nil {
				t.Fatal(err)
			}
			args := append([]string{"verify", "-"}, source...)
			if stdout, stderr, status := execute(t, string(data), args...); status != 0 || !strings.HasPrefix(stdout, "verified") {
				t.Errorf("status %d: %s%s", status, stdout, stderr)
			}
			edited := strings.Replace(string(data), "] user: ", "] user: Do not: ", 1)
			if _, stderr, status := execute(t, edited, args...); status != exitRefusal {
				t.Errorf("after an edit, status %d: %s", status, stderr)
			}
		})
	}
}

func TestSettingsOfTheFirstReleaseApply(t *testing.T) {
	type settings struct {
		Budget, MinKeep     int
		SelectionThreshold  float64
		Structure, Selector string
	}
	for _, name := range []string{"config.json", "recommended.json"} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(firstRelease + name)
			if err != nil {
				t.Fatal(err)
			}
			want := settings{Structure: "foundation"}
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			stdout, stderr, status := execute(t, "", "compact", bundled+"oncall.json", "--json", "--config", firstRelease+name)
			var got struct{ Audit settings }
			if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
				t.Fatalf("status %d, %v: %s", status, err, stderr)
			}
			if diff := cmp.Diff(want, got.Audit); diff != "" {
				t.Errorf("the settings in force (-stored +audit):\n%s", diff)
			}
		})
	}
}

func TestACheckpointOfAMisreadFileVerifiesWithACaution(t *testing.T) {
	const folder = repository + "/pipeline/testdata/v1/"
	stdout, stderr, status := execute(t, "", "verify", folder+"cline.md", folder+"cline.json")
	for _, part := range []string{"verified: the seal holds", "\ncaution: what it gives as the user's words in [3], [5] is", "\nnot checked: "} {
		if status != 0 || !strings.Contains(stdout, part) {
			t.Errorf("status %d, and no %q in %s%s", status, part, stdout, stderr)
		}
	}
}
