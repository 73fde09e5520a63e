package pipeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// leanBudget returns the largest checkpoint after which six turns pass before the next
// compaction, five that fit and one that does not, or as many as can. It is 0 if the caller
// has set a budget, or if the turns so far do not tell how long the next will be.
//
// What a checkpoint drops is gone for good, and a run of long turns may soon be over. So
// it is never less than half of the checkpoint before.
func (f *fitting) leanBudget(s split) int {
	const mostTurns, margin = 5, 1.02
	const smallest = 420 // tokens; with fewer, a checkpoint no longer says how to recall
	pace, earlier := f.pace(s)
	if f.cfg.Budget > 0 || pace == 0 {
		return 0
	}
	room := f.limit - s.fixed
	least, free := max(room/30, smallest), room-s.tail
	turns := min(mostTurns, math.Floor(float64(free-least)/pace))
	if turns < 1 {
		return 0
	}
	return max(free-int(margin*turns*pace), least, earlier/2)
}

// pace returns the tokens by which the history grows in a turn, or else in a step with tools,
// if that is steady, and otherwise 0. It also returns the size of the checkpoint before.
func (f *fitting) pace(s split) (pace float64, earlier int) {
	var turns, steps []float64 // the text before each
	text := 0.0
	for _, m := range f.t.Current() {
		switch {
		case m.Kind == transcript.System:
			continue
		case m.Kind == transcript.Summary:
			earlier += f.count.Whole(m.Text)
			continue
		case m.Kind == transcript.Request:
			turns = append(turns, text)
		case len(m.Calls) > 0:
			steps = append(steps, text)
		}
		text += textTokens(&m, f.count)
	}
	withFraming := float64(f.size-s.fixed-earlier) / max(text, 1)
	return withFraming * cmp.Or(steadyGap(turns), steadyGap(steps)), earlier
}

// steadyGap returns the mean gap between rising marks if there are a few and all are near it, or else 0.
func steadyGap(marks []float64) float64 {
	const fewest, spread = 3, 1.5
	gaps := len(marks) - 1
	if gaps < fewest {
		return 0
	}
	mean := (marks[gaps] - marks[0]) / float64(gaps)
	for i := range gaps {
		if gap := marks[i+1] - marks[i]; gap > spread*mean || gap < mean/spread {
			return 0
		}
	}
	return mean
}

// keepsWhatBinds reports whether a smaller checkpoint quotes all that binds the agent in a larger one.
func keepsWhatBinds(smaller, larger string) bool {
	kept, _, errSmaller := checkpoint.Parse(smaller)
	wanted, _, errLarger := checkpoint.Parse(larger)
	if errSmaller != nil || errLarger != nil {
		return false
	}
	return !slices.ContainsFunc(wanted.Entries, func(e checkpoint.Entry) bool {
		return binds(&e) && !slices.ContainsFunc(kept.Entries, func(k checkpoint.Entry) bool { return k.Seq == e.Seq && k.Text == e.Text })
	})
}

// binds reports whether an entry holds a request at hand, a rule, an open job or an action that must not be repeated.
func binds(e *checkpoint.Entry) bool {
	switch e.Section {
	case layout.Rules, layout.PendingJobs:
		return true
	default:
		return e.IsAction() || e.Speaker == state.User && e.Pinned && !e.Section.IsOver()
	}
}
