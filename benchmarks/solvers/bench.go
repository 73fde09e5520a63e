package main

import (
	"context"
	"math"
	"time"

	"github.com/structural-compression/continuum/benchmarks/measure"
)

// A row is the outcome of one solver on one workload.
type row struct {
	workload workload
	solver   string
	measure.Result
	err error
}

type bench struct {
	contenders []contender
	runs       int
	limit      time.Duration
	skipSlow   bool
	sparePeer  bool // leave bowman out on large files
	now        measure.Clock
	rows       []row // all that succeeded so far
}

// largestBowmanFile is in unknowns. A file has no smaller sizes to forecast from, and
// that solver cannot be interrupted: it takes minutes on a term graph of 3,000 nodes.
const largestBowmanFile = 500

// compare runs the contenders in turns, so that a busy moment of the machine
// does not fall on one of them alone.
func (b *bench) compare(ctx context.Context, w workload) ([]row, error) {
	problem, err := w.build()
	if err != nil {
		return nil, err
	}
	var rows []row
	var running []contender
	for _, c := range b.contenders {
		if b.sparePeer && c.name == "bowman" && w.family == "" && len(problem.F) > largestBowmanFile {
			continue
		}
		if !b.skipSlow || b.forecast(w, c.name) <= b.limit.Seconds() {
			result, err := measure.Once(ctx, problem, c.solver, b.now)
			rows, running = append(rows, row{w, c.name, result, err}), append(running, c)
		}
	}
	for done := 1; done < b.runs; done++ {
		for i, c := range running {
			if r := &rows[i]; r.err == nil && time.Duration(done)*r.Backend < b.limit {
				var result measure.Result
				result, r.err = measure.Once(ctx, problem, c.solver, b.now)
				r.Result = measure.Best(r.Result, result)
			}
		}
	}
	for _, r := range rows {
		if r.err == nil {
			b.rows = append(b.rows, r)
		}
	}
	return rows, nil
}

// forecast extrapolates a solver's seconds on w from its last two sizes in the
// same family, at no less than linear growth.
func (b *bench) forecast(w workload, solver string) float64 {
	earlier := b.series(w.family, solver)
	if w.family == "" || len(earlier) < 2 {
		return 0
	}
	before, last := earlier[len(earlier)-2], earlier[len(earlier)-1]
	power := math.Log(last.Backend.Seconds()/before.Backend.Seconds()) /
		math.Log(float64(last.workload.unknowns)/float64(before.workload.unknowns))
	return last.Backend.Seconds() * math.Pow(float64(w.unknowns)/float64(last.workload.unknowns), max(power, 1))
}

// series returns a solver's rows in one family, by size.
func (b *bench) series(family, solver string) (rows []row) {
	for _, r := range b.rows {
		if r.workload.family == family && r.solver == solver {
			rows = append(rows, r)
		}
	}
	return rows
}
