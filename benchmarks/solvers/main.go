// Solvers compares the solvers of package kkt with their peers. It prints a table
// of time, memory and backward error, and can plot the first two against size.
//
//	go run -tags cholmod ./benchmarks/solvers [flags] [FILE...]
//
// A file is a Matrix Market matrix (.mtx, with its right-hand side in a .rhs file
// beside it, or ones), or else a transcript, whose foundation graph is solved.
// Files run after the suite of generated workloads. Without the build tag CHOLMOD
// is left out. Run with -help for the flags.
package main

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

// baseline is the solver that the others' speed is given against.
const baseline = "cholmod"

type contender struct {
	name   string
	solver kkt.Solver
}

func main() {
	err := run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "solvers:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	flags := flag.NewFlagSet("solvers", flag.ContinueOnError)
	flags.SetOutput(stderr)
	var (
		suite   = flags.String("suite", "scaling", "generated workloads: scaling (100 to 1,000,000 unknowns), headline, or none")
		names   = flags.String("solvers", "", "comma-separated `names` (default: all; for headline, auto, sparse and cholmod)")
		largest = flags.Int("max", 0, "skip generated workloads of more than about `n` unknowns")
		runs    = flags.Int("runs", 7, "report the best of `n` runs")
		limit   = flags.Duration("limit", 5*time.Second, "stop repeating a solver after this long, and skip the sizes at which one run would take longer")
		cpu     = flags.Bool("cpu", false, "measure processor time instead of elapsed time")
		plotDir = flags.String("plots", "", "write a figure for each generated family into `dir`")
	)
	if err := flags.Parse(args); err != nil {
		return err
	}
	b := bench{runs: *runs, limit: *limit, now: measure.WallClock(), skipSlow: *suite == "scaling", sparePeer: *names == ""}
	if *cpu {
		if b.now, err = measure.CPUClock(); err != nil {
			return err
		}
	}
	if b.contenders, err = contenders(*names, *suite == "headline", b.now); err != nil {
		return err
	}
	list, err := plan(ctx, *suite, *largest, flags.Args())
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
	if *plotDir == "" {
		return nil
	}
	return b.savePlots(*plotDir)
}

// contenders returns the named solvers, or by default all that suit the suite.
func contenders(names string, headline bool, now measure.Clock) ([]contender, error) {
	all := append([]contender{{"auto", kkt.Auto{}}, {"sparse", kkt.Sparse{}}}, foreignSolvers(now)...)
	if headline && names == "" {
		return all, nil
	}
	all = append(all, contender{"cg", kkt.CG{}}, contender{"dense", kkt.Dense{}}, contender{"bowman", peers.Bowman{}})
	if names == "" {
		return all, nil
	}
	var chosen []contender
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(all, func(c contender) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown solver %q: choose from auto, sparse, cg, dense, bowman and, with -tags cholmod, cholmod", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
