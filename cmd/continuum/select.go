package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline/passages"
)

func newSelectCommand() *cobra.Command {
	var query string
	var budget int
	model := passages.DefaultModel()
	cmd := &cobra.Command{
		Use:   "select ITEMS.jsonl --query TEXT --budget N",
		Short: "Choose the passages that answer a query within a token budget",
		Long: `Select reads lines of {"id": ..., "text": ...} in their original order, and prints
the ids of those that it keeps, one a line, in the same order.

It keeps passages that match the query, and the discussion around them. A passage
costs one token per CJK character and one per four others, rounded up.`,
		Example: `  continuum select meeting.jsonl --query "Why was the launch delayed?" --budget 1500
  continuum select unordered.jsonl --query "retry policy" --budget 500 --reach 0`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.TrimSpace(query) == "" {
				return usageError(errors.New("--query is required, and cannot be empty"))
			}
			if budget <= 0 {
				return usageError(errors.New("--budget is required, and must be positive"))
			}
			if err := model.Validate(); err != nil {
				return usageError(err)
			}
			return runSelect(cmd, args[0], query, budget, model)
		},
	}
	cmd.Flags().StringVar(&query, "query", "", "the question or the subject")
	cmd.Flags().IntVar(&budget, "budget", 0, "most tokens to keep")
	cmd.Flags().Float64Var(&model.Reach, "reach", model.Reach,
		"how far a match spreads, as a share of the budget; 0 if the order means nothing")
	return cmd
}

func runSelect(cmd *cobra.Command, path, query string, budget int, model passages.Model) error {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return err
	}
	defer input.Close()
	ids, texts, err := passages.Read(input)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	kept, err := passages.NewIndex(texts).Select(cmd.Context(), query, float64(budget), model)
	switch {
	case errors.Is(err, passages.ErrNoMatch):
		cmd.PrintErrln("continuum: nothing is kept:", err)
	case err != nil:
		return err
	case len(kept) == 0:
		cmd.PrintErrln("continuum: nothing is kept: no relevant passage fits the budget")
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, i := range kept {
		fmt.Fprintln(out, ids[i])
	}
	return out.Flush()
}
