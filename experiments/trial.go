package experiments

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/structural-compression/continuum/experiments/baseline"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

// A Trial is the outcome of one setting on one cut.
type Trial struct {
	// Tallies has one observation of each measure that applies, and one for each probe.
	Tallies ByMeasure[stats.Tally]
	// SteppedDown reports that the checkpoint is plain verbatim text.
	SteppedDown bool
	// Err says why there is no checkpoint.
	Err error
}

// runTrials compacts one cut under every setting, from candidates that are found once.
func (s Sweep) runTrials(ctx context.Context, c retention.Case, settings []Setting) []Trial {
	prepare := func(cfg pipeline.Config) func() (*pipeline.Span, error) {
		cfg.Mode = pipeline.ModeDeterministic
		return sync.OnceValues(func() (*pipeline.Span, error) { return pipeline.Prepare(ctx, c.Past, cfg) })
	}
	own := prepare(s.Base)
	usual := own
	if len(s.Base.Parts.Extractors) > 0 || s.Base.Focus != "" {
		usual = prepare(defaults(s.Base))
	}
	plain := sync.OnceValue(func() *baseline.Span { return baseline.Prepare(c.Past) })
	scorer := retention.NewScorer(c)
	trials := make([]Trial, len(settings))
	var grid gridRunner
	for _, i := range runningOrder(settings) {
		if ctx.Err() != nil {
			break
		}
		setting := settings[i]
		var text string
		t := Trial{Tallies: make(ByMeasure[stats.Tally], int(Custom)+len(s.Measures))}
		switch {
		case !setting.UsesPipeline():
			text, t.Err = setting.outside(ctx, plain(), setting.Config.Budget)
		case setting.Role == Default:
			text, t.Err = t.record(compact(ctx, usual, setting.Config))
		case setting.Role == Candidate:
			text, t.Err = t.record(grid.compact(ctx, own, setting.Config))
		default:
			text, t.Err = t.record(compact(ctx, own, setting.Config))
		}
		t.observe(scorer.Score(text))
		for m, measure := range s.Measures {
			if value := measure.Score(c, text); !math.IsNaN(value) && !math.IsInf(value, 0) {
				t.Tallies[int(Custom)+m].Observe(value)
			}
		}
		trials[i] = t
	}
	return trials
}

// runningOrder lists the settings so that points of the grid that differ only in minKeep, and
// so mostly give the same checkpoint, follow each other.
func runningOrder(settings []Setting) []int {
	order := make([]int, len(settings))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := &settings[i].Config, &settings[j].Config
		return cmp.Or(
			cmp.Compare(settings[i].Role, settings[j].Role), cmp.Compare(a.Structure, b.Structure), cmp.Compare(a.Selector, b.Selector),
			cmp.Compare(a.TermWeight, b.TermWeight), cmp.Compare(a.Budget, b.Budget), cmp.Compare(a.Threshold(), b.Threshold()),
		)
	})
	return order
}

func compact(ctx context.Context, prepared func() (*pipeline.Span, error), cfg pipeline.Config) (*pipeline.Result, error) {
	span, err := prepared()
	if err != nil {
		return nil, err
	}
	return span.Compact(ctx, cfg)
}

// A gridRunner compacts under the points of a grid. Neighbours that differ only
// in the threshold and minKeep make one series.
type gridRunner struct {
	series *pipeline.Series
	// first is the point that began the series.
	first pipeline.Config
}

func (g *gridRunner) compact(ctx context.Context, prepared func() (*pipeline.Span, error), cfg pipeline.Config) (*pipeline.Result, error) {
	if g.series == nil || cfg.Budget != g.first.Budget || !sameFamily(cfg, g.first) {
		span, err := prepared()
		if err != nil {
			return nil, err
		}
		series, err := span.Series(cfg)
		if err != nil {
			return nil, err
		}
		g.series, g.first = series, cfg
	}
	return g.series.Compact(ctx, cfg.Threshold(), cfg.MinKeep)
}

// record notes how a compaction went, and returns its text.
func (t *Trial) record(result *pipeline.Result, err error) (string, error) {
	if err != nil {
		return "", err
	}
	t.SteppedDown = len(result.Audit.StepsDown) > 0
	t.Tallies[Kept].Observe(float64(result.Audit.Kept))
	return result.Text, nil
}

func (t *Trial) observe(score retention.Score) {
	observeShare := func(m Measure, part, whole int) {
		if whole > 0 {
			t.Tallies[m].Observe(float64(part) / float64(whole))
		}
	}
	observeShare(Retention, score.Identifiers.Kept, score.Identifiers.Of)
	observeShare(Requests, score.Requests.Kept, score.Requests.Of)
	t.Tallies[Probes] = stats.Tally{Sum: float64(score.Probes.Kept), N: float64(score.Probes.Of)}
	if t.Err == nil {
		observeShare(Compression, score.Tokens, score.SpanTokens)
		t.Tallies[Tokens].Observe(float64(score.Tokens))
	}
}
