package kkt

import (
	"context"
	"sync"
	"time"
)

// A phase selects one of the Timings.
type phase func(*Timings) *time.Duration

func analysing(t *Timings) *time.Duration { return &t.Analysis }
func factoring(t *Timings) *time.Duration { return &t.Factor }
func solving(t *Timings) *time.Duration   { return &t.Solve }
func checking(t *Timings) *time.Duration  { return &t.Check }

// A journal collects the Diagnostics of one call. It travels in the context, so it also
// reaches a built-in solver that a caller's own has wrapped. A nil journal records nothing.
type journal struct {
	mutex sync.Mutex // such a solver may call ours from several goroutines
	Diagnostics
	current phase
	since   time.Time
}

type journalKey struct{}

func newJournal(ctx context.Context, earlier Timings, first phase) (context.Context, *journal) {
	j := &journal{Diagnostics: Diagnostics{Timings: earlier}, current: first, since: time.Now()}
	return context.WithValue(ctx, journalKey{}, j), j
}

func journalOf(ctx context.Context) *journal {
	j, _ := ctx.Value(journalKey{}).(*journal)
	return j
}

// enter charges the time from now on to the given phase, and returns the one before.
func (j *journal) enter(next phase) (previous phase) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	now := time.Now()
	*j.current(&j.Timings) += now.Sub(j.since)
	previous, j.current, j.since = j.current, next, now
	return previous
}

// during charges the time to a phase until its result is called.
func during(ctx context.Context, p phase) (leave func()) {
	j := journalOf(ctx)
	if j == nil {
		return func() {}
	}
	previous := j.enter(p)
	return func() { j.enter(previous) }
}

// note adds to the history of iterations, and to that of backward errors.
func (j *journal) note(history []float64, errors ...float64) {
	if j == nil {
		return
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.History, j.Errors = append(j.History, history...), append(j.Errors, errors...)
}

func (j *journal) close() Diagnostics {
	j.enter(j.current)
	return j.Diagnostics
}
