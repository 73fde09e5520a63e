package fitting

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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
	var w atoms.Weights
	var trials []trial
	for _, e := range examples {
		if e.probes > 0 {
			trials = append(trials, e.newTrial(nil))
		}
	}
	var err error
	if w.Names, err = fitNames(examples); err != nil {
		return w, err
	}
	if w.Loads, err = fitLoads(ctx, trials, &w); err != nil {
		return w, err
	}
	if withSprings {
		w.Springs = map[atoms.Family]float64{}
		for _, family := range atoms.Families() {
			w.Springs[family] = 1
		}
	}
	base.Weights = &w
	kept, err := keptSets(ctx, trials, base)
	if err != nil {
		return w, err
	}
	trials = append(trials, kept...)
	for range 2 {
		if w.Loads, err = fitLoads(ctx, trials, &w); err != nil || !withSprings {
			break
		}
		if w.Springs, err = fitSprings(ctx, kept, &w); err != nil {
			break
		}
	}
	return rounded(w), err
}

// keptSets returns a trial for each of the empty ones at each of the trial budgets.
func keptSets(ctx context.Context, empty []trial, cfg pipeline.Config) ([]trial, error) {
	trials := make([]trial, len(empty)*len(trialBudgets))
	err := forEach(len(trials), func(i int) error {
		e, cfg := empty[i/len(trialBudgets)].example, cfg
		cfg.Budget = trialBudgets[i%len(trialBudgets)]
		kept, err := e.keptAt(ctx, cfg)
		if _, refused := errors.AsType[*pipeline.Refusal](err); refused {
			return nil
		}
		trials[i] = e.newTrial(kept)
		return err
	})
	return slices.DeleteFunc(trials, func(t trial) bool { return t.example == nil }), err
}

// fitLoads returns the coefficients that suit the springs of w best. An atom's row sums its
// trials: the probes that it would add, and the novelty that it has.
func fitLoads(ctx context.Context, trials []trial, w *atoms.Weights) (map[string]float64, error) {
	novelties := make([][]float64, len(trials))
	err := forEach(len(trials), func(i int) error {
		response, err := trials[i].novelty(ctx, w.Springs)
		if err == nil {
			novelties[i] = response.U
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	trialsOf := map[*example][]int{}
	for i := range trials {
		trialsOf[trials[i].example] = append(trialsOf[trials[i].example], i)
	}
	var r regression
	for i := range trials {
		own := trialsOf[trials[i].example]
		all := trials[i].span.Candidates().Atoms
		for atom := 0; own[0] == i && atom < len(all); atom++ {
			gain, novelty := 0.0, 0.0
			for _, k := range own {
				gain, novelty = gain+trials[k].gain[atom], novelty+novelties[k][atom]
			}
			if all[atom].IsWeighed() {
				r.add(all[atom].Terms(), gain/float64(len(own)), novelty/float64(len(own)))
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
			r.add(e.span.Candidates().Names[i].Terms(), count, weight)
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
