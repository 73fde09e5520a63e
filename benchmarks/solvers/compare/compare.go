// Package compare is the command benchmarks/solvers as a library, so that a solver of your
// own can join its tables and plots. The whole program is
//
//	func main() { compare.Main(compare.Contender{Name: "mine", Setups: []kkt.Solver{Mine{}}}) }
package compare

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/structural-compression/continuum/benchmarks/measure"
	"github.com/structural-compression/continuum/benchmarks/peers"
	"github.com/structural-compression/continuum/kkt"
)

// A Contender is one name in the tables and plots.
type Contender struct {
	Name string
	// Setups are the settings that it may be run with. On each workload the fastest counts.
	Setups []kkt.Solver
	// Peer makes it one of those that the others' times are divided by.
	Peer bool
}

// Main runs the comparison with the program's arguments, and exits if it fails.
func Main(own ...Contender) {
	err := Run(context.Background(), os.Args[1:], os.Stdout, os.Stderr, own...)
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "solvers:", err)
		os.Exit(1)
	}
}

// Run compares the built-in solvers, their peers and the caller's own, as the arguments say.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer, own ...Contender) (err error) {
	flags := flag.NewFlagSet("solvers", flag.ContinueOnError)
	flags.SetOutput(stderr)
	var (
		suite   = flags.String("suite", "scaling", "generated workloads: scaling (100 to 1,000,000 unknowns), families, headline (those and long spans), or none")
		only    = flags.String("only", "", "run only the generated workloads whose names match this `regexp`")
		names   = flags.String("solvers", "", "comma-separated `names` (default: all; cg, dense and bowman only for scaling and files)")
		largest = flags.Int("max", 0, "skip generated workloads of more than about `n` unknowns")
		runs    = flags.Int("runs", 7, "report the best of `n` runs")
		limit   = flags.Duration("limit", 5*time.Second, "stop repeating a solver after this long, and skip the sizes at which one run would take longer")
		cpu     = flags.Bool("cpu", false, "measure processor time instead of elapsed time")
		reduced = flags.Bool("reduced", false, "eliminate the supports beforehand for every solver, as is always done for the peers")
		mkl     = flags.String("mkl", "", "`path` of libmkl_rt, to add PARDISO; needs the build tag")
		plotDir = flags.String("plots", "", "write the figures into `dir`")
	)
	if err := flags.Parse(args); err != nil {
		return err
	}
	b := bench{runs: *runs, limit: *limit, reduced: *reduced, now: measure.WallClock(), sparePeer: *names == ""}
	if *cpu {
		if b.now, err = measure.CPUClock(); err != nil {
			return err
		}
	}
	foreign, err := foreignSolvers(b.now, *mkl)
	if err != nil {
		return err
	}
	main := slices.Concat([]Contender{single("auto", kkt.Auto{}), single("sparse", kkt.Sparse{})}, own, foreign)
	main = append(main, Contender{"jacobi", []kkt.Solver{peers.Jacobi{Now: b.now}}, true})
	all := append(slices.Clip(main), single("cg", kkt.CG{}), single("dense", kkt.Dense{}), Contender{"bowman", []kkt.Solver{peers.Bowman{}}, true})
	if b.contenders, err = choose(all, *names); err != nil {
		return err
	}
	if *names == "" && (*suite == "families" || *suite == "headline") {
		b.contenders = main
	}
	list, err := plan(ctx, *suite, *only, *largest, flags.Args())
	if err != nil {
		return err
	}
	printHeader(stdout)
	for _, w := range list {
		rows, err := b.compare(ctx, w)
		if err != nil {
			return err
		}
		printRows(stdout, rows)
	}
	b.printSummary(stdout)
	if *plotDir == "" {
		return nil
	}
	return b.savePlots(*plotDir)
}

func single(name string, solver kkt.Solver) Contender {
	return Contender{Name: name, Setups: []kkt.Solver{solver}}
}

// choose returns the named contenders, or all if there are no names.
func choose(all []Contender, names string) (chosen []Contender, err error) {
	var known []string
	for _, c := range all {
		if c.Name == "" || len(c.Setups) == 0 || slices.Contains(known, c.Name) {
			return nil, fmt.Errorf("the contender %q needs a name of its own and a setup", c.Name)
		}
		known = append(known, c.Name)
	}
	if names == "" {
		return all, nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown solver %q: choose from %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
