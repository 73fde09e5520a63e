package transcript

import (
	"regexp"
	"strings"
	"sync"
)

// oneCommandRule matches the instruction that text-only scaffolds give.
var oneCommandRule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(exactly|only) (one|a single)\b[^.\n]{0,30}\b(code block|command)\b`)
})

// isScaffold reports whether a conversation without tool calls runs commands by
// text. People are shown fenced commands too, and taking their replies for
// output would lose requests, so the prompt or the replies must also show it.
func isScaffold(messages []Message) bool {
	turns, commands, observations := 0, 0, 0
	for i := range messages {
		if messages[i].Kind != Assistant {
			continue
		}
		turns++
		if _, _, ok := cutLastFence(messages[i].Text); ok {
			commands++
			if i+1 < len(messages) && isObservation(messages[i+1].Text) {
				observations++
			}
		}
	}
	if commands == 0 || 2*commands < turns {
		return false
	}
	return 2*observations >= commands || messages[0].Kind == System && oneCommandRule().MatchString(messages[0].Text)
}

// isObservation reports whether text has the frame that a scaffold puts around output.
func isObservation(text string) bool {
	text = strings.TrimSpace(text)
	return hasAnyPrefix(text, []string{"<returncode>", `{"returncode"`, "Observation:", "OBSERVATION:"}) ||
		strings.HasSuffix(text, "\nbash-$")
}

// withFencedCall turns the last fenced block of m into a call.
func withFencedCall(m Message) Message {
	if rest, command, ok := cutLastFence(m.Text); ok {
		m.Text = rest
		m.Calls = []Call{{Name: "bash", Args: []Arg{{"command", command}}}}
	}
	return m
}

// cutLastFence returns text without its last fenced block, and the block's body.
// A fence with a language opens a block, so blocks inside a command stay in it.
func cutLastFence(text string) (rest, body string, ok bool) {
	if !strings.Contains(text, "```") {
		return text, "", false
	}
	var open, bodyStart, depth, offset int
	var before, after string
	for line := range strings.Lines(text) {
		switch fence := strings.TrimSpace(line); {
		case !strings.HasPrefix(line, "```"):
		case depth == 0:
			open, bodyStart, depth = offset, offset+len(line), 1
		case strings.Trim(fence, "`") != "":
			depth++
		default:
			if depth--; depth == 0 {
				before, body, after, ok = text[:open], text[bodyStart:offset], text[offset+len(line):], true
			}
		}
		offset += len(line)
	}
	if !ok {
		return text, "", false
	}
	return strings.TrimSpace(before + after), strings.TrimSpace(body), true
}
