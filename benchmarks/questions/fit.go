package main

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/structural-compression/continuum/pipeline/passages"
)

// A method is a way of ranking.
type method int

const (
	solved method = iota
	springsRemoved
	loadsRefitted
	matchAlone
	methods
)

var methodNames = [methods]string{"the solve", "its loads alone", "loads alone, fitted anew", "BM25 alone"}

// fitMethods returns the weights of each method.
func fitMethods(ctx context.Context, cases []*labelledCase) (w [methods]passages.Weights, err error) {
	w[matchAlone] = passages.NeutralWeights().WithoutSprings()
	if w[loadsRefitted], err = fit(ctx, cases, w[matchAlone]); err != nil {
		return w, err
	}
	w[solved], err = fit(ctx, cases, passages.NeutralWeights())
	w[springsRemoved] = w[solved].WithoutSprings()
	return w, err
}

// fit minimises the cases' loss, plus a ridge penalty on the change from start. A
// spring that start lacks stays absent.
func fit(ctx context.Context, cases []*labelledCase, start passages.Weights) (passages.Weights, error) {
	const ridge, iterations, largestChange = 0.3, 40, 12
	changed := func(change []float64) passages.Weights {
		w := start
		for k := range w {
			w[k] += max(-largestChange, min(change[k], largestChange)) // a wild trial step must still solve
		}
		return w
	}
	// The optimizer asks for the loss and the gradient apart, and one pass gives both.
	var at []float64
	var loss float64
	var gradient passages.Weights
	var failure error
	evaluate := func(change []float64) {
		if slices.Equal(at, change) {
			return
		}
		at, loss = slices.Clone(change), 0
		for k, x := range change {
			loss, gradient[k] = loss+ridge*x*x, 2*ridge*x
		}
		for _, c := range cases {
			more, slope, err := c.conversation.Loss(ctx, c.questions, changed(change))
			loss, failure = loss+more, cmp.Or(failure, err)
			for k := range slope {
				gradient[k] += slope[k]
			}
		}
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(change []float64) float64 {
			evaluate(change)
			return loss
		},
		Grad: func(dst, change []float64) {
			evaluate(change)
			copy(dst, gradient[:])
		},
	}, make([]float64, len(start)), &optimize.Settings{MajorIterations: iterations, GradientThreshold: 0.05}, &optimize.LBFGS{Store: iterations})
	if err := cmp.Or(failure, err); err != nil {
		return start, err
	}
	return changed(result.X), nil
}
