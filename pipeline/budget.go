package pipeline

import (
	"cmp"
	"fmt"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// A job is one compaction of a span: its settings, and the budgets that follow.
type job struct {
	*Span
	cfg   Config
	count tokens.Counter
	// frame is the checkpoint without entries; its Budget is the total.
	frame checkpoint.Document
	// index is the budget of everything but the verbatim block, and verbatim the
	// block's. least is the size of the frame with the next step alone.
	index, verbatim, least float64
	// allowance is the share of their budgets that the block and the supports get.
	allowance float64
}

// newJob divides the budget, or refuses if not even the next step fits.
func (s *Span) newJob(cfg Config) (*job, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	count, err := tokens.ByName(cfg.Tokenizer)
	if err != nil {
		return nil, err
	}
	j := &job{Span: s, cfg: cfg, count: count, allowance: 1}
	asked := cmp.Or(cfg.Budget, cfg.CheckpointMaxTokens+cfg.VerbatimTokens)
	if cfg.Limit > 0 {
		asked = min(asked, cfg.Limit)
	}
	// A checkpoint takes at most three quarters of its source. A short source, of
	// which the frame alone is a large part, only has to shrink.
	const share, shortSource = 0.75, 800
	source := int(s.source.Size(count, max(float64(asked)/share, 2*shortSource)+1))
	total := min(asked, max(int(share*float64(source)), min(source-1, shortSource)))

	j.frame = checkpoint.Document{Last: s.source.Last(), Digest: s.digest, Budget: max(total, 1)}
	if cfg.Tokenizer != j.frame.TokenizerName() {
		j.frame.Tokenizer = cfg.Tokenizer
	}
	const worthAHint = 400 // tokens
	if cfg.RecallTool && total >= worthAHint {
		j.frame.Recall = cfg.recallHint()
	}
	j.index = float64(min(total, cfg.CheckpointMaxTokens))
	if cfg.Budget == 0 || cfg.VerbatimTokens > 0 {
		j.verbatim = float64(total) - j.index
	}

	_, j.least = j.render(new(verbatimBlock).appendPieces(nil, &s.set.Atoms[s.pinned[0]], true), nil)
	switch need := fmt.Sprintf("the frame and the next step take %.0f tokens", j.least); {
	case j.least >= float64(source):
		return nil, &Refusal{CannotShrink, fmt.Sprintf("%s, and the conversation has only %d", need, source)}
	case j.least > float64(total):
		return nil, &Refusal{BudgetTooSmall, fmt.Sprintf("%s, and the budget is %d", need, total)}
	}
	j.index = max(j.index, j.least)
	j.verbatim = min(j.verbatim, float64(total)-j.index)
	return j, nil
}

// render returns the checkpoint that shows pieces and names, and its size as a file.
func (j *job) render(pieces []checkpoint.Piece, names []int) (string, float64) {
	doc := j.frame
	doc.Entries = checkpoint.Compose(j.set, pieces, names)
	text := doc.String()
	return text, float64(j.count.Whole(text + "\n"))
}

// atomCosts returns the fixed cost of each atom. What atoms share, the head of an
// entry and their context, is amortised; fitting the text settles the difference.
func (j *job) atomCosts() []float64 {
	costs, _ := j.costs.get(j.cfg.Tokenizer, func() ([]float64, error) {
		const shared, separator = 0.5, 0.25
		sharers := map[int]int{}
		for i := range j.set.Atoms {
			for _, span := range j.set.Atoms[i].Spans {
				sharers[span.Passage]++
			}
		}
		costs := make([]float64, len(j.set.Atoms))
		for i := range j.set.Atoms {
			a := &j.set.Atoms[i]
			if a.IsName() {
				costs[i] = j.count(j.set.Show(a)) + separator
			}
			for _, span := range a.Spans {
				head := checkpoint.HeadCost(&j.set.Passages[span.Passage], j.count)
				if sharers[span.Passage] > 1 {
					head *= shared
				}
				costs[i] += head + checkpoint.TextCost(j.set, span, j.count)
			}
			for _, span := range a.Context {
				costs[i] += shared * shared * checkpoint.TextCost(j.set, span, j.count)
			}
		}
		return costs, nil
	})
	return costs
}

// admitSupports returns the pinned atoms that fit the supports' share of the budget,
// the next step first. Those that the verbatim block shows are free.
func (j *job) admitSupports(costs []float64, block *verbatimBlock) []int {
	// Costs are amortised, so the supports must leave room for what they leave out.
	const safety = 0.6
	room := j.allowance * min(j.weights.SupportShare*j.index, safety*(j.index-j.least))
	supports := j.pinned[:1:1]
	for _, i := range j.pinned[1:] {
		cost := costs[i]
		if j.set.Atoms[i].Pin == atoms.PinLongRule { // less sure to matter
			room = min(room, j.weights.SupportShare*j.index/3)
		}
		if block.shows(&j.set.Atoms[i]) {
			cost = 0
		}
		if cost <= room {
			supports, room = append(supports, i), room-cost
		}
	}
	return supports
}
