package compare

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/structural-compression/continuum/benchmarks/measure"
	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
)

// A row is the outcome of one contender on one workload.
type row struct {
	workload workload
	Contender
	setup kkt.Solver // its fastest
	measure.Result
	err error
	// ratio is its time over that of the fastest peer, or 0 if either is missing.
	ratio float64
}

type bench struct {
	contenders []Contender
	runs       int
	limit      time.Duration
	sparePeer  bool // leave bowman out on large files
	reduced    bool // eliminate the supports before any solver is timed
	now        measure.Clock
	rows       []row // so far
}

// largestBowmanFile is in unknowns. A file has no smaller sizes to forecast from, and
// that solver cannot be interrupted: it takes minutes on a term graph of 3,000 nodes.
const largestBowmanFile = 500

// skips reports whether a contender would keep the others waiting.
func (b *bench) skips(c Contender, w workload, unknowns int) bool {
	switch c.Name {
	case "bowman":
		if b.sparePeer && w.family == "" && unknowns > largestBowmanFile {
			return true
		}
	case "sparse", "cholmod", "pardiso":
		if b.sparePeer && w.fillsIn {
			return true
		}
	}
	return b.forecast(w, c.Name) > b.limit.Seconds()
}

// compare runs every setup in turns, so that a busy moment of the machine does not fall
// on one of them alone. It returns a row for each contender that was not skipped.
func (b *bench) compare(ctx context.Context, w workload) ([]row, error) {
	problem, err := w.build()
	if err == nil && b.reduced {
		problem, err = workloads.Reduced(ctx, problem)
	}
	if err != nil {
		return nil, err
	}
	var tries []row
	for _, c := range b.contenders {
		if b.skips(c, w, len(problem.F)) {
			continue
		}
		for _, setup := range c.Setups {
			measure.CoolHeap() // the first run gives the memory
			result, err := measure.Once(ctx, problem, setup, b.now)
			tries = append(tries, row{workload: w, Contender: c, setup: setup, Result: result, err: err})
			// No order can save what it costs then, and METIS takes minutes on a long span.
			if stats := result.Stats; c.Peer && stats.Ordering == "given" && 2*stats.Fill < 3*stats.Nonzeros {
				break
			}
		}
	}
	for done := 1; done < b.runs; done++ {
		for i := range tries {
			if r := &tries[i]; r.err == nil && time.Duration(done)*r.Time < b.limit {
				var result measure.Result
				result, r.err = measure.Once(ctx, problem, r.setup, b.now)
				r.Result = measure.Best(r.Result, result)
			}
		}
	}
	rows := fastestSetups(tries)
	fastestPeer := math.Inf(1)
	for _, r := range rows {
		if r.Peer {
			fastestPeer = min(fastestPeer, r.seconds())
		}
	}
	for i, r := range rows {
		if r.err == nil {
			rows[i].ratio = r.seconds() / fastestPeer
		}
	}
	b.rows = append(b.rows, rows...)
	return rows, ctx.Err()
}

// seconds is infinite for a failure.
func (r row) seconds() float64 {
	if r.err != nil {
		return math.Inf(1)
	}
	return max(r.Time, time.Microsecond).Seconds()
}

func fastestSetups(tries []row) (rows []row) {
	for _, r := range tries {
		switch i := slices.IndexFunc(rows, func(other row) bool { return other.Name == r.Name }); {
		case i < 0:
			rows = append(rows, r)
		case r.seconds() < rows[i].seconds():
			rows[i] = r
		}
	}
	return rows
}

// forecast extrapolates a solver's seconds on w from its last two sizes in the
// same family, at no less than linear growth.
func (b *bench) forecast(w workload, solver string) float64 {
	earlier := b.series(w.family, solver)
	if w.family == "" || len(earlier) < 2 {
		return 0
	}
	before, last := earlier[len(earlier)-2], earlier[len(earlier)-1]
	power := math.Log(last.seconds()/before.seconds()) /
		math.Log(float64(last.workload.unknowns)/float64(before.workload.unknowns))
	return last.seconds() * math.Pow(float64(w.unknowns)/float64(last.workload.unknowns), max(power, 1))
}

// series returns a solver's successes in one family, by size.
func (b *bench) series(family, solver string) (rows []row) {
	for _, r := range b.rows {
		if r.workload.family == family && r.Name == solver && r.err == nil {
			rows = append(rows, r)
		}
	}
	return rows
}
