package atoms

import (
	"slices"
	"strings"
)

// An Entry is one item of a checkpoint: a quote with its cuts marked, or a fact.
type Entry struct {
	Passage
	// From is the first message of a cited range that ends at Seq, or 0.
	From    int
	Section Section
	// Pinned reports that the entry holds a support.
	Pinned bool
}

// totals counts what a checkpoint must either show or own up to leaving out.
type totals struct {
	requests, todos, done, files int
	// checked reports that a check ran, or may have.
	checked bool
}

// The nouns that remarks count, and the one remark without a count.
const (
	omittedRequest   = "earlier request"
	shortenedRequest = "shortened request"
	omittedTodo      = "open to-do"
	omittedDone      = "done to-do"
	omittedFile      = "more changed file"
	omittedMessage   = "earlier message"
	remarkUnchecked  = "these messages run no test, build or lint command"
)

// Remarks returns the entries that say what the given ones leave out, and whether
// they hold every request whole.
func (s *Set) Remarks(entries []Entry) (remarks []Entry, requestsWhole bool) {
	left := s.x.totals
	shortened, firstVerbatim := 0, 0
	for i := range entries {
		switch e := &entries[i]; {
		case e.Speaker == User:
			left.requests--
			if !s.x.isWholeRequest(e) {
				shortened++
			}
		case e.IsOpenTodo():
			left.todos--
		case e.Speaker == Todo && e.Note == todoDone:
			left.done--
		case e.Speaker == File && e.Note != "":
			left.files--
		case e.Section == Verbatim && e.Speaker != Remark && firstVerbatim == 0:
			firstVerbatim = e.Seq
		}
	}
	remark := func(section Section, text string) {
		remarks = append(remarks, Entry{Passage: Passage{Speaker: Remark, Text: text}, Section: section})
	}
	counted := func(section Section, n int, noun, rest string) {
		if n > 0 {
			remark(section, count(n, noun)+rest)
		}
	}
	counted(Intent, left.requests, omittedRequest, " not shown")
	counted(Intent, shortened, shortenedRequest, "")
	counted(PendingJobs, left.todos, omittedTodo, " not shown")
	counted(PendingJobs, left.done, omittedDone, " not shown")
	if !left.checked && s.x.totals.files > 0 {
		remark(CurrentWork, remarkUnchecked)
	}
	if s.x.earlier.omittedFiles > 0 {
		counted(FilesAndCode, left.files, omittedFile, " at most")
	} else {
		counted(FilesAndCode, left.files, omittedFile, "")
	}
	counted(Verbatim, firstVerbatim-1, omittedMessage, " not shown; requests and to-dos are above")
	return remarks, left.requests == 0 && shortened == 0
}

func (x *extraction) isWholeRequest(e *Entry) bool {
	i, found := slices.BinarySearchFunc(x.turns, e.Seq, func(t turn, seq int) int { return x.Passages[t.request].Seq - seq })
	if !found {
		return false
	}
	request := x.turns[i].request
	cutBefore := request < x.firstPassage && x.earlier.shortened && strings.Contains(e.Text, Cut)
	return !cutBefore && slices.Equal(strings.Fields(e.Text), strings.Fields(prefix(x.Passages[request].Text, float64(len(e.Text)+blockTokens))))
}
