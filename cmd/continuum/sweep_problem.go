package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/selection"
	"github.com/structural-compression/continuum/kkt"
)

// checkProblem checks the command line of a sweep over a selection problem.
func (o sweepOptions) checkProblem(cmd *cobra.Command, args []string) (err error) {
	shared := []string{"budget", "selection-threshold", "min-keep", "selector", "solver", "target-retention", "out"}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if o.problemSet.Lookup(flag.Name) == nil && !slices.Contains(shared, flag.Name) {
			err = fmt.Errorf("--%s is for conversations, not for a selection problem", flag.Name)
		}
	})
	grid := o.sweep.Grid
	switch {
	case len(args) > 0:
		return errors.New("give a folder of conversations or a selection problem, not both")
	case len(grid.Selectors) > 1:
		return errors.New("selectors have different objectives, so sweep a problem with one at a time")
	case slices.ContainsFunc(o.budgets, func(budget float64) bool { return budget <= 0 }):
		return errors.New("budgets must be above 0")
	case slices.ContainsFunc(grid.Thresholds, func(t float64) bool { return t < 0 || t > 1 }):
		return errors.New("thresholds must be between 0 and 1")
	case slices.ContainsFunc(grid.MinKeeps, func(count int) bool { return count < 0 }):
		return errors.New("--min-keep must not be negative")
	}
	return errors.Join(err, o.problem.check(), o.target.Validate())
}

func (o sweepOptions) runProblem(ctx context.Context, cmd *cobra.Command) error {
	for name, input := range inputFiles(cmd, "out") {
		if results, err := os.Stat(filepath.Join(o.out, "results.csv")); err == nil && os.SameFile(input, results) {
			return usageError(fmt.Errorf("--out would replace the input %s", name))
		}
	}
	p, err := o.problem.read(cmd)
	if err != nil {
		return err
	}
	if solver := cmd.Flag("solver"); solver.Changed {
		if p.Solver, err = kkt.ByName(solver.Value.String()); err != nil {
			return usageError(err)
		}
	}
	sweep := selection.Sweep{
		Problem: p.Problem, Budgets: o.budgets, Thresholds: o.sweep.Grid.Thresholds, MinKeeps: o.sweep.Grid.MinKeeps,
		OnProgress: showProgress(ctx, cmd.ErrOrStderr(), "settings"),
	}
	if sweep.Selector, err = o.problem.selector(cmp.Or(o.sweep.Grid.Selectors...), p.Problem); err != nil {
		return err
	}
	if err := os.MkdirAll(o.out, 0o777); err != nil { // better to learn this before the work
		return err
	}
	rows, err := sweep.Run(ctx)
	if err != nil {
		return explainProblem(p.name, err)
	}
	target := cmp.Or(o.target.Retention, 1-experiments.Tolerance)
	advice := rows.Recommend(target)
	if err := rows.Write(o.out, advice); err != nil {
		return err
	}
	cells := [][]string{{"Budget", "Threshold", "minKeep", "Kept", "Cost", "Share of the greatest value"}}
	for _, row := range rows.Front() {
		cells = append(cells, []string{
			fmt.Sprint(row.Options.Budget), fmt.Sprint(row.Options.Threshold), strconv.Itoa(row.Options.MinKeep),
			strconv.Itoa(len(row.Kept)), fmt.Sprintf("%.6g", row.Cost), fmt.Sprintf("%.3f", row.Retention),
		})
	}
	before := fmt.Sprintf("%d settings of %s on %d items. These are the Pareto front.", len(rows), condense.Name(sweep.Selector), p.Len())
	after := fmt.Sprintf("The cheapest that reaches %v: --budget %v --selection-threshold %v --min-keep %d\nResults: %s\n",
		target, advice.Options.Budget, advice.Options.Threshold, advice.Options.MinKeep, filepath.Join(o.out, "results.csv"))
	return printTable(cmd.OutOrStdout(), before, cells, after)
}
