package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/plots"
)

// explainOptions say which items explain shows, and how.
type explainOptions struct {
	query, plot string
	message     int
	all, json   bool
}

func newExplainCommand() *cobra.Command {
	var o explainOptions
	cmd := &cobra.Command{
		Use:   "explain FILE",
		Short: "Say why each item was kept or dropped",
		Long: `Explain makes the selection that compact would, and lists the kept items in the order
in which they were taken, then the dropped ones that came closest.

TIER is the tier in which an item competes first, or the round "verbatim" or "names". LOAD
is what the weights give it, and MOVE its displacement in the solve: by default its load
for its size, evened out among its likes. SCORE is what the selector ranked it by: for
novelty, its worth and that of what it needs, times the share that nothing kept says yet,
per token of COST. Worth follows from LOAD and MOVE. Scores of different rounds cannot be
compared. What the verbatim block shows is listed again as a free support.`,
		Example: `  continuum explain session.jsonl --budget 2000
  continuum explain session.jsonl --budget 2000 --query retry_limit
  continuum explain session.jsonl --budget 2000 --message 42 --json
  continuum explain session.jsonl --budget 2000 --plot displacement`,
		Args: cobra.ExactArgs(1),
	}
	config, model := addConfigFlags(cmd, "max-retained-images", "retain-tokens"), addModelFlags(cmd)
	cmd.Flags().StringVar(&o.query, "query", "", "list only the items that hold this `text`, in any letter case")
	cmd.Flags().IntVar(&o.message, "message", 0, "list only the items that cite this `number`")
	cmd.Flags().BoolVar(&o.all, "all", false, "list every dropped item")
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON, with every dropped item and whole texts")
	cmd.Flags().StringVar(&o.plot, "plot", "", "draw the displacements to `name`.svg and name.png")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := model.load(cmd, config)
		if err != nil {
			return err
		}
		explanation, err := explainFile(cmd, args[0], cfg)
		if err != nil {
			return err
		}
		if o.plot != "" {
			stem := strings.TrimSuffix(strings.TrimSuffix(o.plot, ".svg"), ".png")
			if err := plots.Save(stem, report.Displacement(explanation)); err != nil {
				return err
			}
		}
		if o.json {
			explanation.Items = o.matching(explanation.Items)
			return writeJSON(cmd.OutOrStdout(), explanation)
		}
		return o.writeTable(cmd.OutOrStdout(), explanation)
	}
	return cmd
}

func explainFile(cmd *cobra.Command, path string, cfg pipeline.Config) (*pipeline.Explanation, error) {
	t, err := readTranscript(cmd, path)
	if err != nil {
		return nil, err
	}
	var explanation *pipeline.Explanation
	span, err := pipeline.Prepare(cmd.Context(), t, cfg)
	if err == nil {
		explanation, err = span.Explain(cmd.Context(), cfg)
	}
	if err != nil {
		return nil, pipelineError(fmt.Errorf("%s: %w", inputName(path), err))
	}
	warnOfAudit(cmd, t, &pipeline.Audit{Warnings: explanation.Warnings, StepsDown: explanation.StepsDown})
	return explanation, nil
}

// matching returns the items that pass the filters: the kept in the order of
// their choice, then the dropped by falling score.
func (o explainOptions) matching(items []pipeline.ExplainedItem) []pipeline.ExplainedItem {
	query := strings.ToLower(o.query)
	items = slices.DeleteFunc(slices.Clone(items), func(item pipeline.ExplainedItem) bool {
		return o.message != 0 && item.Seq != o.message || !strings.Contains(strings.ToLower(item.Text), query)
	})
	slices.SortStableFunc(items, func(a, b pipeline.ExplainedItem) int {
		return cmp.Or(cmp.Compare(min(b.Order, 1), min(a.Order, 1)), a.Order-b.Order, cmp.Compare(b.Score, a.Score))
	})
	return items
}

func countKept(items []pipeline.ExplainedItem) int {
	kept := 0
	for _, item := range items {
		if item.Kept() {
			kept++
		}
	}
	return kept
}

func (o explainOptions) writeTable(w io.Writer, explanation *pipeline.Explanation) error {
	const nearMisses, textWidth = 20, 70
	items := o.matching(explanation.Items)
	shown := len(items)
	if !o.all && o.query == "" && o.message == 0 {
		shown = min(shown, countKept(items)+nearMisses)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Kept %d of %d candidates. The open tier's cut-off score is %.3g.\n\n",
		countKept(explanation.Items), len(explanation.Items), explanation.CutOff)
	if shown == 0 {
		fmt.Fprintln(table, "No candidate matches. Not all text is offered as an item; recall searches the whole conversation.")
		return table.Flush()
	}
	fmt.Fprintln(table, "CITES\tFATE\tWHY\tTIER\tLOAD\tMOVE\tSCORE\tCOST\tTEXT")
	for _, item := range items[:shown] {
		fate, text := "dropped", []rune(printable(item.Text))
		if item.Kept() {
			fate = "kept"
		}
		if len(text) > textWidth {
			text = append(text[:textWidth-1], '…')
		}
		fmt.Fprintf(table, "#%d %s\t%s\t%s\t%s\t%.3f\t%.3f\t%.4f\t%.0f\t%s\n", item.Seq, item.Speaker, fate, item.Reason,
			item.TierName, item.Load, item.Displacement, item.Score, item.Cost, string(text))
	}
	if shown < len(items) {
		fmt.Fprintf(table, "\n%d more were dropped; --all lists them.\n", len(items)-shown)
	}
	return table.Flush()
}

// printable returns text on one line, free of credentials and of characters that
// a terminal would act on.
func printable(text string) string {
	words := strings.FieldsFunc(secrets.Redact(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}
