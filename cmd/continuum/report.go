package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline/ledger"
	"github.com/structural-compression/continuum/transcript"
)

func newReportCommand() *cobra.Command {
	var asJSON, withPaths bool
	cmd := &cobra.Command{
		Use:   "report LOG...",
		Short: "Account for cache hits and the cost of compactions in agent logs",
		Long: `Report reads the token usage that logs record. It gives the cache hit rate, each
compaction's own cost, re-read and back-end, and what pruning freed against what
it made the provider read again. Folders are searched, and a call that several
logs hold counts once. A report holds no conversation text, and no file names
unless asked.`,
		Example: `  continuum report ~/.dsh/sessions
  continuum report --json session.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sessions, err := readLedgers(cmd, args)
			if err != nil {
				return err
			}
			if !withPaths {
				for i := range sessions {
					sessions[i].File = ""
				}
			}
			report := ledger.NewReport(sessions...)
			if !asJSON {
				return report.WriteTable(cmd.OutOrStdout())
			}
			return writeJSON(cmd.OutOrStdout(), report)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of tables")
	cmd.Flags().BoolVar(&withPaths, "paths", false, "name each session's file")
	return cmd
}

// readLedgers returns the account of each log that records usage, once. A file
// that cannot be read is an error if it was named, and a warning if it was found.
func readLedgers(cmd *cobra.Command, args []string) ([]ledger.Ledger, error) {
	var book ledger.Book
	seen, withoutUsage := map[string]bool{}, 0
	for _, arg := range args {
		paths := []string{arg}
		info, err := os.Stat(arg)
		isFolder := err == nil && info.IsDir()
		if isFolder {
			if paths, err = ledger.FindLogs(arg); err != nil {
				return nil, err
			}
		}
		for _, path := range paths {
			if seen[filepath.Clean(path)] {
				continue
			}
			seen[filepath.Clean(path)] = true
			t, err := readTranscript(cmd, path)
			switch {
			case err != nil && !isFolder:
				return nil, err
			case errors.Is(err, transcript.ErrFormat):
				withoutUsage++
			case err != nil:
				warn(cmd, fmt.Sprint(err, "; skipped the file"))
			default:
				if !book.Add(t, path) {
					withoutUsage++
				}
			}
		}
	}
	sessions := slices.DeleteFunc(book.Ledgers(), func(l ledger.Ledger) bool { return l.Total.Calls+len(l.Compactions) == 0 })
	if len(sessions) == 0 {
		return nil, fmt.Errorf("no token usage is recorded in %q", args)
	}
	if withoutUsage > 0 {
		warn(cmd, fmt.Sprintf("skipped %d file(s) that record no token usage", withoutUsage))
	}
	return sessions, nil
}
