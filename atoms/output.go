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

// progress opens a line that only says what a program is about to do.
var progress = text.NewVocabulary("compiling checking downloading downloaded pulling fetching resolving building updating blocking waiting")

// printedLines returns the lines at the ends of what a step printed. None is shown without the verdict
// that the output closes with, and no trouble that a run got over without its last line.
func printedLines(s *state.State, index, reach int) []Atom {
	const closing = 4 // lines
	lines := outputLines(s, index, Output, reach, reach)
	if s.Steps[index].Action != state.Run {
		return lines
	}
	out := printout{s, lines}
	verdict := out.last(len(lines)-closing, func(i int) bool { return out.has(isVerdict)(i) || out.countsFailures(i) })
	for i := range lines {
		line, end := &lines[i], verdict
		if end == state.None && line.Features.has(isTrouble) && !s.Facts(index).IsFailure() {
			end = out.last(len(lines)-closing, out.isText)
		}
		if i < end {
			line.Needs = append(slices.Clip(line.Needs), lines[end].Spans[0])
		}
		line.Dependent = line.Dependent && i != verdict || i < len(lines)-1 && progress.Opens(out.text(i)) && !out.tells(i)
	}
	return lines
}
