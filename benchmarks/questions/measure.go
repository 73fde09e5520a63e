package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline/passages"
)

// results holds, for each method, which questions it answered, by repository.
type results [methods]struct{ labelled, lookups stats.Sample }

func newResults(cases []*labelledCase) (r results) {
	projects := 0
	for _, c := range cases {
		projects = max(projects, c.project+1)
	}
	for m := range r {
		r[m].labelled, r[m].lookups = make(stats.Sample, projects), make(stats.Sample, projects)
	}
	return r
}

// measure puts the cases' questions to each method.
func (r results) measure(ctx context.Context, cases []*labelledCase, weights [methods]passages.Weights, chars int) error {
	for m, w := range weights {
		for _, c := range cases {
			for q := range c.questions {
				found, err := c.answers(ctx, q, w, chars)
				if err != nil {
					return err
				}
				sample := r[m].labelled
				if q >= c.labelled {
					sample = r[m].lookups
				}
				sample[c.project].Observe(float64(found))
			}
		}
	}
	return nil
}

// answers returns 1 if the answer to a question quotes its evidence, and otherwise 0.
func (c *labelledCase) answers(ctx context.Context, question int, w passages.Weights, chars int) (int, error) {
	chances, err := c.conversation.Rank(ctx, c.questions[question].Question, w)
	if errors.Is(err, passages.ErrNoMatch) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	answer, err := c.archive.Excerpts(chances, chars)
	return c.scorers[question].Score(answer).Probes.Kept, err
}

// crossValidate measures each group of repositories with weights fitted on the others.
func crossValidate(ctx context.Context, cases []*labelledCase, folds, chars int) (results, error) {
	r := newResults(cases)
	if projects := len(r[solved].labelled); projects < folds {
		return r, fmt.Errorf("%d repositories cannot make %d groups", projects, folds)
	}
	for fold := range folds {
		var fitted, heldOut []*labelledCase
		for _, c := range cases {
			if c.project%folds == fold {
				heldOut = append(heldOut, c)
			} else {
				fitted = append(fitted, c)
			}
		}
		weights, err := fitMethods(ctx, fitted)
		if err != nil {
			return r, err
		}
		if err := r.measure(ctx, heldOut, weights, chars); err != nil {
			return r, err
		}
	}
	return r, nil
}
