package transcript

import (
	"slices"
	"strings"
)

// splitUserContent emits the summary, the injected text and the request that content
// in the user's role holds. Vouched reports the host's word that a person wrote it.
func (b *Builder) splitUserContent(c content, vouched bool) {
	start := len(b.decoded)
	for _, i := range c.foreign {
		b.note(b.record, "took for the host's, not the user's, a block of an unknown kind", "")
		c.texts[i] = asHosts(c.texts[i])
	}
	texts := partCheckpoints(c.texts)
	if n := b.summaryLength(texts); n > 0 {
		b.emit(Message{Kind: Summary, Text: strings.Join(texts[:n], "\n")})
		texts = texts[n:]
	}
	var injected []string
	typed := texts[:0]
	for _, text := range texts {
		before, words, after := peel(text)
		if !vouched && isUnknownWrapper(words) {
			b.doubts = append(b.doubts, doubt{b.record, words})
			injected = append(injected, before, words, after)
			continue
		}
		if words != "" {
			typed = append(typed, words)
		}
		if before != "" || after != "" {
			injected = append(injected, before, after)
		}
	}
	injected = slices.DeleteFunc(injected, isEmpty)
	summarised := len(b.decoded) > start
	asks := len(typed) > 0 || len(c.images) > 0 && len(injected) == 0 && !summarised
	others := asks || len(b.decoded) > 0
	aside := Message{Kind: Injected, Text: strings.Join(injected, "\n")}
	if !others || len(injected) > 0 && !b.oneToOne {
		b.emit(aside)
	}
	if asks {
		b.emit(Message{Kind: Request, Text: strings.Join(typed, "\n"), Images: c.images, Place: contextPlace(aside.Text)})
	} else if len(b.decoded) > start {
		b.decoded[start].Images = c.images
	}
}

// hostMessage returns text that the host is known to have written.
func hostMessage(text string) Message {
	if isSummary(text) || markerLine(text) >= 0 && !isOutput(strings.TrimSpace(text)) {
		return Message{Kind: Summary, Text: text}
	}
	return Message{Kind: Injected, Text: text}
}

// shellEscape returns the message for a command that the user ran through the host.
func shellEscape(command, output string) Message {
	return Message{Kind: Injected, Text: "$ " + command + "\n" + output}
}

// asHosts frames text so that it is never read as a request.
func asHosts(text string) string { return "<" + hostTag + ">\n" + text + "\n</" + hostTag + ">" }

// isOutput reports whether text is a program's or another agent's, passed on by the host.
func isOutput(text string) bool {
	tag := openingTag(text)
	return tag == "task-notification" || tag == "returncode" || isOutputTag(tag)
}

// isHostText reports whether text holds nothing that a person typed.
func isHostText(text string) bool {
	_, words, _ := peel(text)
	return text != "" && (words == "" || isUnknownWrapper(words))
}

// disown makes the host's what would pass as requests.
func disown(messages []Message) {
	for i := range messages {
		if messages[i].Kind == Request {
			messages[i].Kind, messages[i].MidTurn = Injected, false
		}
	}
}

// peel splits text into the words that a person typed and what the host put
// before and after them. Text that the host left alone is returned unchanged.
func peel(text string) (before, words, after string) {
	trimmed := strings.TrimSpace(text)
	start := hostPrefix(trimmed)
	end := start + len(withoutTrailing(trimmed[start:], isContextTag))
	before, words, after = strings.TrimSpace(trimmed[:start]), trimmed[start:end], strings.TrimSpace(trimmed[end:])
	switch openingTag(words) {
	case "command-name", "command-message":
		name, args := slashCommand(words)
		// The instructions of /compact are for the host's summariser, not for the agent.
		if args == "" || name == "/compact" {
			return trimmed, "", ""
		}
		words = name + " " + args
	case "bash-input":
		words = "!" + element(words, "bash-input")
	default:
		if words != "" && len(words) == len(trimmed) {
			words = text
		}
	}
	return before, words, after
}

// slashCommand returns the command, with its slash, and the arguments in Claude Code's record of one.
func slashCommand(text string) (name, args string) {
	return "/" + strings.TrimPrefix(element(text, "command-name"), "/"), element(text, "command-args")
}

// hostPrefix returns the length of the host's text at the start of text, with
// the white space after it.
func hostPrefix(text string) int {
	rest := text
	for rest != "" {
		end := -1
		switch tag := openingTag(rest); {
		case opensHostText(rest):
			end = len(rest)
		case hasAnyPrefix(rest, hostLines):
			line, _, _ := strings.Cut(rest, "\n")
			end = len(line)
		case strings.HasPrefix(rest, "# Context from my IDE setup:"), strings.HasPrefix(rest, "# Files mentioned by the user:"):
			end = indexAfter(rest, "\n## My request for Codex:", strings.Index)
		case isOutputTag(tag):
			end = indexAfter(rest, "</"+tag+">", strings.LastIndex)
		case isContextTag(tag):
			if end = elementEnd(rest, tag); end < 0 {
				end = indexAfter(rest, "</"+tag+">", strings.LastIndex)
			}
		}
		if end < 0 {
			break
		}
		rest = strings.TrimLeft(rest[end:], whiteSpace)
	}
	return len(text) - len(rest)
}

// withoutTrailing cuts the elements that end text and whose tags pass the test,
// each of which must start a line.
func withoutTrailing(text string, isHosts func(tag string) bool) string {
	for first := true; ; first = false {
		trimmed := strings.TrimRight(text, whiteSpace)
		if !strings.HasSuffix(trimmed, ">") {
			return text
		}
		tag, closes := strings.CutPrefix(trimmed[strings.LastIndexByte(trimmed, '<')+1:len(trimmed)-1], "/")
		if !closes || !isHosts(tag) {
			return text
		}
		opening := "\n<" + tag + ">"
		start := strings.LastIndex(trimmed, opening)
		if start < 0 {
			return text
		}
		// A file that the element quotes may hold another.
		if first {
			if outer := strings.Index(trimmed, opening); outer+1+elementEnd(trimmed[outer+1:], tag) == len(trimmed) {
				start = outer
			}
		}
		text = strings.TrimRight(trimmed[:start], "\r\n")
	}
}

// withoutReminders cuts the reminders that a host appends to a tool's output.
func withoutReminders(output string) string {
	return withoutTrailing(output, func(tag string) bool { return tag == "system-reminder" })
}
