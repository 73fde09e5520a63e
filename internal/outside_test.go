package internal_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// codeBlocks returns the blocks of a language in a page of Markdown.
func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func run(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func TestRecipesAreThoseOfTheExamples(t *testing.T) {
	_, recipes, _ := strings.Cut(readFile(t, "docs/embedding.md"), "\n## Recipes\n")
	recipes, _, _ = strings.Cut(recipes, "\n## ")
	examples := strings.ReplaceAll(readFile(t, "condense/problem/example_test.go"), "\t", "")
	blocks := codeBlocks(recipes, "go")
	results := regexp.MustCompile(`\*\*(.+?)\*\*`).FindAllStringSubmatch(strings.ReplaceAll(recipes, ",", ""), -1)
	if len(blocks) != 5 || len(results) != 5 {
		t.Fatalf("%d recipes with %d results", len(blocks), len(results))
	}
	for i, block := range blocks {
		_, rest, found := strings.Cut(examples, block)
		_, output, _ := strings.Cut(rest, "// Output:")
		output, _, _ = strings.Cut(output, "\n")
		if !found || !strings.Contains(output, ": "+results[i][1]) {
			t.Errorf("no example prints %s from\n%s", results[i][1], block)
		}
	}
}

// A module of its own can import no internal package, and name no type of one.
func TestEmbeddingFromAnOutsideModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	const module = "github.com/structural-compression/continuum"
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":                       strings.Replace(readFile(t, "go.mod"), module, "example.com/outside", 1),
		"go.sum":                       readFile(t, "go.sum"),
		"program/main.go":              codeBlocks(readFile(t, "docs/embedding.md"), "go")[0],
		"plugins/plugin_test.go":       readFile(t, "experiments/plugin_test.go"),
		"internal/sample/session.json": readFile(t, "internal/sample/session.json"),
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	run(t, dir, "go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+root)
	if out := run(t, dir, "go", "run", "./program"); out != "[4 1]\n" {
		t.Errorf("the whole program prints %q", out)
	}
	if out := run(t, dir, "go", "test", "-v", "-vet=off", "./plugins"); strings.Count(out, "--- PASS: Example_own") != 5 {
		t.Errorf("the plug-ins give\n%s", out)
	}
}

func TestPythonRecipe(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil || testing.Short() {
		t.Skip("it needs python3, and builds the command")
	}
	dir := t.TempDir()
	run(t, "..", "go", "build", "-o", dir, "./cmd/continuum")
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out := run(t, dir, python, "-c", codeBlocks(readFile(t, "docs/embedding.md"), "python")[0]); strings.TrimSpace(out) != "[4, 1]" {
		t.Errorf("the recipe prints %q", out)
	}
}
