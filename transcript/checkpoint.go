package transcript

import (
	"slices"
	"strings"
)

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
