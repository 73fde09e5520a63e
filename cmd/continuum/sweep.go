package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/sample"
)

type sweepOptions struct {
	sweep   experiments.Sweep
	target  experiments.Target
	cuts    int
	out     string
	budgets []float64

	problem    problemFlags
	problemSet *pflag.FlagSet // its flags
}

func newSweepCommand() *cobra.Command {
	var o sweepOptions
	cmd := &cobra.Command{
		Use:   "sweep [DIR]",
		Short: "Measure what each setting keeps and costs on a folder of conversations",
		Long: `Sweep cuts each conversation in DIR at a few points, compacts what precedes each cut
under every setting of a grid, and checks the result against what the agent did next.
It needs no labels and calls no model. With no DIR it uses bundled conversations.

It writes results.csv, cuts.csv, figures, report.html, and a recommended.json for
"compact --config". The recommendation is by one measure, and says what it gives up on others.

With --points, --edges or --matrix in place of DIR, it sweeps the budget, threshold and
minKeep of that problem, as "continuum condense" reads it.

A list holds numbers and ranges, with commas between: FROM:TO:STEP adds the step, and
FROM:TO:xFACTOR multiplies.`,
		Example: `  continuum sweep --out out
  continuum sweep ~/.claude/projects --out out --target-retention 0.8
  continuum sweep logs --out out --budget 3000 --selection-threshold 0,0.005:0.64:x2 --min-keep 0:200:50
  continuum sweep --points vectors.npy --out out --budget 10:160:x2`,
		Args: cobra.MaximumNArgs(1),
	}
	config := addConfigFlags(cmd, "selection-threshold", "min-keep", "budget", "term-weight", "structure", "selector",
		"mode", "extractor-max-tokens", "max-retained-images", "retain-tokens")
	flags, grid := cmd.Flags(), &o.sweep.Grid
	flags.Func("selection-threshold", "`list` of thresholds (default nine that suit the selector)", listInto(&grid.Thresholds))
	flags.Func("min-keep", "`list` of least item counts (default 8,64,256)", listInto(&grid.MinKeeps))
	flags.Func("budget", "`list` of total budgets (default 1000,2000,4000,6000,12000,26000)", listInto(&o.budgets))
	flags.Func("term-weight", "`list` of factors on the room for bare names (default the configuration's)", listInto(&grid.TermWeights))
	flags.StringSliceVar(&grid.Structures, "structure", nil, "`list` of foundation, reference (default the configuration's)")
	flags.StringSliceVar(&grid.Selectors, "selector", nil, "`list` of novelty, coverage, threshold, energy, or for a problem one of condense's (default the structure's own)")
	flags.BoolVar(&o.sweep.SkipAblations, "no-ablations", false, "leave out the ablations")
	flags.StringVar(&o.target.Measure, "measure", "", "what to retain: identifiers, requests or probes (default probes if there are labels)")
	flags.Float64Var(&o.target.Retention, "target-retention", 0, "recommend the smallest checkpoints that reach this `share` of the measure")
	flags.Float64Var(&o.target.Compression, "target-compression", 0, "recommend the most retention within this mean `share` of the conversation's size")
	flags.IntVar(&o.target.Tokens, "target-tokens", 0, "recommend the most retention within this mean `size`")
	flags.IntVar(&o.cuts, "cuts", retention.DefaultCuts, "`number` of cuts in each unlabelled conversation")
	flags.StringVarP(&o.out, "out", "o", "out", "`folder` for the results")
	o.problemSet = pflag.NewFlagSet("problem", pflag.ContinueOnError)
	o.problem.addTo(o.problemSet)
	flags.AddFlagSet(o.problemSet)
	cmd.AddCommand(newSweepCompareCommand())
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
		defer stop()
		if o.problem.isGiven() {
			if err := o.checkProblem(cmd, args); err != nil {
				return usageError(err)
			}
			err = o.runProblem(ctx, cmd)
		} else {
			if o.sweep.Base, err = config.load(cmd); err != nil {
				return err
			}
			if err := o.validate(); err != nil {
				return usageError(err)
			}
			err = o.run(ctx, cmd, args)
		}
		if errors.Is(err, context.Canceled) {
			return errors.New("interrupted; nothing was written")
		}
		return err
	}
	return cmd
}

