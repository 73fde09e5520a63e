package fitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

// ErrNoProbes reports a set without labels.
var ErrNoProbes = errors.New("no cut has a probe, so there is nothing to fit the loads to")

// Options adjust [Fit]. The zero value is valid.
type Options struct {
	// Base has the settings that the weights are for, and those to compare them with. Its
	// budget is not used. The zero value means [pipeline.DefaultConfig].
	Base *pipeline.Config
	// Budgets are the sizes at which the gain is measured. Default 2000, 3000 and 6000.
	Budgets []int
	// Folds is the number of parts into which the projects are dealt, at most one each.
	// Default 5; 1 skips the cross-validation.
	Folds int
	// Progress, unless nil, hears of each fit that is done.
	Progress func(done, total int)
}

// A Result is the fitted weights, with what they gain on projects that they were not fitted to.
type Result struct {
	Weights atoms.Weights
	// Cuts, Probes and Projects count what the set holds, and Folds how it was parted.
	Cuts, Probes, Projects, Folds int
	// Rows has one element for each budget, and is empty without a cross-validation.
	Rows []Row
	// SolveGain is the gain in probes over the loads alone, taken over all budgets.
	SolveGain stats.Estimate
}

// A Row compares weights at one budget. The intervals resample whole transcripts.
type Row struct {
	Budget int
	// Probes and Identifiers are the shares that the fitted weights keep, cross-validated.
	Probes, Identifiers stats.Estimate
	// OverBase is the gain in probes over the weights of the base settings, and OverLoads that
	// over loads which were fitted in the same way, but without springs.
	OverBase, OverLoads stats.Estimate
}

// The weights that are compared.
const (
	fitted = iota
	loadsAlone
	baseWeights
	numVariants
)

// Fit fits the weights to all the sources, and again to each fold's complement.
func Fit(ctx context.Context, sources []retention.Source, opts Options) (*Result, error) {
	if opts.Folds < 0 || slices.ContainsFunc(opts.Budgets, func(budget int) bool { return budget < 1 }) {
		return nil, fmt.Errorf("%d folds and budgets %v: folds cannot be negative, and budgets must be positive", opts.Folds, opts.Budgets)
	}
	base := *cmp.Or(opts.Base, new(pipeline.DefaultConfig()))
	base.Mode = pipeline.ModeDeterministic
	examples, err := readExamples(ctx, sources, base)
	if err != nil {
		return nil, err
	}
	result := &Result{Cuts: len(examples)}
	for _, e := range examples {
		result.Probes += e.probes
	}
	if result.Probes == 0 {
		return nil, ErrNoProbes
	}
	if !slices.ContainsFunc(examples, (*example).hasEvidence) {
		return nil, errors.New("no candidate holds the evidence of any probe; it must be quoted from before the cut")
	}
	foldOf := deal(examples, cmp.Or(opts.Folds, 5))
	result.Projects, result.Folds = len(foldOf), 1+slices.Max(slices.Collect(maps.Values(foldOf)))
	progress := func(done int) {
		if opts.Progress != nil {
			opts.Progress(done, result.Folds+min(1, result.Folds-1))
		}
	}
	if result.Weights, err = fitWeights(ctx, examples, base, true); err != nil || result.Folds == 1 {
		return result, err
	}
	progress(1)
	v := validation{base: base, budgets: opts.Budgets, sources: len(sources)}
	if len(v.budgets) == 0 {
		v.budgets = []int{2000, 3000, 6000}
	}
	for fold := range result.Folds {
		isHeldOut := func(e *example) bool {
			own, isDealt := foldOf[e.project]
			return isDealt && own == fold
		}
		if err := v.run(ctx, examples, isHeldOut); err != nil {
			return nil, err
		}
		progress(fold + 2)
	}
	result.Rows, result.SolveGain = v.rows()
	return result, nil
}

