package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/transcript"
)

// Version is the version of the format that this package writes.
const Version = 1

// The fixed text of a checkpoint.
const (
	legend      = "Verbatim quotes of earlier messages, by [number]. " + atoms.Cut + " marks a cut, " + atoms.Cut + "/ the root folder."
	recallTitle = "Recall (exact original)"
	endMarker   = transcript.CheckpointEnd
)

// A Document is a checkpoint.
type Document struct {
	// Last is the number of the last message of the span, and Digest the span's
	// [Source.Digest].
	Last   int
	Digest string
	// Budget is the size that the text was to stay within, as Tokenizer counts it.
	// An empty Tokenizer is the estimate.
	Budget    int
	Tokenizer string
	// Entries are in the order of their sections.
	Entries []atoms.Entry
	// Recall tells the reader how to get the original messages. It may be empty.
	Recall string

	// seal is the header's digest of the supports, in a parsed document.
	seal string
}

// String returns the text of the checkpoint, without a final line break.
func (d *Document) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s%d span=%d digest=%s seal=%s budget=%d", transcript.CheckpointMarker, Version, d.Last, d.Digest, d.computeSeal(), d.Budget)
	if d.Tokenizer != "" {
		b.WriteString(" tokenizer=" + d.Tokenizer)
	}
	b.WriteString(" -->\n" + legend + "\n")
	for i := range d.Entries {
		e := &d.Entries[i]
		if i == 0 || e.Section != d.Entries[i-1].Section {
			b.WriteString("\n## " + e.Section.String() + "\n")
		}
		writeEntry(&b, e)
	}
	if d.Recall != "" {
		b.WriteString("\n## " + recallTitle + "\n" + d.Recall + "\n")
	}
	b.WriteString(endMarker)
	return b.String()
}

func writeEntry(b *strings.Builder, e *atoms.Entry) {
	b.WriteString(entryHead(e))
	first, rest, more := strings.Cut(e.Text, "\n")
	if first != "" {
		b.WriteString(" " + first)
	}
	b.WriteByte('\n')
	if !more {
		return
	}
	for line := range strings.SplitSeq(rest, "\n") {
		b.WriteByte('>')
		if line != "" {
			b.WriteByte(' ')
		}
		b.WriteString(line)
		b.WriteByte('\n')
	}
}

// entryHead returns the part of an entry before its text, up to the colon.
func entryHead(e *atoms.Entry) string {
	head := "- "
	if e.Pinned {
		head = "* "
	}
	switch {
	case e.From > 0:
		head += "[" + strconv.Itoa(e.From) + "-" + strconv.Itoa(e.Seq) + "] "
	case e.Speaker != atoms.Remark:
		head += "[" + strconv.Itoa(e.Seq) + "] "
	}
	head += e.Speaker.String()
	if e.Tag != "" {
		head += " " + e.Tag
	}
	if e.Note != "" {
		head += " (" + e.Note + ")"
	}
	return head + ":"
}

// computeSeal digests the supports, so that the loss of one shows, and the budget and
// the recall hint, which no source can confirm.
func (d *Document) computeSeal() string {
	var b strings.Builder
	for i := range d.Entries {
		if e := &d.Entries[i]; e.Pinned {
			b.WriteString(e.Section.String())
			writeEntry(&b, e)
		}
	}
	sum := sha256.Sum256(fmt.Append(nil, trimLines(b.String()), d.Budget, d.Tokenizer, d.Recall))
	return hex.EncodeToString(sum[:4])
}
