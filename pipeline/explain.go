package pipeline

import (
	"context"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
)

// An Explanation says why each candidate was kept or dropped.
type Explanation struct {
	// CutOff is the least score that the open tier accepted on merit.
	CutOff float64 `json:"cutOff"`
	// Items leaves out what the verbatim block shows, unless it is a support.
	Items []ExplainedItem `json:"items"`
}

// An ExplainedItem is one candidate.
type ExplainedItem struct {
	// Seq is the cited message.
	Seq     int    `json:"seq"`
	Speaker string `json:"speaker"`
	Section string `json:"section"`
	// TierName names the item's own tier.
	TierName string `json:"tierName"`
	// Text is free of credentials.
	Text string `json:"text"`
	// Load and Displacement are those of the item's node; a bare name has its term's.
	Load         float64 `json:"load"`
	Displacement float64 `json:"displacement"`
	// Cost is in tokens, with its share of what entries have in common.
	Cost    float64 `json:"cost"`
	Support bool    `json:"support"`
	condense.Decision
}

// Explain returns the selection behind the checkpoint that [Span.Compact] makes under cfg.
func (s *Span) Explain(ctx context.Context, cfg Config) (*Explanation, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	p, d, err := j.choose(ctx)
	if err != nil {
		return nil, err
	}
	explanation := &Explanation{CutOff: d.CutOff, Items: make([]ExplainedItem, len(p.atomOf))}
	for k, i := range p.atomOf {
		a, item := &s.set.Atoms[i], p.items[k]
		node, speaker := item.Node, atoms.Names
		if a.IsName() {
			node = item.Terms[0]
		} else {
			speaker = s.set.Passages[a.Spans[0].Passage].Speaker
		}
		explanation.Items[k] = ExplainedItem{
			Seq: s.set.Seq(a), Speaker: speaker.String(), Section: a.Section.String(), TierName: a.Tier.String(), Text: s.set.Show(a),
			Load: p.System.Load[node], Displacement: p.U[node], Cost: item.Cost,
			Support: d.Decisions[k].Reason == condense.Support, Decision: d.Decisions[k],
		}
	}
	return explanation, nil
}
