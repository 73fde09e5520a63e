package pipeline

import (
	"context"

	"github.com/structural-compression/continuum/condense"
)

// A Series compacts one span under settings that differ only in selectionThreshold and minKeep.
// It gives the results of [Span.Compact], but solves the structure once, and writes and checks
// a text once where neighbouring settings lead to the same. It is not safe for concurrent use.
type Series struct{ job *job }

// Series returns the series whose other settings are those of cfg.
func (s *Span) Series(cfg Config) (*Series, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	return &Series{j}, nil
}

// Compact returns the checkpoint under a selectionThreshold and a minKeep.
func (s *Series) Compact(ctx context.Context, threshold float64, minKeep int) (*Result, error) {
	j := *s.job
	j.cfg.SelectionThreshold, j.cfg.MinKeep = &threshold, minKeep
	if err := j.cfg.Validate(); err != nil {
		return nil, err
	}
	j.done.drafts.age()
	j.done.named.age()
	j.done.checks.age()
	return j.compact(ctx)
}

// sharedWork is what the jobs of a series have worked out already.
type sharedWork struct {
	// reserved and response are nil until the structure has been solved.
	reserved *choice
	response *condense.Response
	// drafts are by the atoms that they show, and the others by the text that they start from.
	drafts memo[draft]
	named  memo[*choice]
	checks memo[TextChecks]
}

// A memo keeps the results of one function that this compaction and the one before have used.
type memo[V any] struct{ now, before map[string]V }

// age starts the next compaction.
func (m *memo[V]) age() { m.now, m.before = nil, m.now }

// get returns the result for a key, which it works out if need be. It keeps no failure.
func (m *memo[V]) get(key string, workOut func() (V, error)) (value V, err error) {
	value, known := m.now[key]
	if !known {
		value, known = m.before[key]
	}
	if !known {
		value, err = workOut()
	}
	if m.now == nil {
		m.now = map[string]V{}
	}
	if err == nil {
		m.now[key] = value
	}
	return value, err
}