// listInto returns the parser of a flag that may be repeated.
func listInto[T int | float64](values *[]T) func(string) error {
	var lists []string
	return func(list string) (err error) {
		lists = append(lists, list)
		*values, err = experiments.ParseValues[T](strings.Join(lists, ","))
		return err
	}
}

// validate checks the command line of a sweep over conversations, and fills in its budgets.
func (o *sweepOptions) validate() (err error) {
	o.problemSet.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s needs --points, --edges or --matrix", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"", "identifiers", "requests", "probes"}, strings.ToLower(o.target.Measure)) {
		return fmt.Errorf("--measure is identifiers, requests or probes, not %q", o.target.Measure)
	}
	for _, budget := range o.budgets {
		if budget != math.Trunc(budget) || math.Abs(budget) > math.MaxInt32 {
			return fmt.Errorf("the budget %v is not a whole number of tokens", budget)
		}
		o.sweep.Grid.Budgets = append(o.sweep.Grid.Budgets, int(budget))
	}
	if o.cuts < 1 {
		return errors.New("--cuts must be at least 1")
	}
	// A key with one value is not varied, so the comparisons have it too.
	grid, base := o.sweep.Grid, &o.sweep.Base
	setIfOnly(&base.Structure, grid.Structures)
	setIfOnly(&base.Selector, grid.Selectors)
	setIfOnly(&base.TermWeight, grid.TermWeights)
	_, err = o.sweep.Grid.Settings(o.sweep.Base)
	return errors.Join(err, o.target.Validate())
}

func setIfOnly[T any](key *T, values []T) {
	if len(values) == 1 {
		*key = values[0]
	}
}

func (o sweepOptions) run(ctx context.Context, cmd *cobra.Command, args []string) error {
	folder, name := sample.FS(), "the bundled conversations"
	if len(args) > 0 {
		if info, err := os.Stat(args[0]); err != nil {
			return err
		} else if !info.IsDir() {
			return usageError(fmt.Errorf("%s is not a folder", args[0]))
		}
		folder, name = os.DirFS(args[0]), args[0]
	}
	if strings.EqualFold(o.target.Measure, "probes") && !retention.IsLabelled(folder) {
		return usageError(fmt.Errorf("--measure probes needs labels, and there is no cases.json in %s", name))
	}
	sources, err := retention.Open(folder, o.cuts)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil { // better to learn this before the work
		return err
	}
	o.sweep.OnProgress = showProgress(ctx, cmd.ErrOrStderr(), "files")
	o.sweep.OnSkip = func(err error) { warn(cmd, "skipped "+printable(err.Error())) }
	result, err := o.sweep.Run(ctx, sources)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r, err := report.New(ctx, result, o.target)
	if err != nil {
		return err
	}
	if result.FirstFailure != nil {
		warn(cmd, "some compactions failed, and count as keeping nothing; the first: "+printable(result.FirstFailure.Error()))
	}
	if err := r.Write(o.out); err != nil {
		return err
	}
	return o.printSummary(cmd.OutOrStdout(), r)
}

// showProgress prints a line at each tenth of the work, which also suits a log.
func showProgress(ctx context.Context, w io.Writer, things string) func(done, total int) {
	return func(done, total int) {
		if ctx.Err() == nil && (done == 1 || 10*done/total > 10*(done-1)/total) {
			fmt.Fprintf(w, "continuum: %d of %d %s done\n", done, total, things)
		}
	}
}

func (o sweepOptions) printSummary(w io.Writer, r *report.Report) error {
	advice := r.Tables()[0]
	files := fmt.Sprintf("Report: %s\nSettings for compact --config: %s\n", filepath.Join(o.out, report.PageFile), filepath.Join(o.out, report.ConfigFile))
	return printTable(w, r.Scope()+" "+advice.Note, advice.Cells, files)
}

// printTable prints a note, one sentence a line, then a table, then what follows it.
func printTable(w io.Writer, note string, cells [][]string, after string) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s\n\n", strings.ReplaceAll(note, ". ", ".\n"))
	for _, line := range cells {
		printed := make([]string, len(line))
		for c, cell := range line {
			printed[c] = printable(cell)
		}
		fmt.Fprintln(table, strings.Join(printed, "\t"))
	}
	if after != "" {
		fmt.Fprint(table, "\n", after)
	}
	return table.Flush()
}
