package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// ErrFailed is wrapped by the error of a certificate with a failed check.
var ErrFailed = errors.New("verification failed")

// A Certificate holds the outcome of the checks on a checkpoint's text.
type Certificate struct {
	// SpanUnchanged reports that the source has the digest in the header.
	SpanUnchanged bool `json:"spanUnchanged"`
	// QuotesVerbatim reports that each quote is the text that it cites, under the
	// right speaker, but for its marked cuts.
	QuotesVerbatim bool `json:"quotesVerbatim"`
	// FactsRecomputed reports that each note, file, name and count follows from the source.
	FactsRecomputed bool `json:"factsRecomputed"`
	// SupportsPreserved and CarriedAnchorsPreserved report that these are in the text.
	SupportsPreserved       bool `json:"supportsPreserved"`
	CarriedAnchorsPreserved bool `json:"carriedAnchorsPreserved"`
	// NextStepAnchored reports that Next Step quotes the latest request, or the
	// assistant if there is none, and nothing that a tool or the host said.
	NextStepAnchored bool `json:"nextStepAnchored"`
	// WithinBudget and Shrinks concern the whole text, framing included.
	WithinBudget bool `json:"withinBudget"`
	Shrinks      bool `json:"shrinks"`
	// UserMessagesVerbatim reports that every request is there whole, those of
	// earlier generations included. It is reported, not checked.
	UserMessagesVerbatim bool `json:"userMessagesVerbatim"`

	// Problems describes the checks that failed. It quotes no text.
	Problems []string `json:"problems,omitempty"`
}

// Err returns nil if every check passed.
func (c Certificate) Err() error {
	if len(c.Problems) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrFailed, strings.Join(c.Problems, "; "))
}

// Verify checks a checkpoint against the messages that it was made from, which may
// have grown since. Tools must be as they were then. The error is for text that
// cannot be parsed; a failed check is in the certificate.
func Verify(text string, messages []transcript.Message, tools atoms.Tools) (Certificate, error) {
	doc, _, err := Parse(text)
	if err != nil {
		return Certificate{}, err
	}
	span := slices.IndexFunc(Numbered(messages), func(m transcript.Message) bool { return m.Seq > doc.Last })
	if span >= 0 {
		messages = messages[:span]
	}
	source := NewSource(messages)
	return Check(text, Evidence{Source: source, Digest: source.Digest(), Set: source.Extract(atoms.Options{Tools: tools})})
}

// Evidence is what a checkpoint is checked against.
type Evidence struct {
	Source *Source
	// Digest and Set are those of Source.
	Digest string
	Set    *atoms.Set
	// Supports must be in the text, besides those that its header seals.
	Supports []Piece
}

// Check parses text and checks it against the evidence.
func Check(text string, evidence Evidence) (Certificate, error) {
	doc, after, err := Parse(text)
	if err != nil {
		return Certificate{}, err
	}
	count, err := tokens.ByName(doc.TokenizerName())
	if err != nil {
		return Certificate{}, &SyntaxError{1, err.Error()}
	}
	v := verifier{Evidence: evidence, doc: doc}
	c := &v.cert
	v.require(&c.SpanUnchanged, doc.Digest == v.Digest && doc.Last == v.Source.Last(),
		fmt.Sprintf("messages 1 to %d are not the span that the checkpoint was made from", doc.Last))
	if !c.SpanUnchanged {
		return *c, nil
	}
	v.checkEntries()
	if before, _, _ := strings.Cut(text, transcript.CheckpointMarker); !isFrame(before) || !isFrame(after) {
		v.require(&c.QuotesVerbatim, false, "text outside the checkpoint's markers is more than a host's frame")
	}
	v.checkSupports()
	v.require(&c.NextStepAnchored, v.nextStepAnchored(), "Next Step does not quote the latest request")
	size := count.Whole(doc.String() + "\n")
	v.require(&c.WithinBudget, size <= doc.Budget, fmt.Sprintf("%d tokens exceed the budget of %d", size, doc.Budget))
	v.require(&c.Shrinks, v.Source.Size(count, float64(size+1)) > float64(size), "the checkpoint is no smaller than its source")
	return *c, nil
}

// isFrame reports whether text could be one side of a host's frame: short, and with no
// line that would read as part of the checkpoint.
func isFrame(text string) bool {
	const longest = 1000 // bytes
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && strings.IndexByte("-*#>[", line[0]) >= 0 {
			return false
		}
	}
	return len(strings.TrimSpace(text)) <= longest
}

// TokenizerName returns the name of the tokenizer that the budget is counted by.
func (d *Document) TokenizerName() string {
	if d.Tokenizer == "" {
		return "estimate"
	}
	return d.Tokenizer
}

