package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// An Explanation says why each candidate was kept or dropped.
type Explanation struct {
	// CutOff is the least score that the open tier accepted on merit.
	CutOff float64         `json:"cutOff"`
	Items  []ExplainedItem `json:"items"`
	// Warnings and StepsDown are those that the audit has before anything is selected.
	Warnings  []string   `json:"warnings,omitempty"`
	StepsDown []StepDown `json:"stepsDown,omitempty"`
}

// An ExplainedItem is one candidate.
type ExplainedItem struct {
	// Atom is its index in [Span.Candidates], or -1 for a bare name.
	Atom int `json:"-"`
	// Seq is the cited message.
	Seq     int    `json:"seq"`
	Speaker string `json:"speaker"`
	Section string `json:"section"`
	// TierName names the item's own tier; or it is "verbatim" or "names".
	TierName string `json:"tierName"`
	// Text is free of credentials.
	Text string `json:"text"`
	// Load and Displacement are those of the item's node.
	Load         float64 `json:"load"`
	Displacement float64 `json:"displacement"`
	// Cost is in tokens, with its share of what it has in common with others. In the index it includes
	// what a further entry, or a spare atom, costs the reader.
	Cost    float64 `json:"cost"`
	Support bool    `json:"support"`
	condense.Decision
}

// A decision is the fate of one item of a round.
type decision struct {
	condense.Decision
	round *round
	item  int
}

// decisions yields the fate of each candidate, with the picks numbered across the rounds.
// What is reserved is told once: as a support of the index, if there is one.
func (c *choice) decisions(yield func(decision) bool) {
	picks, whole := 0, c.verbatim.kept()
	for _, r := range c.rounds() {
		if r == c.supports && c.index != nil {
			continue
		}
		for item, d := range r.Decisions {
			if r == c.index && d.Reason == condense.Support && slices.Contains(whole, r.offered[item]) {
				continue
			}
			if d.Kept() {
				d.Order += picks
			}
			if !yield(decision{d, r, item}) {
				return
			}
		}
		picks += len(r.Kept)
	}
}

// Explain returns the selection behind the checkpoint that [Span.Compact] makes under cfg.
func (s *Span) Explain(ctx context.Context, cfg Config) (*Explanation, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	c, err := j.choose(ctx)
	if err != nil {
		return nil, err
	}
	explanation := &Explanation{CutOff: c.index.CutOff, Warnings: slices.Clone(s.audit.Warnings), StepsDown: slices.Clone(s.audit.StepsDown)}
	for d := range c.decisions {
		r, node := d.round, d.round.Items[d.item].Node
		item := ExplainedItem{
			Atom: -1, TierName: r.name, Load: r.response.System.Load[node], Displacement: r.response.U[node],
			Cost: r.Items[d.item].Cost, Support: d.Reason == condense.Support, Decision: d.Decision,
		}
		if r == c.names {
			name := &s.set.Names()[r.offered[d.item]]
			item.Seq, item.Speaker, item.Section, item.Text = s.set.Passages[name.Passage].Seq, r.name, checkpoint.Title(layout.Names), name.Text
		} else {
			s.describe(&item, r.offered[d.item], r == c.index)
		}
		explanation.Items = append(explanation.Items, item)
	}
	return explanation, nil
}

func (s *Span) describe(item *ExplainedItem, atom int, hasTier bool) {
	a := &s.set.Atoms[atom]
	item.Atom, item.Seq, item.Section = atom, s.set.Seq(atom), checkpoint.Title(a.Section)
	item.Speaker = checkpoint.Label(s.set.Passages[s.set.PassageOf(atom)].Speaker)
	if hasTier {
		item.TierName = a.Tier.String()
	}
	spans := a.Spans
	if len(spans) == 0 {
		spans = a.Needs
	}
	var quotes []string
	for _, span := range spans {
		quotes = append(quotes, s.writer.Quote(span.Passage, []text.Range{span.Range}))
	}
	item.Text = strings.Join(quotes, "\n")
}
