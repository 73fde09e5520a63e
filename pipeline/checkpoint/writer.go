package checkpoint

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/internal/tokens"
)

// A Writer turns pieces of a state into entries. All text leaves through it, so this is
// where credentials are hidden. It is safe for concurrent use.
type Writer struct {
	state  *state.State
	filter *secrets.Filter
	// found keeps the credentials of each passage that has been quoted.
	found sync.Map
}

// NewWriter returns a writer that hides what the filter finds.
func NewWriter(s *state.State, filter *secrets.Filter) *Writer {
	return &Writer{state: s, filter: filter}
}

func (w *Writer) hidden(passage int) [][2]int {
	ranges, known := w.found.Load(passage)
	if !known {
		ranges = w.filter.Find(w.state.Passages[passage].Text)
		w.found.Store(passage, ranges)
	}
	return ranges.([][2]int)
}

// Shows reports whether a passage has a name outside its credentials.
func (w *Writer) Shows(passage int, name string) bool {
	source := w.state.Passages[passage].Text
	return !slices.ContainsFunc(w.hidden(passage), func(secret [2]int) bool {
		return strings.Contains(source[max(0, secret[0]-len(name)+1):min(len(source), secret[1]+len(name)-1)], name)
	})
}

// Compose gives doc the entries that show pieces, and the counts of what they leave out.
// The pieces of one passage in one section make one entry. It sorts pieces.
func (w *Writer) Compose(doc *Document, pieces []layout.Piece) {
	slices.SortFunc(pieces, func(a, b layout.Piece) int {
		if a.Section != b.Section || a.Passage == b.Passage {
			return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Start, b.Start))
		}
		return compareIn(a.Section, w.state, a.Passage, b.Passage)
	})
	var groups [][]layout.Piece // of each entry
	start := 0
	for i, piece := range pieces {
		if i+1 == len(pieces) || pieces[i+1].Passage != piece.Passage || pieces[i+1].Section != piece.Section {
			groups, start = append(groups, pieces[start:i+1]), i+1
		}
	}
	entries := make([]Entry, len(groups))
	parallel.For(len(entries), func(i int) { entries[i] = w.entry(groups[i]) })
	for i := range entries {
		entries[i].Facts = factsWorthSaying(entries[:i], entries[i].Section, entries[i].Facts)
		if isReplyShown(&entries[i], entries[i+1:]) {
			entries[i].Facts.RepliedIn = 0
		}
	}
	doc.Entries, doc.LeftOut = entries, leftOut(w.state, entries)
}

// entry returns the entry that shows some pieces of one passage.
func (w *Writer) entry(pieces []layout.Piece) Entry {
	const usualPieces = 16
	e := Entry{Item: w.item(pieces[0].Passage), Section: pieces[0].Section}
	ranges := make([]text.Range, 0, usualPieces)
	for _, piece := range pieces {
		ranges, e.Pinned, e.Note = append(ranges, piece.Range), e.Pinned || piece.Pinned, cmp.Or(e.Note, piece.Note)
	}
	e.Text, e.Note = w.Quote(pieces[0].Passage, ranges), w.note(e.Note)
	return e
}

// compareIn orders two passages in a section. The order is verified, so a change of it raises [state.Rules].
func compareIn(section layout.Section, s *state.State, a, b int) int {
	p, q := &s.Passages[a], &s.Passages[b]
	return cmp.Or(cmp.Compare(rank(section, p), rank(section, q)), cmp.Compare(p.Order, q.Order), cmp.Compare(a, b))
}

// rank orders the entries of a section before time does.
func rank(section layout.Section, p *state.Passage) int {
	isStep := p.Step != state.None
	switch {
	case isInOrderOfTime[section]:
		return 0
	case section == layout.NextStep && (p.Speaker == state.User || p.Speaker == state.Command):
		return -2
	case isStep:
		return len(stateOrder) // after all that is not a call, so that no stray output follows one
	}
	return slices.Index(stateOrder, p.Speaker)
}

var isInOrderOfTime = [layout.NumSections]bool{
	layout.LastSteps: true, layout.Rules: true, layout.CurrentWork: true, layout.TurnBefore: true, layout.History: true,
}