type verifier struct {
	Evidence
	doc  *Document
	cert Certificate
}

// require sets a check's field, and records the problem if the check failed.
func (v *verifier) require(field *bool, holds bool, problem string) {
	const mostProblems = 10
	if *field = holds; !holds && len(v.cert.Problems) < mostProblems {
		v.cert.Problems = append(v.cert.Problems, problem)
	}
}

func (v *verifier) checkEntries() {
	c := &v.cert
	c.QuotesVerbatim, c.FactsRecomputed = true, true
	cited := map[int][]*atoms.Passage{}
	for _, e := range v.doc.Entries {
		cited[e.Seq] = nil
	}
	for i := range v.Set.Passages {
		p := &v.Set.Passages[i]
		if passages, ok := cited[p.Seq]; ok {
			cited[p.Seq] = append(passages, p)
		}
	}
	var remarks []atoms.Entry
	for _, e := range v.doc.Entries {
		fail := func(field *bool, what string) {
			v.require(field, false, fmt.Sprintf("%s, [%d] %s: %s", e.Section, e.Seq, e.Speaker, what))
		}
		switch {
		case e.Speaker == atoms.Remark:
			remarks = append(remarks, e)
		case e.Speaker.IsFact():
			if !v.factFollows(e, cited[e.Seq]) {
				fail(&c.FactsRecomputed, "does not follow from the source")
			}
		default:
			quoted, noted := findQuote(e, cited[e.Seq])
			if !quoted {
				fail(&c.QuotesVerbatim, "the message has no such words from that speaker")
			} else if !noted {
				fail(&c.FactsRecomputed, "the facts in parentheses do not follow from the source")
			}
		}
	}
	want, whole := v.Set.Remarks(v.doc.Entries)
	if c.UserMessagesVerbatim = whole; !slices.Equal(remarks, want) {
		v.require(&c.FactsRecomputed, false, "the notes on what is left out do not match the entries")
	}
}

// findQuote reports whether one of the passages is the source of e, and whether
// that one also has its note.
func findQuote(e atoms.Entry, passages []*atoms.Passage) (quoted, noted bool) {
	for _, p := range passages {
		if e.From == 0 && p.Speaker == e.Speaker && p.Tag == e.Tag && matches(e.Text, p.Text) {
			if quoted = true; p.Note == e.Note {
				return true, true
			}
		}
	}
	return quoted, false
}

func (v *verifier) factFollows(e atoms.Entry, cited []*atoms.Passage) bool {
	subject, residents, _ := strings.Cut(e.Text, atoms.NamesMark)
	if e.Speaker != atoms.File {
		subject, residents = e.Text, ""
	}
	for name := range strings.FieldsSeq(residents) {
		term, ok := v.Set.Lookup(strings.TrimPrefix(name, atoms.AddedMark))
		if !ok || !term.Declared || v.Set.Terms[term.Home].Text != subject || residentName(term) != name {
			return false
		}
	}
	if e.Speaker != atoms.Names && (e.Speaker != atoms.File || e.Note != "") {
		e.Text = subject
		return slices.ContainsFunc(cited, func(p *atoms.Passage) bool { return *p == e.Passage })
	}
	for name := range strings.FieldsSeq(subject) {
		term, ok := v.Set.Lookup(name)
		if !ok || term.Kind == atoms.WordTerm || term.Seq > e.Seq || term.Seq < e.From || e.From == 0 && term.Seq != e.Seq {
			return false
		}
	}
	return e.Note == "" && e.Tag == ""
}

func (v *verifier) checkSupports() {
	sealed := v.doc.seal == v.doc.computeSeal()
	supports, anchors := sealed, sealed
	for _, support := range v.Supports {
		p := &v.Set.Passages[support.Passage]
		text := shorten(v.Set.Text(support.Span), p, v.Set.Root)
		present := slices.ContainsFunc(v.doc.Entries, func(e atoms.Entry) bool {
			return e.Pinned && e.Seq == p.Seq && e.Speaker == p.Speaker && strings.Contains(e.Text, text)
		})
		supports = supports && present
		anchors = anchors && (present || support.Section != atoms.CarriedAnchors)
	}
	v.require(&v.cert.SupportsPreserved, supports, "a support, marked *, is missing or changed")
	v.cert.CarriedAnchorsPreserved = anchors
}

func (v *verifier) nextStepAnchored() bool {
	live, hasRequest := v.Set.LiveRequest()
	anchored := false
	for _, e := range v.doc.Entries {
		if e.Section != atoms.NextStep {
			break
		}
		if e.Speaker == atoms.Output || e.Speaker == atoms.Host {
			return false
		}
		anchored = anchored || e.Pinned && (!hasRequest || e.Speaker == atoms.User && e.Seq == live.Seq)
	}
	return anchored
}
