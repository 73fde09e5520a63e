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
	var options recall.Options
	cmd := &cobra.Command{
		Use:   "recall FILE",
		Short: "Print the exact text that a checkpoint cites or left out",
		Long: `Recall prints the passages of a conversation that best answer a question, searches
it for literal text in any letter case, or prints its messages by the numbers that
checkpoints cite. A range also narrows a question or a search. If the answer is
longer than the cap, standard error gives the next --offset.

Credentials are hidden, as in a checkpoint, unless --show-secrets is given.`,
		Example: `  continuum recall session.jsonl --question "Why did the import fail?"
  continuum recall session.jsonl --query ECONNRESET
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
			page, err := recall.NewArchive(checkpoint.Numbered(t.Messages), options).Find(cmd.Context(), query)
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
	flags.StringVar(&query.Question, "question", "", "`text` to answer with the best passages")
	flags.StringVar(&query.Text, "query", "", "literal `text` to find")
	flags.IntVar(&query.From, "from", 0, "`number` of the first message")
	flags.IntVar(&query.To, "to", 0, "`number` of the last message")
	flags.IntVar(&query.Offset, "offset", 0, "`characters` of the answer to skip")
	flags.IntVar(&query.MaxChars, "max-chars", 0,
		fmt.Sprintf("most `characters` to print (default %d, or %d for a question)", recall.DefaultMaxChars, recall.DefaultQuestionChars))
	addShowSecretsFlag(cmd, &options)
	return cmd
}

// addShowSecretsFlag offers the only way to see credentials. It is no setting and no
// argument of the tool, so that a model cannot ask for it.
func addShowSecretsFlag(cmd *cobra.Command, options *recall.Options) {
	cmd.Flags().BoolVar(&options.ShowSecrets, "show-secrets", false, "do not hide credentials")
}