var stateOrder = []state.Speaker{state.Root, state.Directory, state.Branch, state.Commit, state.Todo, state.File}

// factsWorthSaying drops the facts that an entry's place says already. In the story a reply
// closes the request above it, unless that is another.
func factsWorthSaying(before []Entry, section layout.Section, f state.Facts) state.Facts {
	if section != layout.LastSteps {
		f.Lasting = false
	}
	if section != layout.NextStep {
		f.Precedes = false
	}
	if section != layout.NextStep && (f.RepliedIn > 0 && !section.IsOver() || f.UnderWay || f.Waiting) { // it is said at the request's start
		f = state.Facts{}
	}
	if !section.IsOver() {
		f.ReplyTo = 0
	}
	for i := len(before) - 1; i >= 0 && f.ReplyTo != 0 && before[i].Section == section; i-- {
		if e := &before[i]; e.Speaker == state.User || e.Speaker == state.Command {
			if e.Seq == f.ReplyTo {
				f.ReplyTo = 0
			}
			break
		}
	}
	return f
}

// isReplyShown reports whether the reply to an earlier request follows it, and so says that it was replied to.
func isReplyShown(request *Entry, after []Entry) bool {
	for i := 0; i < len(after) && request.Section.IsOver() && after[i].Section == request.Section && after[i].Seq <= request.Facts.RepliedIn; i++ {
		if after[i].Seq == request.Facts.RepliedIn && after[i].Speaker == state.Assistant {
			return true
		}
	}
	return false
}

// item returns a passage's item, with the texts of its head made fit to stand there.
func (w *Writer) item(passage int) state.Item {
	item := w.state.Passages[passage].Item
	for _, field := range []*string{&item.Tag, &item.Facts.Dir, &item.Facts.From, &item.Facts.Job} {
		if *field != "" {
			*field = forHead(w.filter.Redact(*field))
		}
	}
	return item
}

// forHead replaces the characters that would end a part of an entry's head.
func forHead(field string) string { return defuseTags(headCharacters.Replace(field)) }

var headCharacters = strings.NewReplacer("(", "_", ")", "_", ",", "_", "\n", "_")

// longestNote bounds a model's remark, in bytes.
const longestNote = 120

// note returns a model's remark as one short line.
func (w *Writer) note(remark string) string {
	if remark == "" {
		return ""
	}
	remark = strings.Join(strings.Fields(w.filter.Redact(text.Plain(remark))), " ")
	return defuseTags(text.Whole(remark).Clip(remark, longestNote).Of(remark))
}

// leftOut counts what the entries do not show of a state.
func leftOut(s *state.State, entries []Entry) LeftOut {
	left := LeftOut(s.Totals())
	requests := map[int]bool{}
	for i := range entries {
		switch e := &entries[i]; {
		case e.Speaker == state.User:
			requests[e.Seq] = true
		case e.Facts.Progress == state.Open || e.Facts.Progress == state.Started:
			left.OpenTodos--
		case e.Speaker == state.File:
			left.Files--
		case e.IsAction():
			left.Actions--
		}
	}
	left.Requests -= len(requests)
	left.Actions = max(0, left.Actions)
	return left
}

// HeadCost returns the size of the start of a passage's entry.
func (w *Writer) HeadCost(passage int, count tokens.Counter) float64 {
	e := Entry{Item: w.state.Passages[passage].Item}
	e.Facts.ReplyTo, e.Facts.Precedes, e.Facts.Lasting = 0, false, false
	return count(e.head() + "\n")
}

// TextCost returns the size of a span within its entry.
func (w *Writer) TextCost(span state.Span, count tokens.Counter) float64 {
	const perLine, perPiece = 0.5, 0.75 // for the "> " of a line, and for a blank or a cut
	content := w.state.Text(span)
	if root := w.state.Root; root != "" && strings.Contains(content, root) {
		content = shorten(content, w.state.Passages[span.Passage].Speaker, root)
	}
	return count(content) + perLine*float64(strings.Count(content, "\n")) + perPiece
}
