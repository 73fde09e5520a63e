package fitting

import (
	"context"
	"math"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/pipeline"
)

// springLoss returns the study's negative log-likelihood, and its derivative by the stiffness
// of each family. The springs act twice: on the worth of the atoms, and on their novelty.
func (s *study) springLoss(ctx context.Context, w *atoms.Weights) (float64, map[atoms.Family]float64, error) {
	set, slopes := s.span.Candidates(), map[atoms.Family]float64{}
	addSlopes := func(response *condense.Response, byDisplacement []float64) error {
		gradient, err := response.Gradient(ctx, byDisplacement)
		for i := 0; i < len(set.Links()) && err == nil; i++ {
			link := &set.Links()[i]
			slopes[link.Family] += gradient.Spring(link.A, link.B) * link.Stiffness
		}
		return err
	}
	response, err := s.response(ctx, w)
	if err != nil {
		return 0, nil, err
	}
	loss, worth, bySpread := 0.0, pipeline.Worth(response), make([]float64, len(set.Atoms))
	for _, t := range s.trials {
		novelty, err := s.novelty(ctx, w, t.kept)
		if err != nil {
			return 0, nil, err
		}
		byNovelty := make([]float64, len(set.Atoms))
		for atom, v := range novelty.U {
			if mean := worth[atom] * v; mean > 0 {
				loss += mean - t.gain[atom]*math.Log(mean)
				byNovelty[atom] = (mean - t.gain[atom]) / v
				bySpread[atom] += (mean - t.gain[atom]) / (2 * response.U[atom])
			}
		}
		if err := addSlopes(novelty, byNovelty); err != nil {
			return 0, nil, err
		}
	}
	return loss, slopes, addSlopes(response, bySpread)
}

// fitSprings returns the stiffnesses that suit the loads of w best. It fits their logarithms.
func fitSprings(ctx context.Context, studies []*study, w atoms.Weights) (map[atoms.Family]float64, error) {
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
	best, err := minimise(start, 3, func(x, grad []float64) (float64, error) {
		w.Springs = springsAt(x)
		losses, slopes := make([]float64, len(studies)), make([]map[atoms.Family]float64, len(studies))
		err := forEach(len(studies), func(i int) (err error) {
			losses[i], slopes[i], err = studies[i].springLoss(ctx, &w)
			return err
		})
		loss := 0.0
		for k := range x {
			loss, grad[k] = loss+prior*x[k]*x[k]/2, prior*x[k]
		}
		for i := range studies {
			loss += losses[i]
			for k, family := range families {
				grad[k] += slopes[i][family] * w.Springs[family]
			}
		}
		return loss, err
	})
	if err != nil {
		return nil, err
	}
	return springsAt(best), nil
}
