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

// An answer with less chance than hopeless is out of reach, and one with more than safe
// is on the page already. Neither should steer a fit.
const hopeless, safe = 0.002, 0.03

// Loss returns the sum of ln((p + safe) / (p + hopeless)) over the questions, where p is
// the chance of an answer, and each question's gradient in the weights.
func (c *Conversation) Loss(ctx context.Context, questions []Labelled, w Weights) (loss float64, gradients []Weights, err error) {
	system, err := c.factor(ctx, &w, kkt.Sparse{})
	if err != nil {
		return 0, nil, err
	}
	gradients = make([]Weights, len(questions))
	for k, q := range questions {
		r, err := c.respond(ctx, system, q.Question, &w)
		if err != nil {
			return 0, nil, err
		}
		chance, byScore := 0.0, make([]float64, len(r.chances))
		for _, i := range q.Answers {
			chance += r.chances[i]
			byScore[i] = -r.chances[i]
		}
		loss += math.Log((chance + safe) / (chance + hopeless))
		floats.AddScaled(byScore, chance, r.chances)
		floats.Scale(1/(chance+hopeless)-1/(chance+safe), byScore)
		if gradients[k], err = c.gradient(ctx, system, q.Question, &w, r, byScore); err != nil {
			return 0, nil, err
		}
	}
	return loss, gradients, nil
}

// gradient carries ∂J/∂score back to the weights. For each load case one more solve,
// K z = ∂J/∂u, gives ∂J/∂f = z, and ∂J/∂k = −(z_a − z_b)(u_a − u_b) for each spring.
func (c *Conversation) gradient(ctx context.Context, system *kkt.System, q *Question, w *Weights, r response, byScore []float64) (gradient Weights, err error) {
	var features Weights
	for i, g := range byScore {
		c.describe(&features, i, q)
		floats.AddScaled(gradient[firstFeature:], g, features[firstFeature:])
	}
	byU := make([][]float64, len(r.cases))
	for k, solution := range r.cases {
		byU[k] = make([]float64, len(byScore))
		for i, u := range solution.U {
			gradient[coverageGain] += byScore[i] * saturated(u)
			byU[k][i] = byScore[i] * w[coverageGain] / ((1 + u) * (1 + u))
		}
	}
	adjoints, err := system.SolveMany(ctx, byU, nil)
	if err != nil {
		return gradient, err
	}
	for k, t := range q.terms {
		z := adjoints[k%mostCases].U
		for _, p := range t.holders {
			byLogLoad := z[p.passage] * c.load(t, p.passage, w)
			gradient[loadScale] += byLogLoad
			gradient[loadRarity] += byLogLoad * t.logRarity()
			gradient[loadLength] += byLogLoad * c.traits[p.passage].length
		}
	}
	stiffness, work := w.stiffnesses(), make([]float64, len(byScore))
	for k, solution := range r.cases {
		u, z := solution.U, adjoints[k].U
		for _, s := range c.springs {
			gradient[s.family] -= s.strength * stiffness[s.family] * (z[s.a] - z[s.b]) * (u[s.a] - u[s.b])
		}
		for i := range work {
			work[i] += z[i] * u[i]
		}
	}
	for i := range work {
		gradient[groundLength] -= work[i] * c.ground(i, w) * c.traits[i].length
	}
	return gradient, nil
}
