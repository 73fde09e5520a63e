package experiments

import (
	"context"
	"sync"

	"github.com/structural-compression/continuum/experiments/baseline"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

// Measure is a quantity that a sweep averages.
type Measure int

// The measures; package retention defines the first four. Probes are pooled, and
// the others are means over cuts. A failed compaction keeps nothing and has no size.
const (
	Retention Measure = iota // of identifiers
	Requests
	Probes
	Compression
	Tokens
	Kept // items that the selector took
	measureCount
)

// ByMeasure holds one value for each Measure.
type ByMeasure[T any] [measureCount]T

// trial is the outcome of one setting on one cut.
type trial struct {
	retention.Score
	// kept is negative for a method without a selector.
	kept        int
	steppedDown bool
	err         error
}

// runTrials compacts one cut under every setting. The span keeps its solves, so
// there is one for each structure and set of supports.
func runTrials(ctx context.Context, c retention.Case, base pipeline.Config, settings []Setting) []trial {
	base.Mode = pipeline.ModeDeterministic
	span, unprepared := pipeline.Prepare(ctx, c.Past, base)
	plain := sync.OnceValue(func() *baseline.Span { return baseline.Prepare(c.Past) })
	scorer := retention.NewScorer(c)
	trials := make([]trial, len(settings))
	for i := 0; i < len(settings) && ctx.Err() == nil; i++ {
		setting, t, text := settings[i], trial{kept: -1}, ""
		switch {
		case !setting.UsesPipeline():
			text, t.err = setting.outside(ctx, plain(), setting.Config.Budget)
		case unprepared != nil:
			t.err = unprepared
		default:
			var result *pipeline.Result
			if result, t.err = span.Compact(ctx, setting.Config); t.err == nil {
				text, t.kept, t.steppedDown = result.Text, result.Audit.Kept, len(result.Audit.StepsDown) > 0
			}
		}
		t.Score = scorer.Score(text)
		trials[i] = t
	}
	return trials
}

// addTo counts the trial in the tallies of its transcript.
func (t trial) addTo(tallies *ByMeasure[stats.Tally]) {
	observeShare := func(m Measure, part, whole int) {
		if whole > 0 {
			tallies[m].Observe(float64(part) / float64(whole))
		}
	}
	observeShare(Retention, t.Identifiers.Kept, t.Identifiers.Of)
	observeShare(Requests, t.Requests.Kept, t.Requests.Of)
	tallies[Probes].Sum += float64(t.Probes.Kept)
	tallies[Probes].N += float64(t.Probes.Of)
	if t.err == nil {
		observeShare(Compression, t.Tokens, t.SpanTokens)
		tallies[Tokens].Observe(float64(t.Tokens))
	}
	if t.kept >= 0 {
		tallies[Kept].Observe(float64(t.kept))
	}
}
