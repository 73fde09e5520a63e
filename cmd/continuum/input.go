package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/transcript"
)

// openInput opens a file argument, where "-" is standard input. It also returns
// the name by which messages should call the input.
func openInput(cmd *cobra.Command, path string) (io.ReadCloser, string, error) {
	if path == "-" {
		return io.NopCloser(cmd.InOrStdin()), "standard input", nil
	}
	file, err := os.Open(path)
	return file, path, err
}

// readTranscript reads a file argument as a conversation, and prints what was
// skipped to standard error.
func readTranscript(cmd *cobra.Command, path string) (*transcript.Transcript, error) {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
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
	fmt.Fprintln(cmd.ErrOrStderr(), "continuum: warning:", text)
}
