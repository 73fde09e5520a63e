package transcript

import (
	"fmt"
	"slices"
)

// warnings collects what a reader passed over or was unsure of.
type warnings struct {
	texts []string
	notes []note
	// doubts are the texts that were read as the host's for their unknown wrapper.
	doubts []doubt
}

// A note is one kind of trouble, told by its first example.
type note struct {
	kind, example string
	tally
}

type doubt struct {
	record value
	text   string
}

// A tally counts parts of the input and remembers the first.
type tally struct {
	first value
	count int
}

func (t *tally) add(part value) {
	if t.count++; t.count == 1 {
		t.first = part
	}
}

func (t tally) more() string {
	if t.count == 1 {
		return ""
	}
	return fmt.Sprintf(" and %d more", t.count-1)
}

// Warn adds to [Transcript.Warnings].
func (b *Builder) Warn(text string) { b.texts = append(b.texts, b.in.name+": "+text) }

// note warns of a part of the input, once for each kind. The example may be empty.
func (w *warnings) note(part value, kind, example string) {
	i := slices.IndexFunc(w.notes, func(n note) bool { return n.kind == kind })
	if i < 0 {
		i = len(w.notes)
		w.notes = append(w.notes, note{kind: kind, example: example})
	}
	w.notes[i].add(part)
}

func (b *Builder) allWarnings() []string {
	for _, d := range b.doubts {
		b.note(d.record, "took for the host's, not the user's, text in the unknown tag", openingTag(d.text))
	}
	for _, n := range b.notes {
		if n.example != "" {
			n.kind += fmt.Sprintf(" %.40q", n.example)
		}
		b.texts = append(b.texts, b.in.errorAt(n.first, fmt.Errorf("%s%s", n.kind, n.more())).Error())
	}
	return b.texts
}

// acceptOpening makes a request of wrapped text that the model's first response
// answers, since nothing else asked for one.
func (b *Builder) acceptOpening() {
	last := b.last()
	if n := len(b.doubts); n > 0 && last != nil && last.Text == b.doubts[n-1].text {
		last.Kind = Request
		b.doubts = b.doubts[:n-1]
	}
}
