package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// actions finds the calls that changed something outside the files, such as a payment, a
// message or a pull request. Each is a support with its arguments and its receipt or
// failure, so that a successor does not do it twice. Money comes first. A tool that is used all
// the time gives way to the others, and so does one that answers at length, as a reading would.
func actions(s *state.State) []Atom {
	const often, longReceipt = 12, 400 // calls of one tool, bytes
	var costly, usual, frequent []Atom
	uses, chores := map[string]int{}, map[string]bool{}
	for i := len(s.Steps) - 1; i >= 0 && len(costly)+len(usual)+len(frequent) < mostBlocks; i-- {
		step := &s.Steps[i]
		if !step.Lasting {
			continue
		}
		a := callAtom(s, i, layout.Actions, usualCall/2).pinned(PinAction)
		a.Needs = receiptOf(s, i)
		if isHousekeeping(s, step) {
			if !s.IsLive(s.Passages[step.Call].Seq) {
				a.Pin = PinIfRoom
			}
			if chore := choreOf(step); chore != "" && chores[chore] {
				a.Pin, a.Spare = Unpinned, true
			} else if !s.Facts(i).IsFailure() {
				chores[chore] = true
			}
		}
		tool := s.Passages[step.Call].Tag
		switch uses[tool]++; {
		case uses[tool] > often, step.Action == state.Act && step.Output.Len() > longReceipt && !state.SurelyChanges(tool):
			frequent = append(frequent, a)
		case state.MovesMoney(tool):
			costly = append(costly, a)
		default:
			usual = append(usual, a)
		}
	}
	return slices.Concat(costly, usual, frequent)
}

// isHousekeeping reports whether an action only sends commits to their repository or tends their pull
// request, which shows what was done, or concerns the agent's own team. Once its turn is over, a
// successor is unlikely to do it again, and would be told so if it did.
func isHousekeeping(s *state.State, step *state.Step) bool {
	if step.Action != state.Run {
		return slices.Contains([]string{"SendMessage", "TeamCreate", "TeamDelete"}, s.Passages[step.Call].Tag)
	}
	// An earlier checkpoint may have cut a command before what makes it an action.
	isOfRepository := slices.ContainsFunc([]string{"git", "jj", "gh", "glab"}, func(tool string) bool { return step.Script.Runs(tool) })
	return isOfRepository && !slices.ContainsFunc(step.Script.Commands, func(c shell.Command) bool {
		isOfPullRequest := (c.Is("gh", "pr") || c.Is("glab", "mr")) && !c.Is("gh", "pr", "comment") && !c.Is("gh", "pr", "review") && !c.Is("glab", "mr", "note")
		return state.Publishes(c) && c.Program() != "jj" && !isOfPullRequest
	})
}

// choreOf names the pull request that a step rewrites, or returns "". The latest rewrite stands for those before.
func choreOf(step *state.Step) string {
	for _, c := range step.Script.Commands {
		if operands := c.Operands(); c.Is("gh", "pr", "edit") && len(operands) > 2 && c.Has("--body", "--body-file") {
			return operands[2]
		}
	}
	return ""
}

// receiptOf returns what a result says of an action: its start, and a link or an id that
// lies further in. Of a long output that opens with progress it is the verdict.
func receiptOf(s *state.State, index int) []state.Span {
	const head, reach, longestField = 160, 16 << 10, 120 // bytes
	step := &s.Steps[index]
	if step.Result == state.None || step.Output.Len() == 0 {
		return nil
	}
	output := state.Span{Passage: step.Result, Range: step.Output}
	source := s.Passages[step.Result].Text
	spans := []state.Span{s.Clip(output, head)}
	for _, opening := range []string{"https://", `"id"`, `"number"`, `_id"`, `"status"`} {
		at := strings.Index(text.Head(s.Text(output), reach), opening)
		if at < 0 {
			continue
		}
		field := state.Span{Passage: step.Result, Range: text.Range{Start: output.Start + at, End: output.End}}
		for text.InsideWord(source, field.Start) {
			field.Start--
		}
		if end := strings.IndexAny(s.Text(field), ",}\n"); end >= 0 {
			field.End = field.Start + end
		}
		field = s.Clip(field, longestField)
		if step.Action == state.Run && opening == "https://" && output.Len() > head {
			return []state.Span{lineAround(s, field)}
		}
		if !spans[0].Contains(field.Range) && step.Action != state.Run {
			return append(spans, field)
		}
	}
	if step.Action == state.Run && output.Len() > head && progress.Opens(s.Text(output)) {
		return verdictOf(s, index, s.Facts(index).IsFailure() || state.ShowsFailure(s.Text(output)))
	}
	return spans
}

// lineAround returns the start of the line in which a span lies.
func lineAround(s *state.State, span state.Span) state.Span {
	span.Start = strings.LastIndexByte(s.Passages[span.Passage].Text[:span.Start], '\n') + 1
	return s.Clip(span, usualCall)
}
