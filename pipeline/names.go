package pipeline

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// namesBudget returns the tokens that the list of bare names may take of a text of some
// size, its heading included. Readers find little use in a long one.
func (j *job) namesBudget(size float64) float64 {
	const share, most, least = 0.05, 100, 40
	budget := j.cfg.TermWeight * min(share*size, most)
	if j.cfg.Structure == Reference || j.focused || budget < least {
		return 0
	}
	return min(budget, size/2)
}

// listNames adds the names that a successor is most likely to use, and that no quote has.
func (j *job) listNames(ctx context.Context, c *choice) (*choice, error) {
	const heading = 17                             // tokens
	leastChance := 0.04 / max(1, j.cfg.TermWeight) // or more room would stay empty
	target := j.target(c)
	budget := min(j.namesBudget(c.size+j.namesBudget(target)), target-c.size)
	if budget <= heading {
		return c, nil
	}
	quoted := map[string]bool{}
	for _, name := range text.Names(c.text) {
		quoted[text.ShortPath(name)] = true
	}
	var offered []int
	var worth, costs []float64
	for i, load := range j.weights.NameLoads(j.set.Names()) {
		if name := &j.set.Names()[i]; load >= leastChance && !quoted[name.Text] && j.writer.Shows(name.Passage, name.Text) {
			offered, worth, costs = append(offered, i), append(worth, load), append(costs, j.count(" "+name.Text))
		}
	}
	for budget -= heading; budget > 0; budget -= heading / 4 {
		listed := *c
		var err error
		listed.names, err = byWorth(ctx, "names", offered, worth, costs, condense.Options{Budget: budget})
		if err != nil || listed.names == nil {
			return c, err
		}
		listed.doc.Names = j.nameList(listed.names.kept())
		listed.draft = j.measure(listed.doc)
		if listed.size <= target {
			return &listed, nil
		}
	}
	return c, nil
}

func (j *job) nameList(kept []int) checkpoint.NameList {
	list := checkpoint.NameList{From: j.frame.Last}
	for _, i := range kept {
		name := &j.set.Names()[i]
		seq := j.set.Passages[name.Passage].Seq
		list.From, list.To, list.Names = min(list.From, seq), max(list.To, seq), append(list.Names, name.Text)
	}
	slices.Sort(list.Names)
	return list
}
