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

// runsCommands matches a prompt's promise that the command will be run. People ask
// for one code block too.
var runsCommands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\binteract\w*\b[^.\n]{0,30}\b(computer|shell|terminal|environment)|\b(be|is|are) (executed|run)\b|\b(see|receive|get|given) (the|its) (output|result)`)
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
	prompt := messages[0].Text
	return 2*observations >= commands || messages[0].Kind == System && oneCommandRule().MatchString(prompt) && runsCommands().MatchString(prompt)
}

// isObservation reports whether text has the frame that a scaffold puts around output.
func isObservation(text string) bool {
	text = strings.TrimSpace(text)
	return hasAnyPrefix(text, []string{"<returncode>", `{"returncode"`, "Observation:", "OBSERVATION:"}) ||
		strings.HasSuffix(text, "\nbash-$")
}

// emitScaffoldReply emits what a scaffold answers to the model, which has made a call or not.
func (b *Builder) emitScaffoldReply(c content, called bool) {
	if called {
		b.emit(c.result(nil))
	} else {
		b.emitHosts(c)
	}
}

// interjection returns what a person typed into a run of mini-SWE-agent, or "".
func interjection(text string) string {
	for _, opening := range []string{"The user added a new task: ", "Interrupted by user: "} {
		if words, found := strings.CutPrefix(text, opening); found {
			return words
		}
	}
	return ""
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
