package experiments

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/pipeline"
)

// ErrNoTranscripts reports that a sweep had nothing to measure.
var ErrNoTranscripts = errors.New("no transcript could be measured")

// Sweep describes an experiment.
type Sweep struct {
	// Base gives the keys that the grid does not vary, and any [pipeline.Parts] of the
	// caller's own, which are called from several goroutines at once. Whatever its mode,
	// a sweep never calls a model.
	Base pipeline.Config
	Grid Grid
	// Measures are taken besides the built-in ones.
	Measures []CustomMeasure
	// SkipAblations leaves out the ablations, each of which needs its own solve.
	SkipAblations bool
	// OnProgress, unless nil, hears how many sources are done, and OnSkip why
	// one was left out. The calls never overlap.
	OnProgress func(done, total int)
	OnSkip     func(error)
}

// Run measures every setting on every cut of the sources, on all cores. It holds
// only a few transcripts at a time, and its result does not depend on the order
// in which they finish. A bad grid gives a *[pipeline.ConfigError].
func (s Sweep) Run(ctx context.Context, sources []retention.Source) (*Result, error) {
	s.Base = s.Base.WithDefaults()
	settings, err := s.settings()
	if err != nil {
		return nil, err
	}
	names, err := measureNames(s.Measures)
	if err != nil {
		return nil, err
	}
	result := &Result{Base: s.Base, Names: names, FocusBudget: s.Grid.nearestBudget(s.Base.CheckpointMaxTokens)}
	progress := progress{Sweep: s, total: len(sources)}
	var trials [][][]Trial // by transcript, cut and setting
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, source := range sources {
		if ctx.Err() != nil {
			break
		}
		cases, err := source.Cases()
		if err != nil || len(cases) == 0 {
			result.Skipped = append(result.Skipped, progress.skip(source, err))
			continue
		}
		result.admit(source, cases)
		byCut, left := make([][]Trial, len(cases)), len(cases)
		trials = append(trials, byCut)
		for i, c := range cases {
			workers.Go(func() error {
				byCut[i] = s.runTrials(ctx, c, settings)
				progress.finishCut(&left)
				return nil
			})
		}
	}
	if err := errors.Join(workers.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	if len(trials) == 0 {
		return nil, ErrNoTranscripts
	}
	result.summarise(settings, trials)
	return result, nil
}

// progress counts finished sources and tells the sweep's listeners.
type progress struct {
	Sweep
	mutex       sync.Mutex
	done, total int
}

// skip counts a source as done, and returns the reason.
func (p *progress) skip(source retention.Source, err error) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err == nil {
		err = errors.New(source.Name + ": no cuts")
	}
	if p.OnSkip != nil {
		p.OnSkip(err)
	}
	p.advance()
	return err
}

// finishCut counts down the cuts that one source has left.
func (p *progress) finishCut(left *int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if *left--; *left == 0 {
		p.advance()
	}
}

func (p *progress) advance() {
	p.done++
	if p.OnProgress != nil {
		p.OnProgress(p.done, p.total)
	}
}
