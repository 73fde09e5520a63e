package experiments

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/experiments/stats"
)

// Tolerance is the loss of retention, on any measure, that counts as none.
const Tolerance = 0.01

// sameSize is the ratio within which sizes count as equal: settings that fill one budget
// differ by a few tokens.
const sameSize = 1.02

// Target is what a recommendation aims at. With no number set, it asks for the smallest
// checkpoints that lose at most [Tolerance], on any measure, to the setting that retains most.
type Target struct {
	// Measure names what is to be retained: "identifiers", "requests", "probes" or one of
	// [Sweep.Measures]. Empty means probes if there are labels, and otherwise identifiers.
	Measure string
	// Retention, if positive, asks for the smallest checkpoints that reach it.
	Retention float64
	// Tokens, if positive, asks for the most retention within that mean size.
	Tokens int
	// Compression, if positive, asks for the most retention within that mean share of the
	// conversation's size.
	Compression float64
}

// Validate reports a target that is out of range or asks for two things.
func (t Target) Validate() error {
	switch {
	case !(0 <= t.Retention && t.Retention <= 1):
		return fmt.Errorf("the target retention %v is not between 0 and 1", t.Retention)
	case !(0 <= t.Compression && t.Compression <= 1):
		return fmt.Errorf("the target compression %v is not between 0 and 1; a tenth of the size is 0.1", t.Compression)
	case t.Tokens < 0:
		return fmt.Errorf("the target size %d is negative", t.Tokens)
	case t.Retention > 0 && t.limit() > 0, t.Tokens > 0 && t.Compression > 0:
		return errors.New("give only one of a target retention, size and compression")
	}
	return nil
}

func (t Target) String() string {
	name := cmp.Or(t.Measure, "retention")
	switch {
	case t.Retention > 0:
		return fmt.Sprintf("the smallest checkpoints that reach %v in %s", t.Retention, name)
	case t.Tokens > 0:
		return fmt.Sprintf("the best in %s within %d tokens on average", name, t.Tokens)
	case t.Compression > 0:
		return fmt.Sprintf("the best in %s within a compression of %v on average", name, t.Compression)
	}
	return fmt.Sprintf("the smallest checkpoints within %v of the best in %s", Tolerance, name)
}

// limit returns the greatest size that t allows, in its own measure, or 0 for none.
func (t Target) limit() float64 { return max(float64(t.Tokens), t.Compression) }

// A goal is a target with its measures worked out.
type goal struct {
	Target
	size, quality Measure
	qualities     []Measure
}

func (r *Result) goal(t Target) (goal, error) {
	if err := t.Validate(); err != nil {
		return goal{}, err
	}
	quality, err := r.quality(t.Measure)
	t.Measure = r.Names[quality]
	g := goal{t, Tokens, quality, r.Qualities()}
	if t.Compression > 0 {
		g.size = Compression
	}
	return g, err
}

// option is a setting with its means over some of the transcripts.
type option struct {
	row   *Row
	means ByMeasure[float64]
}

// options returns the rows that gave a checkpoint on the included transcripts.
func options(rows []*Row, included func(transcript int) bool) []option {
	var list []option
	for _, row := range rows {
		o := option{row: row}
		for _, sample := range row.Samples {
			var part stats.Sample
			for t, tally := range sample {
				if included(t) {
					part = append(part, tally)
				}
			}
			o.means = append(o.means, part.Mean())
		}
		if !math.IsNaN(o.means[Tokens]) {
			list = append(list, o)
		}
	}
	return list
}

func everyTranscript(int) bool { return true }

// losesTo reports whether o is worse than best by more than the tolerance on any of the measures.
func (o option) losesTo(best option, measures ...Measure) bool {
	return slices.ContainsFunc(measures, func(m Measure) bool { return best.means[m]-o.means[m] > Tolerance+1e-9 })
}

// front returns, by rising size, the options that no other beats on both size and quality.
// One that saves next to nothing by giving up another measure yields its place.
func (g goal) front(all []option) []option {
	place := func(o option) (cost, value float64) { return o.means[g.size], o.means[g.quality] }
	front := stats.Front(all, place)
	for i := range front {
		limit := sameSize * front[i].means[g.size]
		if front[i].means[g.size] <= g.limit() {
			limit = min(limit, g.limit())
		}
		for _, o := range all {
			isAsGood := o.means[g.size] <= limit && o.means[g.quality] >= front[i].means[g.quality] && !o.losesTo(front[i], g.qualities...)
			if isAsGood && front[i].losesTo(o, g.qualities...) {
				front[i] = o
			}
		}
	}
	return stats.Front(front, place)
}

// choose returns the row on a front that suits g best, or nil if the front is empty.
func (g goal) choose(front []option) (row *Row, met bool) {
	if len(front) == 0 {
		return nil, false
	}
	best := front[len(front)-1]
	if g.limit() > 0 {
		over := slices.IndexFunc(front, func(o option) bool { return o.means[g.size] > g.limit() })
		if over < 0 {
			return best.row, true
		}
		return front[max(over-1, 0)].row, over > 0
	}
	first := slices.IndexFunc(front, func(o option) bool {
		if g.Retention > 0 {
			return o.means[g.quality] >= g.Retention
		}
		return !o.losesTo(best, g.qualities...)
	})
	if first < 0 {
		return best.row, false
	}
	return front[first].row, true
}
