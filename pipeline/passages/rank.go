package passages

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/kkt"
)

// Rank returns, for each block, the chance that it is the one that answers the
// question. The chances add up to 1, and a longer block has more, so divide by a
// block's cost to fill a budget. The error is [ErrNoMatch] if the question gives
// nothing to go by.
func Rank(ctx context.Context, blocks []Block, question string) ([]float64, error) {
	c, err := NewConversation(blocks)
	if err != nil {
		return nil, err
	}
	return c.Rank(ctx, c.Ask(question), DefaultWeights())
}

// A Question has been matched against one [Conversation].
type Question struct {
	match
	best float64 // BM25 score
	// What it asks about, whether or not the answer uses those words.
	user, command, why, latest bool
}

// Ask matches a question against c.
func (c *Conversation) Ask(text string) *Question {
	q := &Question{match: c.index.match(text)}
	q.best = q.peak()
	for word := range words(text) {
		switch word {
		case "user", "用户":
			q.user = true
		case "command", "commands", "命令":
			q.command = true
		case "why", "为什", "为何":
			q.why = true
		case "latest", "last", "newest", "recent", "recently", "current", "currently", "now", "still", "next", "最新", "最后", "最近", "当前", "现在":
			q.latest = true
		}
	}
	return q
}

// Rank is like the function [Rank], with other weights.
func (c *Conversation) Rank(ctx context.Context, q *Question, w Weights) ([]float64, error) {
	if len(c.traits) == 0 || q.best == 0 && !q.user {
		return nil, ErrNoMatch
	}
	system, err := c.factor(ctx, &w, kkt.Auto{})
	if err != nil {
		return nil, err
	}
	r, err := c.respond(ctx, system, q, &w)
	return r.chances, err
}

// factor prepares to solve the blocks' springs, on their foundation.
func (c *Conversation) factor(ctx context.Context, w *Weights, solver kkt.Solver) (*kkt.System, error) {
	structure := fem.New(len(c.traits))
	structure.Reserve(0, len(c.springs))
	for i := range c.traits {
		structure.Ground(i, c.ground(i, w))
	}
	stiffness := w.stiffnesses()
	for _, s := range c.springs {
		structure.Spring(s.a, s.b, s.strength*stiffness[s.family])
	}
	assembled, err := structure.Assemble()
	if err != nil {
		return nil, err
	}
	return kkt.Factor(ctx, assembled.K, nil, solver)
}

// ground returns the stiffness of the foundation under block i. A longer block takes more
// load to move.
func (c *Conversation) ground(i int, w *Weights) float64 {
	return math.Exp(w[groundLength] * c.traits[i].length)
}

func (w *Weights) stiffnesses() (k Weights) {
	for family := springWithin; family < firstFeature; family++ {
		k[family] = math.Exp(w[family])
	}
	return k
}

// Each term of a question is a load case of its own. Past mostCases they share, so that
// a long question costs no more.
const mostCases = 12

func (q *Question) cases() int { return min(len(q.terms), mostCases) }

// load returns the force of a term on a block that holds it.
func (c *Conversation) load(t term, block int, w *Weights) float64 {
	return math.Exp(w[loadScale] + w[loadRarity]*t.logRarity() + w[loadLength]*c.traits[block].length)
}

// logRarity is 0 for a term that about one block in fifty holds.
func (t term) logRarity() float64 { return math.Log(t.rarity / 4) }

// saturated returns how far a displacement covers its term, from 0 to 1. With that limit, a
// place near all the terms of a question beats one that repeats a single term.
func saturated(u float64) float64 { return u / (1 + u) }

// A response holds the solution of each load case, and the chance of each block.
type response struct {
	cases   []*kkt.Solution
	chances []float64
}

// respond loads the structure with a question, solves it, and scores the blocks.
func (c *Conversation) respond(ctx context.Context, system *kkt.System, q *Question, w *Weights) (response, error) {
	loads := make([][]float64, q.cases())
	for k := range loads {
		loads[k] = make([]float64, len(c.traits))
	}
	for k, t := range q.terms {
		for _, p := range t.holders {
			loads[k%mostCases][p.passage] += c.load(t, p.passage, w)
		}
	}
	cases, err := solveEach(ctx, system, loads)
	if err != nil {
		return response{}, err
	}
	scores := make([]float64, len(c.traits))
	var features Weights
	for i := range scores {
		c.describe(&features, i, q)
		scores[i] = floats.Dot(w[firstFeature:], features[firstFeature:])
	}
	for _, solution := range cases {
		for i, u := range solution.U {
			scores[i] += w[coverageGain] * saturated(u)
		}
	}
	softmax(scores)
	return response{cases, scores}, nil
}

// solveEach solves for each of the loads. SolveMany would spend one more solve on choosing
// a method, which so few do not repay.
func solveEach(ctx context.Context, system *kkt.System, loads [][]float64) ([]*kkt.Solution, error) {
	solutions, failures := make([]*kkt.Solution, len(loads)), make([]error, len(loads))
	parallel.Each(len(loads), func(k int) { solutions[k], failures[k] = system.Solve(ctx, loads[k], nil) })
	return solutions, cmp.Or(failures...)
}

// describe sets the features of block i.
func (c *Conversation) describe(x *Weights, i int, q *Question) {
	t := &c.traits[i]
	x[byUser] = indicator(t.speaker == User)
	x[byReply] = indicator(t.speaker == Reply)
	x[byCommentary] = indicator(t.speaker == Commentary)
	x[byHost] = indicator(t.speaker == Host)
	x[ofAge], x[ofTurns], x[ofLength], x[ofEdge], x[ofCopies] = t.age, t.turns, t.length, t.edge, t.copies
	x[ofMatch], x[ofBM25] = 0, 0
	if q.bm25[i] > 0 {
		const faint = 0.02 // of the best score, squared
		relative := q.bm25[i] / q.best
		x[ofMatch], x[ofBM25] = 1, math.Log1p(relative*relative/faint)
	}
	x[ofShare] = q.share[i] * q.share[i] * q.share[i]
	x[userAsked] = indicator(q.user) * x[byUser]
	x[callAsked] = indicator(q.command && t.speaker == Call)
	x[whyAsked] = indicator(q.why) * (x[byReply] + x[byCommentary])
	x[ageIfAsked] = indicator(q.latest) * t.age
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// softmax turns scores into chances, in place.
func softmax(scores []float64) {
	best := floats.Max(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - best)
	}
	floats.Scale(1/floats.Sum(scores), scores)
}
