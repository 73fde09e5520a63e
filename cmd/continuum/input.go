package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

// openInput opens a file argument, where "-" is standard input. It also returns
// the name by which messages should call the input.
func openInput(cmd *cobra.Command, path string) (io.ReadCloser, string, error) {
	if path == "-" {
		return standardInput{cmd.InOrStdin()}, inputName(path), nil
	}
	file, err := os.Open(path)
	return file, path, err
}

// standardInput stays open, and tells its size to readers that have a limit.
type standardInput struct{ io.Reader }

func (standardInput) Close() error { return nil }

func (s standardInput) Stat() (fs.FileInfo, error) { return statStream(s.Reader) }

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// readText reads a file argument as text, and returns it with the input's name.
func readText(cmd *cobra.Command, path string) (text, name string, err error) {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return "", name, err
	}
	defer input.Close()
	const limit = 64 << 20
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), limit+1))
	if err == nil && len(data) > limit {
		err = fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return string(data), name, err
}

// readTranscript reads a file argument as a conversation, and prints what was
// skipped to standard error.
func readTranscript(cmd *cobra.Command, path string) (*transcript.Transcript, error) {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	if info, err := os.Stat(path); err == nil {
		expectHeap(info.Size())
	}
	t, err := transcript.Read(input, name)
	if err != nil {
		return nil, err
	}
	for _, warning := range t.Warnings {
		warn(cmd, warning)
	}
	return t, nil
}

func warn(cmd *cobra.Command, text string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "continuum: warning:", secrets.Redact(text))
}
