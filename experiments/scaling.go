package experiments

import (
	"context"
	"math"
	"time"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

const (
	// A solver that takes this long is not given a larger system.
	patience = 50 * time.Millisecond
	// Past this, a dense factor would need more memory than the whole sweep.
	denseUnknowns = 1000
)

// Timing holds one solver's times on systems of rising size.
type Timing struct {
	Solver            string
	Unknowns, Seconds []float64
}

// TimeSolvers times each solver on the structures of ever longer beginnings of
// t. Each time is the best of three. The only error is that of ctx.
func TimeSolvers(ctx context.Context, t *transcript.Transcript, cfg pipeline.Config) ([]Timing, error) {
	cfg.Mode = pipeline.ModeDeterministic
	var systems []*fem.System
	for halvings := 7; halvings >= 0; halvings-- {
		// A beginning may be too short to compact.
		if system, err := assemble(ctx, t.Prefix(len(t.Messages)>>halvings), cfg); err == nil {
			systems = append(systems, system)
		}
	}
	var timings []Timing
	for _, name := range kkt.Names() {
		timing := Timing{Solver: name}
		for _, system := range systems {
			if name == "dense" && len(system.Load) > denseUnknowns {
				break
			}
			took, err := timeSolve(ctx, system, name)
			if err != nil {
				break
			}
			timing.Unknowns = append(timing.Unknowns, float64(len(system.Load)))
			timing.Seconds = append(timing.Seconds, took.Seconds())
			if took > patience {
				break
			}
		}
		timings = append(timings, timing)
	}
	return timings, ctx.Err()
}

func assemble(ctx context.Context, t *transcript.Transcript, cfg pipeline.Config) (*fem.System, error) {
	span, err := pipeline.Prepare(ctx, t, cfg)
	if err != nil {
		return nil, err
	}
	structure, err := span.Structure(cfg)
	if err != nil {
		return nil, err
	}
	return structure.Assemble()
}

func timeSolve(ctx context.Context, system *fem.System, name string) (time.Duration, error) {
	solver, err := kkt.ByName(name)
	best := time.Duration(math.MaxInt64)
	for try := 0; try < 3 && err == nil; try++ {
		start := time.Now()
		_, err = condense.Solve(ctx, system, solver)
		best = min(best, max(time.Since(start), time.Microsecond)) // some clocks are coarse
	}
	return best, err
}
