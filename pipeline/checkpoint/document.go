package checkpoint

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// Version is the version of the format that this package writes.
const Version = 2

// The fixed text of a checkpoint.
const (
	legend      = "Exact quotes of earlier messages, by [number]. " + text.Cut + " marks a cut, " + text.Cut + "/ the root folder."
	recallTitle = "Recall (exact original)"
	endMarker   = transcript.CheckpointEnd
)

var sectionTitles = [layout.NumSections]string{
	layout.NextStep:    "Next Step",
	layout.LastSteps:   "Where the Work Stopped",
	layout.PendingJobs: "Pending Jobs",
	layout.Rules:       "The User's Rules",
	layout.Workspace:   "Critical Context (the state now)",
	layout.OpenPlan:    "The Plan (open steps, and how to verify)",
	layout.CurrentWork: "Current Work (in order)",
	layout.TurnBefore:  "The Turn Before",
	layout.History:     "Primary Request and Intent (earlier turns, oldest first)",
	layout.Actions:     "Actions Already Taken",
	layout.Files:       "Files and Code (for reference)",
	layout.Commands:    "Commands Used Here",
	layout.Names:       "Key Technical Concepts",
}

// Title returns the heading of a section.
func Title(section layout.Section) string { return sectionTitles[section] }

var speakerLabels = [...]string{
	state.User: "user", state.Command: "command", state.Assistant: "assistant", state.Call: "call", state.Output: "output",
	state.Host: "host", state.Summary: "summary", state.Todo: "to-do", state.Plan: "plan",
	state.File: "file", state.Commit: "commit", state.Directory: "directory", state.Branch: "branch", state.Root: "root",
}

// Label returns the word under which a checkpoint shows a speaker.
func Label(speaker state.Speaker) string { return speakerLabels[speaker] }

// A Document is a checkpoint.
type Document struct {
	// Version is that of the format which it was read from, or 0.
	Version int
	// Last is the number of the last message of the span, and Digest the span's
	// [Source.Digest].
	Last   int
	Digest string
	// Rules is the [state.Rules] by which its facts were worked out, or 0 in version 1.
	Rules int
	// Budget is the size that the text was to stay within, as Tokenizer counts it. An empty
	// Tokenizer is the estimate.
	Budget    int
	Tokenizer string
	// Unfinished sums up what is open. It is zero in a checkpoint that has no room for that.
	Unfinished state.Unfinished
	// Entries are in the order of their sections.
	Entries []Entry
	Names   NameList
	LeftOut LeftOut
	// Recall tells the reader how to get the original messages. It may be empty.
	Recall string
	// Sealed reports that a parsed text is as it was written. In version 1 that is known
	// only of its supports.
	Sealed bool
}

// An Entry is one item of a checkpoint: a quote with its cuts marked, or a fact.
type Entry struct {
	state.Item
	Section layout.Section
	// Pinned reports that it holds a support.
	Pinned bool
	// Note is a model's own remark on it, which nothing has verified.
	Note string
}

// IsAction reports whether e shows a call that changed something outside the files, or tried to.
func (e *Entry) IsAction() bool {
	return e.Speaker == state.Call && (e.Section == layout.Actions || e.Facts.Lasting)
}

// A NameList holds identifiers and paths that messages From to To mention.
type NameList struct {
	From, To int
	Names    []string
}

// The labels of the lines that are not entries.
const (
	namesLabel = "names"
	noteLabel  = "  - the model's own note (unverified): "
)

// String returns the text of the checkpoint in the current format, without a final line break.
func (d *Document) String() string { return strings.TrimSuffix(d.File(), "\n") }

// File returns the text with a final line break.
func (d *Document) File() string {
	var b strings.Builder
	b.Grow(d.roughLength())
	b.WriteString(legend + "\n" + unfinishedLine(d.Unfinished))
	for i := range d.Entries {
		e := &d.Entries[i]
		if i == 0 || e.Section != d.Entries[i-1].Section {
			b.WriteString("\n## " + Title(e.Section) + "\n")
		} else if e.Section == layout.History && (e.Speaker == state.User || e.Speaker == state.Command) {
			b.WriteByte('\n')
		}
		writeEntry(&b, e)
	}
	if len(d.Names.Names) > 0 {
		names := strings.Join(d.Names.Names, " ")
		fmt.Fprintf(&b, "\n## %s\n- [%d-%d] %s: %s\n", Title(layout.Names), d.Names.From, d.Names.To, namesLabel, names)
	}
	if closing := strings.TrimSpace(d.LeftOut.String() + "\n" + d.Recall); closing != "" {
		b.WriteString("\n## " + recallTitle + "\n" + closing + "\n")
	}
	header := transcript.CheckpointMarker + strconv.Itoa(Version)
	header += fmt.Sprintf(" span=%d digest=%s rules=%d budget=%d", d.Last, d.Digest, d.Rules, d.Budget)
	if d.Tokenizer != "" {
		header += " tokenizer=" + d.Tokenizer
	}
	return header + sealKey + seal(header, b.String()) + " -->\n" + b.String() + endMarker + "\n"
}

// roughLength is about the length of the text, in bytes.
func (d *Document) roughLength() int {
	const frame, head = 1 << 10, 48
	length := frame
	for i := range d.Entries {
		length += head + len(d.Entries[i].Text)
	}
	return length
}

const sealKey = " seal="

// seal digests a checkpoint's header up to the seal, and its body. What editors change
// unasked does not count: line ends, blanks before them, and blank lines.
func seal(header, body string) string {
	h := sha256.New()
	w := bufio.NewWriter(h) // writing to a hash cannot fail
	_, _ = w.WriteString(header)
	for line := range strings.Lines(body) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			_ = w.WriteByte('\n')
			_, _ = w.WriteString(line)
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(h.Sum(nil)[:4])
}

func writeEntry(b *strings.Builder, e *Entry) {
	b.WriteString(e.head())
	opening := ""
	for line := range strings.SplitSeq(e.Text, "\n") {
		b.WriteString(opening)
		opening = "\n>"
		if line != "" {
			b.WriteByte(' ')
			b.WriteString(line)
		}
	}
	b.WriteByte('\n')
	if e.Note != "" {
		b.WriteString(noteLabel + e.Note + "\n")
	}
}

// head returns the part of an entry before its text, up to the colon.
func (e *Entry) head() string {
	bullet, beforeTag := "- [", ""
	if e.Pinned {
		bullet = "* ["
	}
	if e.Tag != "" {
		beforeTag = " "
	}
	facts := writeFacts(e.Speaker, e.Facts)
	if facts != "" {
		facts = " (" + facts + ")"
	}
	return bullet + strconv.Itoa(e.Seq) + "] " + Label(e.Speaker) + beforeTag + e.Tag + facts + ":"
}

// RecallHint returns the line that names a tool for recall, or the command if tool is empty.
func RecallHint(tool string) string {
	if tool == "" {
		return "`continuum recall LOG --query TEXT`, or `--from N --to M`"
	}
	return "Call " + tool + " with query, or with fromSeq and toSeq, the numbers in brackets."
}

// TokenizerName returns the name of the tokenizer that the budget is counted by.
func (d *Document) TokenizerName() string { return cmp.Or(d.Tokenizer, "estimate") }
