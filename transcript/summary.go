package transcript

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// CheckpointMarker starts the line that names a checkpoint's format version. A
// message in the user's or system's role that holds such a line is a [Summary], less
// whatever a person typed around it.
const CheckpointMarker = "<!-- continuum checkpoint v"

// CheckpointEnd is the line that ends a checkpoint.
const CheckpointEnd = "<!-- end -->"

// summaryOpenings are how hosts introduce the summary of a compaction.
var summaryOpenings = []string{
	"This session is being continued from a previous conversation",        // Claude Code, Cline
	"Another language model started to solve this problem and produced",   // Codex
	"You were originally given instructions from a user over one or more", // Codex, older
	"The conversation history before this point was compacted into",       // pi
	"This is an automatically generated checkpoint condensing",            // Harness
	"You are picking up work from a previous AI agent",                    // Terminus
	"Here are the answers the other agent provided.",
	"You are in the middle of a conversation that has been summarized", // Deep Agents
	"<compacted-summary>",
	"<state_snapshot>", // Gemini CLI
}

// summaryHeading matches the headings that frameworks give a summary. A person who
// asks for one, or tells of a conversation with someone else, goes on differently.
var summaryHeading = sync.OnceValue(func() *regexp.Regexp {
	const earlier, talk = `((earlier|previous|prior) )?`, `(conversation|context|chat)( history)?`
	return regexp.MustCompile(`(?i)^[#*\[<( ]*((here is|here's|the following is|this is|below is) )?((a|the) )?` +
		`(summary of ((the|our) )?` + earlier + talk + `( (to date|so far|earlier))?|` + earlier + talk + `[ _-](summary|compaction))` +
		`( [—–-] [^\]\n]*\]|[*]*[:\]>)]|[*]*\r?\n)`)
})

// hasSummaryHeading reports whether text opens as a framework's summary does. A person
// may head their own notes so, but only a framework puts them before the conversation.
func (b *Builder) hasSummaryHeading(text string) bool {
	const longestOpening = 2 // responses that a framework keeps before its summary
	text = strings.TrimSpace(text)
	opening := text[:min(len(text), 120)]
	if !b.oneToOne || b.responses > longestOpening && !hasAnyPrefix(opening, []string{"[", "<"}) {
		return false
	}
	mentioned := strings.Contains(opening, "ummary") || strings.Contains(opening, "UMMARY") || strings.Contains(opening, "OMPACTION")
	return mentioned && summaryHeading().MatchString(opening)
}

// isSummary reports whether text is a checkpoint, or opens as a known host's summary.
func isSummary(text string) bool {
	text = strings.TrimSpace(text)
	if isOutput(text) {
		return false
	}
	if hasAnyPrefix(text[hostPrefix(text):], summaryOpenings) {
		return true
	}
	at := markerLine(text)
	return at >= 0 && isFrame(text[:at])
}

// summaryLength returns how many of a message's texts, from the first, make up a
// summary and its frame.
func (b *Builder) summaryLength(texts []string) int {
	n := 0
	for i, text := range texts {
		if isSummary(text) || b.hasSummaryHeading(text) || n > 0 && strings.HasPrefix(strings.TrimSpace(text), "</") {
			n = i + 1
		}
	}
	return n
}

// markerLine returns the offset of the first line that starts with the marker, or -1.
func markerLine(text string) int {
	if strings.HasPrefix(text, CheckpointMarker) {
		return 0
	}
	if i := strings.Index(text, "\n"+CheckpointMarker); i >= 0 {
		return i + 1
	}
	return -1
}

// isFrame reports whether the text before a checkpoint is a host's introduction: nothing,
// one phrase that ends in a colon, or an announcement of a summary that is one line or
// ends in an opening tag.
func isFrame(before string) bool {
	const longest = 600 // bytes
	before = strings.ToLower(strings.TrimSpace(before))
	announces := slices.ContainsFunc([]string{"summar", "compact", "condens", "context", "checkpoint"}, func(word string) bool {
		return strings.Contains(before, word)
	})
	leadsIn := strings.HasSuffix(before, ":") && !strings.ContainsAny(before, ".!?\n")
	return before == "" || leadsIn && len(before) <= longest || len(before) <= longest && announces && (strings.HasSuffix(before, ">") || !strings.Contains(before, "\n"))
}

// partCheckpoints splits a text that holds a whole checkpoint and a person's words into
// the checkpoint, with its frame, and those words.
func partCheckpoints(texts []string) []string {
	for i, text := range texts {
		start := markerLine(text)
		if start < 0 || isOutput(strings.TrimSpace(text)) {
			continue
		}
		_, after, whole := strings.Cut(text[start:], "\n"+CheckpointEnd)
		for whole && strings.HasPrefix(strings.TrimSpace(after), "</") && strings.Contains(after, ">") {
			_, after, _ = strings.Cut(after, ">")
		}
		if isSummary(text) {
			start = 0
		}
		if typed := strings.TrimSpace(text[:start] + after); whole && typed != "" {
			return slices.Concat([]string{text[start : len(text)-len(after)]}, texts[:i], []string{typed}, texts[i+1:])
		}
	}
	return texts
}
