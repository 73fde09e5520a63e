package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// sampleFolders hold the files that the manual's commands may read.
var sampleFolders = []string{"internal/sample", "transcript/testdata"}

// utilities are the only programs, besides continuum, that those commands can start. So one
// that would install or fetch something is not found.
var utilities = strings.Fields("awk cat cmp cp cut diff grep gzip head ls mkdir sed sort tail tee tr wc")

// Each page's sh and console blocks run in order, in a folder of its own.
func TestManualCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the command")
	}
	bin := linkUtilities(t)
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, p := range manual(t) {
		t.Run(p.path, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, folder := range sampleFolders {
				if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(repository, folder))); err != nil {
					t.Fatal(err)
				}
			}
			if err := runPage(t, p, dir, bin); err != nil {
				t.Error(err)
			}
		})
	}
}

// linkUtilities returns a new folder that holds the utilities which this machine has.
func linkUtilities(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	bin := t.TempDir()
	for _, name := range utilities {
		if path, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(path, filepath.Join(bin, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return bin
}

// runPage stops at the first command that fails, or that does not print what the page shows.
// Commands get none of the caller's settings, so they find no model and no agent's logs.
func runPage(t *testing.T, p page, dir, bin string) error {
	for _, b := range p.blocks {
		if b.language == "bash" {
			continue
		}
		for _, s := range b.steps() {
			if strings.Contains(strings.ToLower(s.script), "endpoint") {
				return fmt.Errorf("%s:%d: a command that calls a model needs a fence of bash", p.path, b.line)
			}
			cmd := exec.CommandContext(t.Context(), "sh", "-ec", s.script)
			cmd.Dir = dir
			cmd.Env = []string{"HOME=" + dir, "PATH=" + bin}
			out, err := cmd.CombinedOutput()
			if err = errors.Join(err, checkShown(s.shown, string(out))); err != nil {
				return fmt.Errorf("%s:%d: %w\n$ %s%.3000s", p.path, b.line, err, s.script, out)
			}
		}
	}
	return nil
}

// checkShown wants each shown line in the output, in order. A page may leave lines out, and
// mark a cut within one by an ellipsis.
func checkShown(shown, output string) error {
	output = strings.Join(strings.Fields(output), " ")
	for _, piece := range strings.FieldsFunc(shown, func(r rune) bool { return r == '\n' || r == '…' }) {
		_, rest, found := strings.Cut(output, strings.Join(strings.Fields(piece), " "))
		if !found {
			return fmt.Errorf("the output lacks %q", piece)
		}
		output = rest
	}
	return nil
}

func TestAPageFailsWhereItIsWrong(t *testing.T) {
	bin := linkUtilities(t)
	for source, want := range map[string]string{
		"```sh\necho a >f\n```\n```bash\nfalse\n```\n```console\n$ cat f\na\n```": "<nil>",
		"```console\n$ cat <<END\none two\nthree\nEND\none …\nthree\n```":         "<nil>",
		"text\n\n```sh\nfalse\ntrue\n```":                                         "page:4: exit status 1",
		"```console\n$ echo one \\\n two\ntwo\none\n```":                          `lacks "one"`,
		"```sh\ngo version\n```":                                                  "exit status 127",
		"```sh\necho --endpoint\n```":                                             "needs a fence of bash",
	} {
		if err := runPage(t, parsePage("page", []byte(source)), t.TempDir(), bin); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}
