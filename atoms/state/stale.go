package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// markStale marks the steps whose text a later step has overtaken: a read of a file that
// was changed since, and an edit whose new text was replaced or whose file was rewritten.
func (r *record) markStale() {
	const mostKept = 32 // replaced texts of one file
	changed := map[string]bool{}
	replaced := map[string][]string{} // "" stands for the whole file
	for i := range slices.Backward(r.Steps) {
		step := &r.Steps[i]
		for _, path := range step.Paths {
			if !step.Stale {
				step.Stale = step.Action == Read && changed[path] || step.Action == Edit && r.wasReplaced(step, replaced[path])
				step.replaced = replaced[path]
			}
			if step.Action == Read || step.Action == Edit && r.Facts(i).Outcome != Applied {
				continue
			}
			olds := values(r.calls[i].Args, oldTextKeys)
			if len(olds) == 0 || len(replaced[path]) >= mostKept {
				olds = []string{""}
			}
			changed[path], replaced[path] = true, append(replaced[path], olds[:min(len(olds), mostKept)]...)
		}
	}
}

// wasReplaced reports whether one of the texts that later edits replaced overlaps what a step wrote.
func (r *record) wasReplaced(step *Step, olds []string) bool {
	return slices.Contains(olds, "") || slices.ContainsFunc(step.Parts[min(1, len(step.Parts)):], func(part text.Range) bool {
		return overlapsAny(part.Of(r.Passages[step.Call].Text), olds)
	})
}

// StillHolds reports whether a piece of what an edit wrote has been left alone by later edits.
func (step *Step) StillHolds(piece string) bool {
	return !step.Stale || !overlapsAny(piece, step.replaced)
}

func overlapsAny(written string, olds []string) bool {
	return slices.ContainsFunc(olds, func(old string) bool {
		old = strings.TrimSpace(old)
		return old == "" || written != "" && (strings.Contains(old, text.FirstLine(written)) || strings.Contains(written, old))
	})
}
