package page_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/structural-compression/continuum/internal/page"
)

func ExampleTable() {
	fmt.Print(page.Table([]string{"Command", "ms"}, []string{"a | b", "2"}))
	// Output:
	// | Command | ms |
	// | --- | --- |
	// | a \| b | 2 |
}

func TestRewriteChangesAllPartsOrNone(t *testing.T) {
	const before = "top\n<!-- sizes -->old<!-- /sizes -->\n<!-- times --> never closed"
	path := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	if page.Check(path, "sizes") != nil || page.Check(path, "sizes", "times") == nil {
		t.Error("Check does not tell a closed comment from an open one")
	}
	err := page.Rewrite(path, map[string]string{"sizes": "new\n", "times": "new\n"})
	if got, _ := os.ReadFile(path); err == nil || string(got) != before {
		t.Errorf("got %q, error %v", got, err)
	}
	err = page.Rewrite(path, map[string]string{"sizes": "new\n"})
	if got, _ := os.ReadFile(path); err != nil || string(got) != "top\n<!-- sizes -->\nnew\n<!-- /sizes -->\n<!-- times --> never closed" {
		t.Errorf("got %q, error %v", got, err)
	}
}
