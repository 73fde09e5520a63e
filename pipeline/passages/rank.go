package passages

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/fem"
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
	// What it asks about, whether or not the answer uses those words.
	user, command, why, latest bool
}

// Ask matches a question against c.
func (c *Conversation) Ask(text string) *Question {
	q := &Question{match: c.index.match(text)}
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
	if len(c.traits) == 0 || q.peak() == 0 && !q.user {
		return nil, ErrNoMatch
	}
	system, err := c.factor(ctx, &w, kkt.Auto{})
	if err != nil {
		return nil, err
	}
	r, err := c.respond(ctx, system, q, &w)
	return r.chances, err
}

// factor prepares to solve the blocks' springs, on a foundation of stiffness 1.
func (c *Conversation) factor(ctx context.Context, w *Weights, solver kkt.Solver) (*kkt.System, error) {
	structure := fem.New(len(c.traits))
	structure.Reserve(0, len(c.springs))
	for i := range c.traits {
		structure.Ground(i, 1)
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

func (w *Weights) stiffnesses() (k Weights) {
	for family := springWithin; family < firstFeature; family++ {
		k[family] = math.Exp(w[family])
	}
	return k
}

// A response holds the steps from a question to its chances, by block.
type response struct {
	loads, u []float64
	levels   []float64 // u over its peak, plus the floor
	chances  []float64
}

// respond loads the structure with a question, solves it, and scores the blocks.
func (c *Conversation) respond(ctx context.Context, system *kkt.System, q *Question, w *Weights) (response, error) {
	n := len(c.traits)
	r := response{loads: make([]float64, n), levels: make([]float64, n), chances: make([]float64, n)}
	best := q.peak()
	for i, score := range q.bm25 {
		if score > 0 {
			r.loads[i] = math.Pow(score/best, w[loadPower])
		}
	}
	solution, err := system.Solve(ctx, r.loads, nil)
	if err != nil {
		return response{}, err
	}
	r.u = solution.U
	peak, floor := max(floats.Max(r.u), math.SmallestNonzeroFloat64), math.Exp(w[responseFloor])
	var features Weights
	for i, u := range r.u {
		r.levels[i] = max(u, 0)/peak + floor
		c.describe(&features, i, q)
		r.chances[i] = w[responseGain]*math.Log(r.levels[i]) + floats.Dot(w[firstFeature:], features[firstFeature:])
	}
	softmax(r.chances)
	return r, nil
}

// describe sets the features of block i.
func (c *Conversation) describe(x *Weights, i int, q *Question) {
	t := &c.traits[i]
	x[byUser] = indicator(t.speaker == User)
	x[byReply] = indicator(t.speaker == Reply)
	x[byCommentary] = indicator(t.speaker == Commentary)
	x[byHost] = indicator(t.speaker == Host)
	x[ofAge], x[ofLength], x[ofSize], x[ofEdge], x[ofCopies] = t.age, t.length, t.size, t.edge, t.copies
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
