package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// Verify checks a checkpoint against the messages that it was made from, which may have
// grown since. Tools must be as they were then. The error is for text that cannot be
// parsed; a failed check is in the certificate.
func Verify(text string, messages []transcript.Message, tools state.Tools) (Certificate, error) {
	doc, _, err := Parse(text)
	if err != nil {
		return Certificate{}, err
	}
	span := spanOf(doc, messages)
	if span == nil && doc.Version == 1 {
		span = version1Span(doc, messages)
	}
	source := NewSource(span)
	c, err := Check(text, Evidence{Source: source, Digest: doc.Digest, State: source.State(tools)})
	if c.SpanUnchanged {
		c.noteOwnWords(doc)
	}
	return c, err
}

// VerifyTranscript is [Verify] for a conversation as it was read from its file. It also
// verifies a checkpoint of version 1 whose release read other messages from that file, by its
// seal and by the file's text. SpanUnchanged is then false, which is no failure.
func VerifyTranscript(text string, t *transcript.Transcript, tools state.Tools) (Certificate, error) {
	c, err := Verify(text, t.Messages, tools)
	if err != nil || c.SpanUnchanged || t.IsPlain() {
		return c, err
	}
	doc, b, err := parse(text)
	if err != nil || doc.Version > 1 {
		return c, err
	}
	count, _ := counterOf(doc) // Verify has reported an unknown one
	var byText Certificate
	checkText(&byText, doc, text, b, count)
	checkByRawText(&byText, doc, t, tools)
	if byText.Err() != nil {
		byText.Problems = slices.Concat(c.Problems, byText.Problems)
	}
	return byText, nil
}

// spanOf returns the messages that a document was made from, or nil.
func spanOf(doc *Document, messages []transcript.Message) []transcript.Message {
	if end := slices.IndexFunc(Numbered(messages), func(m transcript.Message) bool { return m.Seq > doc.Last }); end >= 0 {
		messages = messages[:end]
	}
	return asDigested(messages, doc.Digest)
}

// noteOwnWords adds to what is unchecked the text in a document that no source can confirm.
func (c *Certificate) noteOwnWords(doc *Document) {
	var parts []string
	if slices.ContainsFunc(doc.Entries, func(e Entry) bool { return e.Note != "" }) {
		parts = append(parts, "the model's notes")
	}
	tool, _, _ := strings.Cut(strings.TrimPrefix(doc.Recall, "Call "), " ")
	if !slices.Contains([]string{"", RecallHint(""), RecallHint(tool)}, doc.Recall) {
		parts = append(parts, "the host's line on recall")
	}
	if parts != nil {
		c.Unchecked = strings.TrimPrefix(c.Unchecked+"; only the seal vouches for "+strings.Join(parts, " and "), "; ")
	}
}

// Evidence is what a checkpoint is checked against.
type Evidence struct {
	Source *Source
	// Digest and State are those of Source.
	Digest string
	State  *state.State
	// Supports must be in the text.
	Supports []Entry
}

// Check parses text and checks it against the evidence.
func Check(text string, evidence Evidence) (Certificate, error) {
	doc, b, err := parse(text)
	if err != nil {
		return Certificate{}, err
	}
	count, err := counterOf(doc)
	if err != nil {
		return Certificate{}, err
	}
	var c Certificate
	isSame := doc.Digest == evidence.Digest && doc.Last == evidence.Source.Last()
	c.require(&c.SpanUnchanged, isSame, fmt.Sprintf("messages 1 to %d are not the span that the checkpoint was made from", doc.Last))
	if !c.SpanUnchanged {
		return c, nil
	}
	size := checkText(&c, doc, text, b, count)
	checkEntries(&c, doc, evidence)
	checkSupports(&c, doc, evidence)
	c.require(&c.NextStepAnchored, isAnchored(doc, evidence.State), "Next Step does not quote the latest request")
	c.require(&c.Shrinks, evidence.Source.Size(count, float64(size+1)) > float64(size), "the checkpoint is no smaller than its source")
	return c, nil
}

// counterOf returns the counter by which a document had to fit its budget.
func counterOf(doc *Document) (tokens.Counter, error) {
	if !doc.hasTodaysRules() && doc.Tokenizer == "" { // the estimate may have risen since
		return tokens.Floor, nil
	}
	count, err := tokens.ByName(doc.TokenizerName())
	if err != nil {
		return nil, &SyntaxError{1, err.Error()}
	}
	return count, nil
}

// checkText checks what needs no source: the frame, the seal and the size, which it returns.
func checkText(c *Certificate, doc *Document, text string, b bounds, count tokens.Counter) (size int) {
	isFramed := isFrame(text[:b.start]) && isFrame(text[b.end:])
	c.require(&c.Sealed, isFramed, "text outside the checkpoint's markers is more than a host's frame")
	c.require(&c.Sealed, doc.Sealed, "the text has been changed since it was sealed")
	c.Sealed = c.Sealed && isFramed
	size = count.Whole(strings.ReplaceAll(text[b.start:b.end], "\r\n", "\n") + "\n")
	c.require(&c.WithinBudget, size <= doc.Budget, fmt.Sprintf("%d tokens exceed the budget of %d", size, doc.Budget))
	return size
}

// isFrame reports whether text is a host's frame, and not padded.
func isFrame(text string) bool {
	const longest = 1000 // bytes
	return len(text) <= longest && transcript.IsFrame(text)
}

func checkSupports(c *Certificate, doc *Document, evidence Evidence) {
	supports, anchors := doc.Sealed, doc.Sealed
	for _, support := range evidence.Supports {
		wanted := newPattern(support.Text, cutRules{})
		present := slices.ContainsFunc(doc.Entries, func(e Entry) bool {
			isSame := e.Seq == support.Seq && e.Speaker == support.Speaker
			return isSame && e.Pinned && wanted.liesIn(e.Text)
		})
		supports = supports && present
		anchors = anchors && (present || support.Seq > evidence.Source.Compacted)
	}
	c.SupportsPreserved, c.CarriedAnchorsPreserved = supports, anchors
	if doc.Sealed {
		c.require(&c.SupportsPreserved, supports, "a support, marked *, is missing")
	}
}

// isAnchored reports whether Next Step has the latest request, and nothing that is over or that a tool said.
func isAnchored(doc *Document, s *state.State) bool {
	latest := 0
	if turn := s.LatestRequest(); turn != state.None {
		latest = s.Passages[s.Turns[turn].Request].Seq
	}
	anchored := false
	for _, e := range doc.Entries {
		if e.Section != layout.NextStep {
			break
		}
		// A seal vouches for what is pinned, under whatever rules it was chosen.
		isOver := e.Speaker == state.User && e.Seq != latest && !s.IsLive(e.Seq)
		if e.Speaker == state.Output || e.Speaker == state.Host || isOver && !e.Pinned {
			return false
		}
		isLatest := latest == 0 || e.Speaker == state.User && e.Seq == latest
		anchored = anchored || e.Pinned && isLatest
	}
	return anchored
}
