package main

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/structural-compression/continuum/internal/parallel"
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
	w[matchAlone] = passages.BM25Weights()
	if w[loadsRefitted], err = fit(ctx, cases, passages.NeutralWeights().WithoutSprings()); err != nil {
		return w, err
	}
	w[solved], err = fit(ctx, cases, passages.NeutralWeights())
	w[springsRemoved] = w[solved].WithoutSprings()
	return w, err
}

// fit minimises the cases' loss, plus a ridge penalty on the change from start. A
// spring that start lacks stays absent.
func fit(ctx context.Context, cases []*labelledCase, start passages.Weights) (passages.Weights, error) {
	o := objective{cases: cases, start: start}
	settings := optimize.Settings{MajorIterations: 60, Converger: &optimize.FunctionConverge{Absolute: 0.03, Iterations: 2}}
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(change []float64) float64 { return o.at(ctx, change).loss },
		Grad: func(dst, change []float64) { copy(dst, o.at(ctx, change).gradient) },
		Hess: func(dst *mat.SymDense, change []float64) { dst.CopySym(o.at(ctx, change).curvature) },
	}, make([]float64, len(start)), &settings, &optimize.Newton{})
	if err := cmp.Or(o.failure, err); err != nil {
		return start, err
	}
	return o.weights(result.X), nil
}

// An objective remembers its last evaluation, since the optimizer asks for the parts
// of one separately.
type objective struct {
	cases   []*labelledCase
	start   passages.Weights
	failure error

	change, gradient []float64
	loss             float64
	// curvature stands in for the Hessian. It sums the outer products of the questions'
	// gradients, as in the method of Berndt, Hall, Hall and Hausman.
	curvature *mat.SymDense
}

func (o *objective) weights(change []float64) passages.Weights {
	const largestChange = 8 // a wild trial step must still solve
	w := o.start
	for k := range w {
		w[k] += max(-largestChange, min(change[k], largestChange))
	}
	return w
}

// at evaluates o at a change from its start, and returns it.
func (o *objective) at(ctx context.Context, change []float64) *objective {
	const ridge = 0.1
	const caution = 2 // the plain sum gives steps that overshoot
	if slices.Equal(o.change, change) {
		return o
	}
	n := len(o.cases)
	losses, gradients, failures := make([]float64, n), make([][]passages.Weights, n), make([]error, n)
	parallel.Each(n, func(i int) {
		losses[i], gradients[i], failures[i] = o.cases[i].conversation.Loss(ctx, o.cases[i].questions, o.weights(change))
	})
	o.change, o.failure = slices.Clone(change), cmp.Or(o.failure, cmp.Or(failures...))
	o.loss = floats.Sum(losses) + ridge*floats.Dot(change, change)
	o.gradient = floats.ScaleTo(make([]float64, len(change)), 2*ridge, change)
	o.curvature = mat.NewSymDense(len(change), nil)
	for k := range change {
		o.curvature.SetSym(k, k, 2*ridge)
	}
	for _, g := range slices.Concat(gradients...) {
		floats.Add(o.gradient, g[:])
		o.curvature.SymRankOne(o.curvature, caution, mat.NewVecDense(len(g), g[:]))
	}
	return o
}
