package checkpoint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/tokens"
)

// A Piece is a span placed in a section.
type Piece struct {
	atoms.Span
	Section atoms.Section
	// Pinned marks a support.
	Pinned bool
}

// Compose returns the entries that show pieces and names, which are indices into
// set.Terms, followed in each section by remarks on what is left out. The pieces of
// one passage in one section make one entry. It changes pieces.
func Compose(set *atoms.Set, pieces []Piece, names []int) []atoms.Entry {
	gatherRequests(set, pieces)
	live, _ := set.LiveRequest()
	slices.SortFunc(pieces, func(a, b Piece) int {
		return cmp.Or(
			cmp.Compare(a.Section, b.Section),
			cmp.Compare(rank(&set.Passages[a.Passage], live.Seq), rank(&set.Passages[b.Passage], live.Seq)),
			cmp.Compare(set.Order(a.Passage), set.Order(b.Passage)),
			cmp.Compare(a.Start, b.Start),
		)
	})
	var entries []atoms.Entry
	var spans []atoms.Span
	pinned := false
	for i, piece := range pieces {
		spans, pinned = append(spans, piece.Span), pinned || piece.Pinned
		if i+1 < len(pieces) && pieces[i+1].Passage == piece.Passage && pieces[i+1].Section == piece.Section {
			continue
		}
		e := atoms.Entry{Passage: set.Passages[piece.Passage], Section: piece.Section, Pinned: pinned}
		e.Text = quote(set, spans)
		entries, spans, pinned = append(entries, e), spans[:0], false
	}
	entries = addNames(set, entries, names)
	remarks, _ := set.Remarks(entries)
	entries = append(entries, remarks...)
	slices.SortStableFunc(entries, func(a, b atoms.Entry) int { return cmp.Compare(a.Section, b.Section) })
	return entries
}

// gatherRequests puts all pieces of a request in one place: in Next Step if any is
// there, and otherwise with the other requests.
func gatherRequests(set *atoms.Set, pieces []Piece) {
	isNext := map[int]bool{}
	for _, piece := range pieces {
		if piece.Section == atoms.NextStep {
			isNext[piece.Passage] = true
		}
	}
	for i, piece := range pieces {
		if set.Passages[piece.Passage].Speaker == atoms.User && !isNext[piece.Passage] {
			pieces[i].Section = atoms.Intent
		} else if set.Passages[piece.Passage].Speaker == atoms.User {
			pieces[i].Section = atoms.NextStep
		}
	}
}

// rank orders the entries of a section before time does: facts and the live request,
// to-dos that are open, those that are done, and everything else.
func rank(p *atoms.Passage, live int) int {
	switch {
	case p.Speaker.IsFact(), p.Speaker == atoms.User && p.Seq == live:
		return 0
	case p.Speaker == atoms.Todo && (p.IsOpenTodo() || p.Note == ""):
		return 1
	case p.Speaker == atoms.Todo:
		return 2
	}
	return 3
}

// addNames lists each name with the file that declares it if that is shown or has enough of them,
// and the others in one entry for paths and one for the rest.
func addNames(set *atoms.Set, entries []atoms.Entry, names []int) []atoms.Entry {
	const worthAnEntry = 3
	entryOf := map[string]int{}
	for i, e := range entries {
		if e.Speaker == atoms.File {
			entryOf[e.Text] = i
		}
	}
	residents, listed := map[int]int{}, map[int]bool{}
	for _, t := range names {
		if term := &set.Terms[t]; term.Declared {
			residents[term.Home]++
		}
		listed[t] = true
	}
	var loose []*atoms.Term
	for _, t := range names {
		term := &set.Terms[t]
		if !term.Declared {
			loose = append(loose, term)
			continue
		}
		home := &set.Terms[term.Home]
		i, shown := entryOf[home.Text]
		if !shown && (home.Changed || !listed[term.Home] && residents[term.Home] < worthAnEntry) {
			loose = append(loose, term)
			continue
		}
		if !shown {
			i, entryOf[home.Text] = len(entries), len(entries)
			entries = append(entries, listing(atoms.File, atoms.FilesAndCode, []*atoms.Term{home}))
		}
		separator := " "
		if entries[i].Text == home.Text {
			separator = atoms.NamesMark
		}
		entries[i].Text += separator + residentName(term)
	}
	var paths, symbols []*atoms.Term
	for _, term := range loose {
		if _, shown := entryOf[term.Text]; term.Kind != atoms.PathTerm {
			symbols = append(symbols, term)
		} else if !shown {
			paths = append(paths, term)
		}
	}
	if len(paths) > 0 {
		entries = append(entries, listing(atoms.Names, atoms.FilesAndCode, paths))
	}
	if len(symbols) > 0 {
		entries = append(entries, listing(atoms.Names, atoms.Concepts, symbols))
	}
	return entries
}

// residentName returns a name as the entry of its file shows it.
func residentName(term *atoms.Term) string {
	if term.Added {
		return atoms.AddedMark + term.Text
	}
	return term.Text
}

// listing returns an entry of terms that cites the range of their latest mentions.
func listing(speaker atoms.Speaker, section atoms.Section, terms []*atoms.Term) atoms.Entry {
	e := atoms.Entry{Passage: atoms.Passage{Speaker: speaker}, From: terms[0].Seq, Section: section}
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i], e.From, e.Seq = term.Text, min(e.From, term.Seq), max(e.Seq, term.Seq)
		if term.Carried {
			e.From = 1
		}
	}
	if e.From == e.Seq {
		e.From = 0
	}
	e.Text = strings.Join(names, " ")
	return e
}

// TextCost returns the tokens that span adds to an entry.
func TextCost(set *atoms.Set, span atoms.Span, count tokens.Counter) float64 {
	const linePrefix, cutMark = 0.5, 0.75
	text := shorten(set.Text(span), &set.Passages[span.Passage], set.Root)
	return count(text) + linePrefix*float64(strings.Count(text, "\n")) + cutMark
}

// HeadCost returns the tokens of the citation, speaker and facts of an entry.
func HeadCost(p *atoms.Passage, count tokens.Counter) float64 {
	return count(entryHead(&atoms.Entry{Passage: *p}) + " \n")
}
