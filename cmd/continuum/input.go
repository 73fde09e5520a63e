package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"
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
