package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// verdictOf returns the lines that say how a check or a command went.
func verdictOf(s *state.State, index int, failing bool) []state.Span {
	const reach, short = 16 << 10, 160 // bytes
	out := printout{s, outputLines(s, index, Output, reach, reach)}
	var picked []int
	switch {
	case s.Steps[index].Output.Len() <= short:
		for i := range out.lines {
			picked = append(picked, i)
		}
	case failing:
		picked = out.failure()
	default:
		picked = out.success(s.Facts(index).Outcome == state.Exited)
	}
	var spans []state.Span
	for _, i := range picked {
		if i != state.None {
			spans = append(append(spans, out.lines[i].Needs...), out.lines[i].Spans[0])
		}
	}
	return spans
}

// A printout is the lines of an output. Its methods take and return their indexes, or None.
type printout struct {
	s     *state.State
	lines []Atom
}

func (p printout) text(i int) string { return p.s.Text(p.lines[i].Spans[0]) }

func (p printout) has(which feature) func(int) bool {
	return func(i int) bool { return p.lines[i].Features.has(which) }
}

// tells reports whether a line speaks of a failure, of trouble or of success.
func (p printout) tells(i int) bool {
	f := &p.lines[i].Features
	return f.has(isFailure) || f.has(isTrouble) || f.has(isVerdict)
}

func (p printout) countsFailures(i int) bool {
	return p.lines[i].Features.has(isFailure) && state.IsCount(p.text(i))
}

// isText reports whether a line is more than a bracket or a host's closing tag.
func (p printout) isText(i int) bool {
	line := p.text(i)
	return text.Symbols(line) < len(line) && !strings.HasPrefix(line, "</") || strings.ContainsAny(line, "0123456789")
}

// first returns the first line in [from, to) that passes a test.
func (p printout) first(from, to int, test func(int) bool) int {
	for i := from; i < min(to, len(p.lines)); i++ {
		if test(i) {
			return i
		}
	}
	return state.None
}

// last returns the last line, from some line on, that passes a test.
func (p printout) last(from int, test func(int) bool) int {
	for i := len(p.lines) - 1; i >= max(0, from); i-- {
		if test(i) {
			return i
		}
	}
	return state.None
}

// failure returns the first failure with its detail, and the count of failures or else the last one.
func (p printout) failure() []int {
	first := p.first(0, len(p.lines), func(i int) bool { return p.has(isFailure)(i) && !p.countsFailures(i) })
	last := p.last(0, p.countsFailures)
	switch {
	case first == state.None && last == state.None:
		return p.unnamedFailure()
	case first == state.None:
		first = p.first(0, len(p.lines), p.countsFailures)
	case last == state.None: // npm only repeats that its script failed
		last = p.last(first, func(i int) bool { return p.has(isFailure)(i) && !strings.HasPrefix(p.text(i), "npm ") })
	}
	picked := []int{first, last}
	if !p.countsFailures(first) || p.introduces(first) {
		picked = append(picked, p.detailOf(first)...)
	}
	if last != state.None && p.countsFailures(last) {
		picked = append(picked, p.restOfCount(last))
	}
	if strings.Contains(p.text(first), " above") && first > 0 {
		picked = append(picked, first-1)
	}
	return picked
}

func (p printout) introduces(i int) bool { return strings.HasSuffix(p.text(i), ":") }

// detailOf returns the lines after a failure that say where or why. A test that passed ends them.
func (p printout) detailOf(failure int) []int {
	const near = 4 // lines
	detail := p.first(failure+1, failure+1+near, func(i int) bool {
		isLabel := text.HasAnyPrefix(p.text(i), "- hook id:", "- exit code:")
		return p.isText(i) && !isLabel && p.text(i) != p.text(failure)
	})
	switch {
	case detail == state.None || text.ContainsAny(p.text(detail), "✓", "✔", "(pass)", "Passed", "Skipped", "=== RUN", "--- PASS", "Usage:"):
		return nil
	case strings.HasPrefix(p.text(detail), "Traceback"): // it ends with the cause
		return []int{p.first(detail, len(p.lines), p.has(isFailure))}
	case p.introduces(detail) && detail+1 < len(p.lines): // "Caused by:"
		return []int{detail, detail + 1}
	}
	return []int{detail}
}

// unnamedFailure returns the last line, with the last trouble that no success followed. Without either of
// those a program most likely opened with its complaint.
func (p printout) unnamedFailure() []int {
	passed := p.last(0, p.has(isVerdict))
	cause := p.last(passed+1, p.has(isTrouble))
	if cause == state.None && passed == state.None {
		cause = p.first(0, len(p.lines), p.isText)
	}
	return []int{cause, p.last(0, p.isText)}
}

// endsWell has the words with which a run that counts nothing says that it got through.
var endsWell = text.NewVocabulary("passed success successful successfully succeeded complete completed finished code_0")

// success returns the tally that counts the most passes, or else a closing line. A runner may print a
// tally for each package; then none stands for the run, if its status is known.
func (p printout) success(hasStatus bool) []int {
	const closing, mostParts = 6, 2 // lines, tallies
	best, most, parts := state.None, 0, 0
	for i := range p.lines {
		if !p.has(isVerdict)(i) {
			continue
		}
		passes := state.Passes(p.text(i))
		if passes > 0 {
			parts++
		}
		if passes >= most {
			best, most = i, passes
		}
	}
	switch {
	case hasStatus && parts > mostParts:
		return nil
	case best != state.None:
		return []int{best, p.restOfCount(best)}
	}
	if end := p.last(len(p.lines)-closing, func(i int) bool { return endsWell.In(p.text(i)) }); end != state.None {
		return []int{end}
	}
	return []int{p.last(len(p.lines)-closing, func(i int) bool { return p.isText(i) && !p.isRepeated(i) })}
}

// isRepeated reports whether a line occurs twice, as noise does.
func (p printout) isRepeated(i int) bool {
	return slices.ContainsFunc(p.lines, func(a Atom) bool { return a.Spans[0] != p.lines[i].Spans[0] && p.s.Text(a.Spans[0]) == p.text(i) })
}

// restOfCount returns the other half of a tally that takes several lines, as "15 pass" and "0 fail" do.
func (p printout) restOfCount(count int) int {
	const near, short = 2, 40 // lines, bytes
	hasPasses := state.Passes(p.text(count)) > 0
	if len(p.text(count)) >= short {
		return state.None
	}
	return p.first(max(0, count-near), count+near+1, func(i int) bool {
		return len(p.text(i)) < short && state.IsCount(p.text(i)) && hasPasses != (state.Passes(p.text(i)) > 0)
	})
}
