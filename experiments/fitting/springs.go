package fitting

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/pipeline"
)

// novelty returns the response whose displacements are the share of each atom that the
// trial's kept atoms do not say.
func (t *trial) novelty(ctx context.Context, springs map[atoms.Family]float64) (*condense.Response, error) {
	set := t.span.Candidates()
	structure, err := pipeline.OnFoundation(springs)(set, slices.Repeat([]float64{1}, len(set.Atoms)), t.kept)
	if err != nil {
		return nil, err
	}
	system, err := structure.Assemble()
	if err != nil {
		return nil, err
	}
	return condense.Solve(ctx, system, nil)
}

// springLoss returns the trial's negative log-likelihood, less what the springs do not change,
// and its derivative by the stiffness of each family.
func (t *trial) springLoss(ctx context.Context, loads []float64, springs map[atoms.Family]float64) (float64, map[atoms.Family]float64, error) {
	response, err := t.novelty(ctx, springs)
	if err != nil {
		return 0, nil, err
	}
	loss, byNovelty := 0.0, make([]float64, len(loads))
	for atom, v := range response.U {
		loss, byNovelty[atom] = loss+loads[atom]*v, loads[atom]
		if gain := t.gain[atom]; gain > 0 {
			loss, byNovelty[atom] = loss-gain*math.Log(v), loads[atom]-gain/v
		}
	}
	gradient, err := response.Gradient(ctx, byNovelty)
	if err != nil {
		return 0, nil, err
	}
	byFamily := map[atoms.Family]float64{}
	for _, link := range t.span.Candidates().Links {
		byFamily[link.Family] += gradient.Spring(link.A, link.B) * link.Stiffness
	}
	return loss, byFamily, nil
}

// fitSprings returns the stiffnesses that suit the loads of w best. It fits their logarithms.
func fitSprings(ctx context.Context, trials []trial, w *atoms.Weights) (map[atoms.Family]float64, error) {
	const softest, prior = 1e-3, 0.1
	families := atoms.Families()
	springsAt := func(x []float64) map[atoms.Family]float64 {
		springs := map[atoms.Family]float64{}
		for k, family := range families {
			springs[family] = math.Exp(min(x[k], math.Log(100)))
		}
		return springs
	}
	start := make([]float64, len(families))
	for k, family := range families {
		start[k] = math.Log(max(w.Springs[family], softest))
	}
	loads := make([][]float64, len(trials))
	for i := range trials {
		loads[i] = w.AtomLoads(trials[i].span.Candidates().Atoms)
	}
	best, err := minimise(start, 12, func(x, grad []float64) (float64, error) {
		springs := springsAt(x)
		losses, slopes := make([]float64, len(trials)), make([]map[atoms.Family]float64, len(trials))
		err := forEach(len(trials), func(i int) (err error) {
			losses[i], slopes[i], err = trials[i].springLoss(ctx, loads[i], springs)
			return err
		})
		loss := 0.0
		for k := range x {
			loss, grad[k] = loss+prior*x[k]*x[k]/2, prior*x[k]
		}
		for i := range trials {
			loss += losses[i]
			for k, family := range families {
				grad[k] += slopes[i][family] * springs[family]
			}
		}
		return loss, err
	})
	if err != nil {
		return nil, err
	}
	return springsAt(best), nil
}
