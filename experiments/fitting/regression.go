package fitting

import (
	"cmp"
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// A regression is a Poisson regression: each row's count has the mean exposure·exp(θ·x).
type regression struct {
	counts, exposures []float64
	// The rows are sparse: row i has the entries from ends[i-1] up to ends[i].
	ends    []int
	columns []int32
	values  []float64
}

func (r *regression) add(x iter.Seq2[int, float64], count, exposure float64) {
	for column, value := range x {
		r.columns, r.values = append(r.columns, int32(column)), append(r.values, value)
	}
	r.ends, r.counts, r.exposures = append(r.ends, len(r.values)), append(r.counts, count), append(r.exposures, exposure)
}

// loss returns the negative log-likelihood of θ, and adds its gradient to grad.
func (r *regression) loss(theta, grad []float64) float64 {
	const largest = 10 // of the exponent; beyond it the mean grows linearly, so that no trial step overflows
	loss, start := 0.0, 0
	for row, end := range r.ends {
		columns, values := r.columns[start:end], r.values[start:end]
		start = end
		eta := 0.0
		for k, column := range columns {
			eta += theta[column] * values[k]
		}
		slope := r.exposures[row] * math.Exp(min(eta, largest))
		loss += slope*(1+max(0, eta-largest)) - r.counts[row]*eta
		for k, column := range columns {
			grad[column] += (slope - r.counts[row]) * values[k]
		}
	}
	return loss
}

// fit returns the θ of the least loss plus Σ penalty·θ²/2, starting from the given one.
func (r *regression) fit(start, penalties []float64) ([]float64, error) {
	// In units of its curvature at the optimum, each coefficient is about as easy to move.
	scale := make([]float64, len(start))
	first := 0
	for row, end := range r.ends {
		for k := first; k < end; k++ {
			scale[r.columns[k]] += r.counts[row] * r.values[k] * r.values[k]
		}
		first = end
	}
	for k := range scale {
		scale[k] = 1 / math.Sqrt(scale[k]+penalties[k]+1)
	}
	theta := make([]float64, len(start))
	scaled, err := minimise(floats.DivTo(make([]float64, len(start)), start, scale), 400, func(x, grad []float64) (float64, error) {
		floats.MulTo(theta, x, scale)
		floats.MulTo(grad, theta, penalties)
		loss := floats.Dot(grad, theta)/2 + r.loss(theta, grad)
		floats.Mul(grad, scale)
		return loss, nil
	})
	if err != nil {
		return nil, err
	}
	return floats.MulTo(theta, scaled, scale), nil
}

// minimise runs L-BFGS on an objective that gives its value and gradient together.
func minimise(start []float64, iterations int, objective func(x, grad []float64) (float64, error)) ([]float64, error) {
	var at []float64
	var value float64
	var failure error
	gradient := make([]float64, len(start))
	evaluate := func(x []float64) {
		if !floats.Equal(at, x) && failure == nil {
			at = append(at[:0], x...)
			value, failure = objective(x, gradient)
		}
	}
	problem := optimize.Problem{
		Func:   func(x []float64) float64 { evaluate(x); return value },
		Grad:   func(grad, x []float64) { evaluate(x); copy(grad, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, failure },
	}
	settings := &optimize.Settings{MajorIterations: iterations, Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 5}}
	result, err := optimize.Minimize(problem, start, settings, &optimize.LBFGS{})
	if failure != nil || result == nil {
		return nil, cmp.Or(failure, err)
	}
	return result.X, nil // a line search that stalls has found the optimum to rounding
}
