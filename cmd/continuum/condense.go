package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/kkt"
)

type condenseOptions struct {
	problemFlags
	condense.Options
	selectorName, solverName string
	asJSON                   bool
}

func newCondenseCommand() *cobra.Command {
	var o condenseOptions
	cmd := &cobra.Command{
		Use:   "condense (--points FILE | --edges FILE | --matrix FILE) --budget N",
		Short: "Choose the few vectors, nodes or unknowns that stand for the rest",
		Long: `Condense chooses items within a budget, certifies the choice, and prints one item a line
in the order taken: its id, or else its row or node number from 0.

The input decides the selector, unless --selector does:

  points, edges or similarities    facility: those that stand for the rest
  the same with scores or a query  diversity: relevant, and unlike each other
  a stiffness matrix               energy: master nodes under the scores as a load
  scores alone                     coverage: the most score for the cost

Use variance to place sensors. Selection ends early if no other item adds anything.`,
		Example: `  continuum condense --points vectors.npy --budget 20
  continuum condense --points chunks.jsonl --query question.json --costs tokens.txt --budget 2000
  continuum condense --edges pipes.csv --selector variance --keep inlet --budget 8 --json
  continuum condense --matrix K.mtx --budget 50 --out-stiffness S.mtx --out-load g.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Float64Var(&o.Budget, "budget", 0, "the most that kept items may `cost`; with no costs, their number")
	o.addTo(flags)
	flags.StringVar(&o.selectorName, "selector", "", "one of "+strings.Join(condense.Names(), ", "))
	flags.Float64Var(&o.Threshold, "selection-threshold", 0, "stop below this `share` of the first score")
	flags.IntVar(&o.MinKeep, "min-keep", 0, "`number` of items to keep even below the threshold")
	flags.StringVar(&o.solverName, "solver", "", "one of "+strings.Join(kkt.Names(), ", ")+" (default auto, and cg for a large graph)")
	flags.BoolVar(&o.asJSON, "json", false, "print each pick's gain, the objective, the bound and the certificate")
	flags.StringP("out", "o", "", "`file` for the result (default standard output)")
	flags.String("out-stiffness", "", "`file` for the stiffness condensed onto the kept items, in Matrix Market form")
	flags.String("out-load", "", "`file` for the load condensed onto them, one number a line")
	flags.String("plot", "", "`file` for a figure of the picks and of value against budget: .svg or .png")
	return cmd
}

func (o *condenseOptions) validate() error {
	switch {
	case !(o.Budget > 0):
		return errors.New("give a --budget above 0")
	case !(0 <= o.Threshold && o.Threshold <= 1):
		return errors.New("--selection-threshold must be from 0 to 1")
	case o.MinKeep < 0:
		return errors.New("--min-keep must not be negative")
	case o.selectorName != "" && !slices.Contains(condense.Names(), o.selectorName):
		_, err := condense.ByName(o.selectorName)
		return err
	}
	return nil
}

func (o *condenseOptions) run(cmd *cobra.Command) error {
	var solver kkt.Solver
	var err error
	if o.solverName != "" {
		solver, err = kkt.ByName(o.solverName)
	}
	if err := errors.Join(o.check(), o.validate(), err); err != nil {
		return usageError(err)
	}
	outputs, err := newCondenseOutputs(cmd)
	if err != nil {
		return err
	}
	progress := startProgress(cmd.ErrOrStderr(), "reading")
	defer progress.stop()
	p, err := o.read(cmd)
	if err != nil {
		return err
	}
	if o.Selector, err = o.selector(o.selectorName, p.Problem); err != nil {
		return err
	}
	p.Solver, p.OnStage = solver, progress.enter
	o.OnKeep = func(cost float64) { progress.reach(cost / o.Budget) }
	result, err := p.Select(cmd.Context(), o.Options)
	if err == nil {
		err = outputs.prepare(cmd.Context(), p, result)
	}
	if err != nil {
		return explainProblem(p.name, err)
	}
	progress.stop()
	if o.endedEarly(p.Problem, result) {
		warn(cmd, fmt.Sprintf("only %d kept, since no other item adds anything; --min-keep takes more", len(result.Kept)))
	}
	return outputs.write(p, result, o.asJSON)
}

// endedEarly reports whether an item that fits was left out, with no threshold to say so.
func (o *condenseOptions) endedEarly(p problem.Problem, result *problem.Result) bool {
	dearest := 1.0
	if p.Costs != nil {
		dearest = slices.Max(p.Costs)
	}
	return o.Threshold == 0 && len(result.Kept) < p.Len() && result.Cost+dearest <= o.Budget
}

// explainProblem names the file, and says what to do about a structure that floats.
func explainProblem(name string, err error) error {
	if errors.Is(err, kkt.ErrSingular) {
		return fmt.Errorf("%s: %w; --ground holds a structure that floats", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
