//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/cobra"
)

// writeResult runs a command that writes "new" to its --out, and then fails with failure.
func writeResult(stdin io.Reader, stdout io.Writer, failure error, args ...string) error {
	cmd := &cobra.Command{SilenceUsage: true, SilenceErrors: true, RunE: func(cmd *cobra.Command, _ []string) error {
		out, err := newOutputFile(cmd, "out")
		if err != nil {
			return err
		}
		return out.write(func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, failure)
		})
	}}
	cmd.Flags().StringP("out", "o", "", "")
	cmd.Flags().String("config", "", "")
	cmd.Flags().StringSlice("also", nil, "")
	cmd.SetIn(stdin)
	cmd.SetOut(stdout)
	cmd.SetArgs(args)
	return cmd.Execute()
}

// inFolderWithOldFile enters a new folder that holds the file "old".
func inFolderWithOldFile(t *testing.T, mode os.FileMode) {
	t.Helper()
	t.Chdir(t.TempDir())
	succeed(t, os.WriteFile("old", []byte("old"), mode), os.Chmod("old", mode))
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestOutputNeverReplacesAnInput(t *testing.T) {
	inFolderWithOldFile(t, 0o644)
	stdin, err := os.Open("old")
	succeed(t, err, os.Symlink("old", "soft"), os.Link("old", "hard"))
	defer stdin.Close()
	for _, line := range []string{
		"old -o ./old", "old -o soft", "soft -o hard", "- -o old", "--config old -o hard", "--config - -o old", "--also a,old -o old",
	} {
		if err := writeResult(stdin, io.Discard, nil, strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), "would replace") {
			t.Errorf("%s: %v", line, err)
		}
		expectContent(t, "old", "old")
	}
}

func TestOutputGoesThroughLinks(t *testing.T) {
	inFolderWithOldFile(t, 0o644)
	succeed(t, os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "short"), os.Symlink("../../old", "a/b/up"), os.Symlink("absent", "dangling"))
	for link, target := range map[string]string{"short/up": "old", "dangling": "absent"} {
		succeed(t, writeResult(nil, io.Discard, nil, "-o", link))
		expectContent(t, target, "new")
		if _, err := os.Readlink(link); err != nil {
			t.Error(err)
		}
	}
}

func TestOutputWritesToPipesAndStandardOutput(t *testing.T) {
	inFolderWithOldFile(t, 0o644)
	succeed(t, syscall.Mkfifo("pipe", 0o600))
	done := make(chan error)
	go func() { done <- writeResult(nil, io.Discard, nil, "-o", "pipe") }()
	expectContent(t, "pipe", "new")
	succeed(t, <-done)

	stdout, err := os.OpenFile("old", os.O_WRONLY|os.O_APPEND, 0)
	succeed(t, err, writeResult(nil, stdout, nil, "-o", "-"), writeResult(nil, stdout, nil, "-o", "old"), stdout.Close())
	expectContent(t, "old", "oldnewnew")
}

func TestAFailedOutputLeavesNothingBehind(t *testing.T) {
	inFolderWithOldFile(t, 0o644)
	for _, path := range []string{"old", "fresh", "absent/fresh", "."} {
		if err := writeResult(nil, io.Discard, io.ErrShortWrite, "-o", path); err == nil {
			t.Errorf("%s: no error", path)
		}
	}
	expectContent(t, "old", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOutputMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	inFolderWithOldFile(t, 0o660)
	succeed(t, os.WriteFile("private", nil, 0o400))
	for line, want := range map[string]os.FileMode{"-o old": 0o660, "-o fresh": 0o644, "private -o derived": 0o600} {
		args := strings.Fields(line)
		succeed(t, writeResult(nil, io.Discard, nil, args...))
		if info, err := os.Stat(args[len(args)-1]); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v, want %v", line, info.Mode(), err, want)
		}
	}
}
