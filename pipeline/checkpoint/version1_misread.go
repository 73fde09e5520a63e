package checkpoint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// This file verifies a checkpoint of version 1 whose release numbered, divided or attributed the
// messages of a file otherwise than we do. Its digest and its citations then point at nothing.

// checkByRawText checks that the quotes are in the file, in the order of their citations, and
// that none has changed sides between the model and the rest.
func checkByRawText(c *Certificate, doc *Document, t *transcript.Transcript, tools state.Tools) {
	c.QuotesVerbatim, c.SupportsPreserved, c.CarriedAnchorsPreserved = true, doc.Sealed, doc.Sealed
	c.Unchecked = "the release that wrote it read other messages from this file, so nothing confirms its facts, its citations' numbers, " +
		"speakers other than the user, that Next Step has the latest request, or that unquoted text is unchanged"
	c.noteOwnWords(doc)
	file, today := rawRecords(t), readingOf(t, tools)
	entries := slices.DeleteFunc(slices.Clone(doc.Entries), func(e Entry) bool { return e.Speaker.IsFact() })
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	from := 0       // the first record that a message's entries may quote
	var found []int // the records that they do quote
	for i := 0; i < len(entries) && len(c.Problems) < mostProblems; i++ {
		e := &entries[i]
		if len(found) > 0 && e.Seq > entries[i-1].Seq {
			from, found = slices.Min(found), nil
		}
		quote := newPattern(e.Text, cutRules{framed: true})
		said := today.find(quote)
		if slices.ContainsFunc(said, func(p *state.Passage) bool { return p.Carried && p.Seq == e.Seq }) {
			checkSpeaker(c, e, today, said) // only an earlier checkpoint has it
			continue
		}
		switch at := file.find(quote, from); {
		case at != state.None:
			found = append(found, at)
		case file[:from].find(quote, 0) != state.None:
			c.fail(&c.InPlace, e, "is out of its place")
		case len(said) == 0: // else a reader puts it together from parts
			c.fail(&c.QuotesVerbatim, e, "the file has no such words")
			continue
		}
		checkSpeaker(c, e, today, said)
	}
	isStray := func(e Entry) bool { // the seal vouches for what is pinned
		return e.Section == layout.NextStep && !e.Pinned && slices.Contains([]state.Speaker{state.User, state.Output, state.Host}, e.Speaker)
	}
	if len(entries) == 0 || slices.ContainsFunc(doc.Entries, isStray) {
		c.require(&c.NextStepAnchored, false, "Next Step does not quote the latest request")
	}
}

// checkSpeaker compares the speaker of an entry with those who said its words.
func checkSpeaker(c *Certificate, e *Entry, today reading, said []*state.Passage) {
	const distinct = 20 // bytes; a shorter text may be said twice by chance
	isAllBy := func(speakers ...state.Speaker) bool {
		return len(said) > 0 && len(e.Text) >= distinct &&
			!slices.ContainsFunc(said, func(p *state.Passage) bool { return !slices.Contains(speakers, p.Speaker) })
	}
	isTyped := func(p *state.Passage) bool {
		return p.Speaker == state.User || p.Speaker == state.Command || p.Facts.Typed
	}
	switch {
	case e.Speaker == state.Assistant && isAllBy(state.User, state.Output, state.Host):
		c.fail(&c.QuotesVerbatim, e, "those words are not the assistant's")
	case e.Speaker != state.User || slices.ContainsFunc(said, isTyped):
	case isAllBy(state.Assistant, state.Call, state.Todo, state.Plan), today.marksResults && isAllBy(state.Output):
		c.fail(&c.QuotesVerbatim, e, "those words are not the user's")
	case slices.ContainsFunc(today.find(newPattern(withoutTagLines(e.Text), cutRules{})), isTyped):
	case !slices.Contains(c.NotTheUsers, e.Seq):
		c.NotTheUsers = append(c.NotTheUsers, e.Seq)
	}
}

// withoutTagLines removes the lines that hold only a tag, such as those around Cline's task.
func withoutTagLines(quote string) string {
	lines := slices.DeleteFunc(strings.Split(quote, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "<") && strings.IndexAny(line, " >") == len(line)-1
	})
	return strings.Join(lines, "\n")
}

// records holds the raw texts of a file, by record.
type records [][]string

func rawRecords(t *transcript.Transcript) records {
	var file records
	for texts := range t.RawTexts() {
		for i := range texts {
			texts[i] = text.Plain(texts[i])
		}
		file = append(file, texts)
	}
	return file
}

// find returns the first record from a given one on that has a quote, or None.
func (file records) find(quote pattern, from int) int {
	has := quote.sieve()
	if at := slices.IndexFunc(file[from:], func(texts []string) bool { return slices.ContainsFunc(texts, has) }); at >= 0 {
		return from + at
	}
	return state.None
}

// A reading holds what each speaker said, as the file is read today.
type reading struct {
	passages []state.Passage
	// marksResults reports a host that logs a result as one, so that none was ever taken for a request.
	marksResults bool
}

func readingOf(t *transcript.Transcript, tools state.Tools) reading {
	r := reading{passages: slices.Clone(NewSource(t.Messages).State(tools).Passages)}
	r.marksResults = slices.Contains([]string{transcript.ClaudeCode, transcript.Codex, transcript.Pi, transcript.Harness}, t.Format)
	for _, m := range t.Messages {
		if m.Kind == transcript.Injected { // the state leaves out most of them
			r.passages = append(r.passages, state.Passage{Item: state.Item{Speaker: state.Host, Text: text.Plain(m.Text)}})
		}
	}
	return r
}

// find returns the passages that have a quote.
func (r reading) find(quote pattern) []*state.Passage {
	var said []*state.Passage
	has := quote.sieve()
	for i := range r.passages {
		if p := &r.passages[i]; !p.Speaker.IsFact() && has(p.Text) {
			said = append(said, p)
		}
	}
	return said
}

// sieve returns [pattern.matches] for use on many sources, most of which lack the quote's longest line.
func (p pattern) sieve() func(source string) bool {
	longest := ""
	for _, piece := range p.pieces {
		for line := range strings.FieldsFuncSeq(piece.text, func(r rune) bool { return r == '\n' || r == '<' }) {
			if len(line) > len(longest) {
				longest = line
			}
		}
	}
	return func(source string) bool { return strings.Contains(source, longest) && p.matches(source) }
}
