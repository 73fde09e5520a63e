package fitting

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/pipeline"
)

// trialBudgets are the sizes of the kept sets that loads and springs are fitted against,
// besides the empty one.
var trialBudgets = []int{1000, 2000, 4000}

// The ridge penalties. A group departs from the others only on good evidence.
const sharedPenalty, groupPenalty = 3, 15

// fitWeights fits all the weights to examples. Without springs it fits the loads that do
// best alone.
func fitWeights(ctx context.Context, examples []*example, base pipeline.Config, withSprings bool) (atoms.Weights, error) {
	const firstStiffness, rounds = 10, 3
	var w atoms.Weights
	var studies []*study
	for _, e := range examples {
		if e.probes > 0 {
			studies = append(studies, &study{example: e})
			studies[len(studies)-1].try(nil)
		}
	}
	var err error
	if w.Names, err = fitNames(examples); err != nil {
		return w, err
	}
	if w.Loads, err = fitLoads(ctx, studies, &w); err != nil {
		return w, err
	}
	if withSprings {
		w.Springs = map[atoms.Family]float64{}
		for _, family := range atoms.Families() {
			w.Springs[family] = firstStiffness
		}
	}
	base.Weights = &w
	if err = forEach(len(studies), func(i int) error { return studies[i].tryBudgets(ctx, base) }); err != nil {
		return w, err
	}
	w.Loads, err = fitLoads(ctx, studies, &w)
	for round := 0; round < rounds && withSprings && err == nil; round++ {
		if w.Springs, err = fitSprings(ctx, studies, w); err == nil {
			w.Loads, err = fitLoads(ctx, studies, &w)
		}
	}
	return rounded(w), err
}

// tryBudgets adds a trial for each of the trial budgets that is not refused.
func (s *study) tryBudgets(ctx context.Context, cfg pipeline.Config) error {
	for _, cfg.Budget = range trialBudgets {
		kept, err := s.keptAt(ctx, cfg)
		if _, refused := errors.AsType[*pipeline.Refusal](err); refused {
			continue
		}
		if err != nil {
			return err
		}
		s.try(kept)
	}
	return nil
}

// observe returns, for each atom, the probes that it would add, and the factor by which the
// springs of w change its load. Both are means over the trials.
func (s *study) observe(ctx context.Context, w *atoms.Weights) (gains, factors []float64, err error) {
	gains, factors = make([]float64, len(s.holds)), make([]float64, len(s.holds))
	share := 1 / float64(len(s.trials))
	for _, t := range s.trials {
		novelty, err := s.novelty(ctx, w, t.kept)
		if err != nil {
			return nil, nil, err
		}
		floats.AddScaled(gains, share, t.gain)
		floats.AddScaled(factors, share, novelty.U)
	}
	response, err := s.response(ctx, w)
	if err != nil {
		return nil, nil, err
	}
	for atom, worth := range pipeline.Worth(response) {
		if load := response.System.Load[atom]; load > 0 {
			factors[atom] *= worth / load
		}
	}
	return gains, factors, nil
}

// fitLoads returns the coefficients that do best if the springs keep the effect that they have
// under w.
func fitLoads(ctx context.Context, studies []*study, w *atoms.Weights) (map[string]float64, error) {
	gains, factors := make([][]float64, len(studies)), make([][]float64, len(studies))
	err := forEach(len(studies), func(i int) (err error) {
		gains[i], factors[i], err = studies[i].observe(ctx, w)
		return err
	})
	if err != nil {
		return nil, err
	}
	var r regression
	for i, s := range studies {
		all := s.span.Candidates().Atoms
		for atom := range all {
			if all[atom].IsWeighed() {
				r.add(all[atom].Terms(), gains[i][atom], factors[i][atom])
			}
		}
	}
	names := atoms.LoadNames()
	penalties := make([]float64, len(names))
	for k, name := range names {
		penalties[k] = sharedPenalty
		if strings.Contains(name, ".") {
			penalties[k] = groupPenalty
		}
	}
	penalties[0] = 0 // the base
	return fitNamed(&r, names, w.Loads, penalties)
}

func fitNames(examples []*example) (map[string]float64, error) {
	var r regression
	for _, e := range examples {
		// Each cut counts alike, however many names its agent used.
		weight := 1 / math.Sqrt(float64(1+len(slices.DeleteFunc(slices.Clone(e.used), func(used bool) bool { return !used }))))
		for i, used := range e.used {
			count := 0.0
			if used {
				count = weight
			}
			r.add(e.span.Candidates().Names()[i].Terms(), count, weight)
		}
	}
	names := atoms.NameFeatures()
	return fitNamed(&r, names, nil, slices.Repeat([]float64{0.1}, len(names)))
}

// fitNamed runs a regression whose coefficients have names.
func fitNamed(r *regression, names []string, start map[string]float64, penalties []float64) (map[string]float64, error) {
	theta := make([]float64, len(names))
	for k, name := range names {
		theta[k] = start[name]
	}
	theta, err := r.fit(theta, penalties)
	if err != nil {
		return nil, err
	}
	fitted := map[string]float64{}
	for k, name := range names {
		fitted[name] = theta[k]
	}
	return fitted, nil
}

// rounded returns w to three decimals, without the coefficients that are then 0.
func rounded(w atoms.Weights) atoms.Weights {
	return atoms.Weights{Loads: roundedMap(w.Loads), Names: roundedMap(w.Names), Springs: roundedMap(w.Springs)}
}

func roundedMap[K comparable](weights map[K]float64) map[K]float64 {
	kept := map[K]float64{}
	for name, x := range weights {
		if x = math.Round(1000*x) / 1000; x != 0 {
			kept[name] = x
		}
	}
	return kept
}

// forEach calls do for each index below n, on every core, and returns the first error.
func forEach(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
