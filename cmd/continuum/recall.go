package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/pipeline/recall"
)

func newRecallCommand() *cobra.Command {
	var query recall.Query
	cmd := &cobra.Command{
		Use:   "recall FILE",
		Short: "Print the exact text that a checkpoint cites or left out",
		Long: `Recall searches a conversation for literal text, in any letter case, or prints
its messages by the numbers that checkpoints cite. A range also narrows a search.
If the answer is longer than the cap, standard error gives the next --offset.`,
		Example: `  continuum recall session.jsonl --query ECONNRESET
  continuum recall session.jsonl --from 40 --to 44
  continuum recall session.jsonl --from 40 --to 44 --offset 12000`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := query.Validate(); err != nil {
				return usageError(err)
			}
			t, err := readTranscript(cmd, args[0])
			if err != nil {
				return err
			}
			page, err := recall.Find(checkpoint.Numbered(t.Messages), query)
			if err != nil {
				return fmt.Errorf("%s: %w", inputName(args[0]), err)
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), page.Text); err != nil {
				return err
			}
			if page.Next > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "\ncontinuum: more follows; repeat with --offset %d\n", page.Next)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&query.Text, "query", "", "literal `text` to find")
	flags.IntVar(&query.From, "from", 0, "`number` of the first message")
	flags.IntVar(&query.To, "to", 0, "`number` of the last message")
	flags.IntVar(&query.Offset, "offset", 0, "`characters` of the answer to skip")
	flags.IntVar(&query.MaxChars, "max-chars", recall.DefaultMaxChars, "most `characters` to print")
	return cmd
}
