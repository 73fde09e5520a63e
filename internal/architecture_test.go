package internal_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheArchitecturePageShowsTheRunnableExtractor(t *testing.T) {
	blocks := codeBlocks(readFile(t, "docs/architecture.md"), "go")
	if len(blocks) != 1 || !strings.Contains(readFile(t, "atoms/example_extractor_test.go"), blocks[0]) {
		t.Errorf("the example does not have the page's code: %q", blocks)
	}
}

func TestEachInvariantNamesATestThatExists(t *testing.T) {
	_, table, _ := strings.Cut(readFile(t, "docs/architecture.md"), "\n## Invariants\n")
	table, _, _ = strings.Cut(table, "\n## ")
	rows := regexp.MustCompile(`(?m)^\| \*\*.*$`).FindAllString(table, -1)
	if len(rows) == 0 {
		t.Fatal("the page has no invariants")
	}
	for _, row := range rows {
		tests := regexp.MustCompile("`([a-z/]+)\\.(Test\\w+)`").FindAllStringSubmatch(row, -1)
		if len(tests) == 0 || len(tests) != strings.Count(row, ".Test") {
			t.Errorf("want tests, each as `folder.TestName`, in %s", row)
		}
		for _, test := range tests {
			files, _ := fs.Glob(os.DirFS(".."), test[1]+"/*_test.go")
			if !slices.ContainsFunc(files, func(file string) bool { return strings.Contains(readFile(t, file), "func "+test[2]+"(") }) {
				t.Errorf("%s does not exist", test[0])
			}
		}
	}
}