// readExamples prepares every cut. One that would be refused teaches nothing, and is left out.
func readExamples(ctx context.Context, sources []retention.Source, cfg pipeline.Config) ([]*example, error) {
	bySource := make([][]*example, len(sources))
	err := forEach(len(sources), func(i int) error {
		cases, err := sources[i].Cases()
		for _, c := range cases {
			e, err := newExample(ctx, c, cfg)
			if _, refused := errors.AsType[*pipeline.Refusal](err); refused {
				continue
			}
			if err != nil {
				return fmt.Errorf("%s: %w", sources[i].Name, err)
			}
			e.source, e.project = i, cmp.Or(sources[i].Project, sources[i].Name)
			bySource[i] = append(bySource[i], e)
		}
		return err
	})
	return slices.Concat(bySource...), err
}

// deal gives each project that has probes to the fold with the fewest so far, the largest first.
// The others only teach the names, and are in no fold.
func deal(examples []*example, folds int) map[string]int {
	probes := map[string]int{}
	for _, e := range examples {
		if e.probes > 0 {
			probes[e.project] += e.probes
		}
	}
	projects := slices.SortedFunc(maps.Keys(probes), func(a, b string) int { return cmp.Or(probes[b]-probes[a], cmp.Compare(a, b)) })
	foldOf, sizes := map[string]int{}, make([]int, max(1, min(folds, len(projects))))
	for _, project := range projects {
		fold := slices.Index(sizes, slices.Min(sizes))
		foldOf[project], sizes[fold] = fold, sizes[fold]+probes[project]
	}
	return foldOf
}

// A validation gathers the scores of held-out cuts.
type validation struct {
	base    pipeline.Config
	budgets []int
	sources int
	scores  []heldOutScore
}

type heldOutScore struct {
	source, budget, variant int
	retention.Score
}

// run fits to the examples that are not held out, and scores the others.
func (v *validation) run(ctx context.Context, examples []*example, isHeldOut func(*example) bool) error {
	training := slices.DeleteFunc(slices.Clone(examples), isHeldOut)
	heldOut := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !isHeldOut(e) })
	weights := [numVariants]*atoms.Weights{baseWeights: v.base.Weights}
	for _, variant := range []int{fitted, loadsAlone} {
		w, err := fitWeights(ctx, training, v.base, variant == fitted)
		if err != nil {
			return err
		}
		weights[variant] = &w
	}
	scores := make([]heldOutScore, len(heldOut)*len(v.budgets)*numVariants)
	err := forEach(len(scores), func(i int) error {
		e, budget, variant := heldOut[i/numVariants/len(v.budgets)], i/numVariants%len(v.budgets), i%numVariants
		cfg, text := v.base, ""
		cfg.Budget, cfg.Weights = v.budgets[budget], weights[variant]
		result, err := e.span.Compact(ctx, cfg)
		if _, refused := errors.AsType[*pipeline.Refusal](err); err != nil && !refused {
			return err
		} else if !refused {
			text = result.Text
		}
		scores[i] = heldOutScore{e.source, budget, variant, e.scorer.Score(text)}
		return nil
	})
	v.scores = append(v.scores, scores...)
	return err
}

// sample returns the probes and the identifiers that a variant kept at a budget, or at all
// of them if that is negative.
func (v *validation) sample(variant, budget int) (probes, identifiers stats.Sample) {
	probes, identifiers = make(stats.Sample, v.sources), make(stats.Sample, v.sources)
	for _, s := range v.scores {
		if s.variant != variant || budget >= 0 && s.budget != budget {
			continue
		}
		probes[s.source].Sum += float64(s.Probes.Kept)
		probes[s.source].N += float64(s.Probes.Of)
		if s.Identifiers.Of > 0 {
			identifiers[s.source].Observe(float64(s.Identifiers.Kept) / float64(s.Identifiers.Of))
		}
	}
	return probes, identifiers
}

func (v *validation) rows() (rows []Row, solveGain stats.Estimate) {
	bootstrap := stats.NewBootstrap(v.sources)
	gain := func(over, budget int) stats.Estimate {
		own, _ := v.sample(fitted, budget)
		other, _ := v.sample(over, budget)
		return bootstrap.Difference(own, other)
	}
	for k, budget := range v.budgets {
		probes, identifiers := v.sample(fitted, k)
		rows = append(rows, Row{budget, bootstrap.Mean(probes), bootstrap.Mean(identifiers), gain(baseWeights, k), gain(loadsAlone, k)})
	}
	return rows, gain(loadsAlone, -1)
}
