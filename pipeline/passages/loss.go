package passages

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt"
)

// A Labelled question comes with the blocks that answer it.
type Labelled struct {
	*Question
	Answers []int
}

// hopeless is added to the chance of an answer, so that questions which no weights
// can answer do not steer a fit.
const hopeless = 0.002

// Loss returns the sum of −ln(chance of an answer) over the questions, and its
// gradient in the weights.
func (c *Conversation) Loss(ctx context.Context, questions []Labelled, w Weights) (loss float64, gradient Weights, err error) {
	system, err := c.factor(ctx, &w, kkt.Auto{Solves: 2 * len(questions)})
	if err != nil {
		return 0, gradient, err
	}
	for _, q := range questions {
		r, err := c.respond(ctx, system, q.Question, &w)
		if err != nil {
			return 0, gradient, err
		}
		chance, byScore := 0.0, make([]float64, len(r.chances))
		for _, i := range q.Answers {
			chance += r.chances[i]
			byScore[i] = -r.chances[i]
		}
		loss -= math.Log(chance + hopeless)
		floats.AddScaled(byScore, chance, r.chances)
		floats.Scale(1/(chance+hopeless), byScore)
		if err := c.addGradient(ctx, &gradient, system, q.Question, &w, r, byScore); err != nil {
			return 0, gradient, err
		}
	}
	return loss, gradient, nil
}

// addGradient carries ∂J/∂score back to the weights. One more solve, K z = ∂J/∂u,
// gives ∂J/∂f = z, and ∂J/∂k = −(z_a − z_b)(u_a − u_b) for each spring.
func (c *Conversation) addGradient(ctx context.Context, gradient *Weights, system *kkt.System, q *Question, w *Weights, r response, byScore []float64) error {
	var features Weights
	floor, byU := math.Exp(w[responseFloor]), make([]float64, len(byScore))
	for i, g := range byScore {
		c.describe(&features, i, q)
		floats.AddScaled(gradient[firstFeature:], g, features[firstFeature:])
		byU[i] = g * w[responseGain] / r.levels[i]
		gradient[responseGain] += g * math.Log(r.levels[i])
		gradient[responseFloor] += byU[i] * floor
	}
	best, top := q.peak(), floats.MaxIdx(r.u)
	if best == 0 {
		return nil
	}
	byU[top] -= floats.Dot(byU, r.u) / r.u[top]
	floats.Scale(1/r.u[top], byU)
	adjoint, err := system.Solve(ctx, byU, nil)
	if err != nil {
		return err
	}
	z, stiffness := adjoint.U, w.stiffnesses()
	for i, load := range r.loads {
		if load > 0 {
			gradient[loadPower] += z[i] * load * math.Log(q.bm25[i]/best)
		}
	}
	for _, s := range c.springs {
		gradient[s.family] -= s.strength * stiffness[s.family] * (z[s.a] - z[s.b]) * (r.u[s.a] - r.u[s.b])
	}
	return nil
}
