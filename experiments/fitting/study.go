package fitting

import (
	"context"
	"math"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/pipeline"
)

// A study is an example with the sets of kept atoms that it is fitted against.
type study struct {
	*example
	trials []trial
}

// A trial is one set of kept atoms.
type trial struct {
	kept []int
	// gain has, for each atom, the probes that it would add.
	gain []float64
}

// try adds the trial in which the kept atoms are shown. A probe that many atoms hold, such as
// a path, counts less for each, or a few of those would decide the fit.
func (s *study) try(kept []int) {
	holders := make([]float64, s.probes)
	for _, probes := range s.holds {
		for _, probe := range probes {
			holders[probe]++
		}
	}
	for _, atom := range kept {
		for _, probe := range s.holds[atom] {
			holders[probe] = 0
		}
	}
	t := trial{kept, make([]float64, len(s.holds))}
	for atom, probes := range s.holds {
		for _, probe := range probes {
			if holders[probe] > 0 {
				t.gain[atom] += 1 / math.Sqrt(holders[probe])
			}
		}
	}
	s.trials = append(s.trials, t)
}

// response solves the structure under w, as a compaction with room for all its supports does.
func (s *study) response(ctx context.Context, w *atoms.Weights) (*condense.Response, error) {
	set := s.span.Candidates()
	var supports []int
	for i := range set.Atoms {
		if set.Atoms[i].Pin != atoms.Unpinned {
			supports = append(supports, i)
		}
	}
	structure, err := pipeline.OnFoundation(w.Springs)(set, w.AtomLoads(set.Atoms), supports)
	if err != nil {
		return nil, err
	}
	return solve(ctx, structure)
}

// novelty returns the response whose displacements are the share of each atom that the kept
// ones do not say.
func (s *study) novelty(ctx context.Context, w *atoms.Weights, kept []int) (*condense.Response, error) {
	set := s.span.Candidates()
	structure, err := pipeline.OnFoundation(w.Springs)(set, set.Bulks(), nil)
	if err != nil {
		return nil, err
	}
	for _, atom := range kept {
		structure.Support(atom, 0)
	}
	return solve(ctx, structure)
}

func solve(ctx context.Context, structure *fem.Structure) (*condense.Response, error) {
	system, err := structure.Assemble()
	if err != nil {
		return nil, err
	}
	return condense.Solve(ctx, system, nil)
}
