package secrets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/transcript"
)

// These transcripts were scrubbed before they were published, so what is hidden in
// them is a stand-in or a false positive. With -v, each range is listed.
func TestLittleIsHiddenInPublicTranscripts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "exam"), "transcripts", "*"))
	size, ranges := 0, 0
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		read, err := transcript.Read(file, path)
		file.Close()
		if err != nil {
			t.Fatal(err)
		}
		filter := OfMessages(read.Messages)
		for text := range filter.direct {
			size += len(text)
			for _, s := range filter.Find(text) {
				ranges++
				t.Logf("%q, then %q", text[max(0, s[0]-30):s[0]], text[s[0]:s[1]])
			}
		}
	}
	t.Logf("%d ranges in %d bytes of distinct texts", ranges, size)
	if size == 0 || ranges > size/1e6 {
		t.Error("more than one range in a megabyte")
	}
}
