package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// linesOf returns an atom for each line at the two ends of a span.
func linesOf(s *state.State, span state.Span, kind Kind, section layout.Section, head, tail int) []Atom {
	source := s.Passages[span.Passage].Text
	atoms := appendBlocks(nil, span.Passage, text.LinesAtEnds(source, span.Range, head, tail), kind, section)
	for i := range atoms {
		own := atoms[i].Spans[0]
		isInsideLine := i > 0 && !strings.Contains(source[atoms[i-1].Spans[0].End:own.Start], "\n")
		isData := own.Len() > longCall && text.LooksPasted(s.Text(own)) || isInsideLine && strings.Contains(s.Text(own), `\n`)
		atoms[i].Dependent = atoms[i].Dependent || isData || !saysSomething(s.Text(own))
	}
	return numbered(atoms)
}

// saysSomething reports whether a line has enough to be understood apart from its neighbours.
func saysSomething(line string) bool {
	const fewestWords, longWord = 3, 16 // bytes
	words := 0
	for word := range text.Words(line) {
		if words++; words == fewestWords || len(word) >= longWord {
			return !strings.HasPrefix(line, "<!--")
		}
	}
	return false
}

// outputLines returns the lines at the ends of a step's output, marked by what they tell.
func outputLines(s *state.State, index int, kind Kind, head, tail int) []Atom {
	step := &s.Steps[index]
	if step.Result == state.None {
		return nil
	}
	output := state.Span{Passage: step.Result, Range: step.Output}
	lines := linesOf(s, output, kind, layout.Timeline(s, s.Passages[step.Call].Seq), head, tail)
	for i := 0; i < len(lines) && kind == Output; i++ {
		severity := state.SeverityOf(s.Text(lines[i].Spans[0]))
		lines[i].Features.flag(isFailure, severity == state.Fatal)
		lines[i].Features.flag(isVerdict, severity == state.Tally)
		lines[i].Features.flag(isTrouble, severity == state.Trouble)
	}
	return lines
}

// verdictOf returns the lines that say how a check went: the first failure with its
// detail and the last, or else the largest tally, or else the last line.
func verdictOf(s *state.State, index int, failing bool) []state.Span {
	const reach, short = 16 << 10, 160 // bytes
	lines := outputLines(s, index, Output, reach, reach)
	var picked []int
	last := func(which feature) int {
		for i := range slices.Backward(lines) {
			if lines[i].Features.has(which) {
				return i
			}
		}
		return state.None
	}
	switch first := slices.IndexFunc(lines, func(a Atom) bool { return a.Features.has(isFailure) }); {
	case len(lines) == 0:
	case s.Steps[index].Output.Len() <= short:
		for i := range lines {
			picked = append(picked, i)
		}
	case failing && first != state.None:
		picked = []int{first, min(first+1, len(lines)-1), last(isFailure)}
	case failing && last(isTrouble) != state.None:
		picked = []int{last(isTrouble), len(lines) - 1}
	case !failing && s.Facts(index).Outcome == state.Exited && countTallies(s, lines) > 2: // each is of a part, and the status says it all
	case !failing && last(isVerdict) != state.None:
		picked = []int{largestTally(s, lines)}
		if next := picked[0] + 1; next < len(lines) && lines[next].Features.has(isVerdict) && lines[next].Spans[0].Len() < short/4 {
			picked = append(picked, next) // as in "15 pass", "0 fail"
		}
	default:
		picked = []int{len(lines) - 1}
	}
	var spans []state.Span
	for _, i := range picked {
		spans = append(append(spans, lines[i].Needs...), lines[i].Spans[0])
	}
	return spans
}

// countTallies counts the lines that report some passes.
func countTallies(s *state.State, lines []Atom) (n int) {
	for i := range lines {
		if lines[i].Features.has(isVerdict) && state.Passes(s.Text(lines[i].Spans[0])) > 0 {
			n++
		}
	}
	return n
}

// largestTally returns the line that counts the most passes, and the last of equals. A runner
// may print one for each package, and end on an empty one.
func largestTally(s *state.State, lines []Atom) int {
	best, most := state.None, 0
	for i := range lines {
		if passes := state.Passes(s.Text(lines[i].Spans[0])); lines[i].Features.has(isVerdict) && passes >= most {
			best, most = i, passes
		}
	}
	return best
}
