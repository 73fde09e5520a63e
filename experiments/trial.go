package experiments

import (
	"context"
	"math"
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
	for i := 0; i < len(settings) && ctx.Err() == nil; i++ {
		setting := settings[i]
		var text string
		t := Trial{Tallies: make(ByMeasure[stats.Tally], int(Custom)+len(s.Measures))}
		switch {
		case !setting.UsesPipeline():
			text, t.Err = setting.outside(ctx, plain(), setting.Config.Budget)
		case setting.Role == Default:
			text, t.Err = t.compact(ctx, usual, setting.Config)
		default:
			text, t.Err = t.compact(ctx, own, setting.Config)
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

func (t *Trial) compact(ctx context.Context, prepared func() (*pipeline.Span, error), cfg pipeline.Config) (string, error) {
	span, err := prepared()
	if err != nil {
		return "", err
	}
	result, err := span.Compact(ctx, cfg)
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
