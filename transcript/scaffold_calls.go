package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// answersWrittenCall emits c as output if it has the frame of that, and the model has
// just acted, as in a ReAct loop. Neither alone is evidence.
func (b *Builder) answersWrittenCall(c content) bool {
	last := b.last()
	if last == nil || last.Kind != Assistant || len(c.texts) == 0 || len(c.results) > 0 {
		return false
	}
	output, framed := cutOutputFrame(c.joined())
	if !framed && !embedded(c.texts[0]).isObject() {
		return false
	}
	if len(last.Calls) == 0 {
		if call, written := writtenCall(last.Text); written {
			last.Calls = []Call{call}
			b.open(last.Calls)
		}
	}
	switch {
	case len(last.Calls) > 0:
		b.emit(Message{Kind: Result, Text: output, Images: c.images})
	case framed && b.isInLoop(last.Text):
		b.emit(Message{Kind: Injected, Text: c.joined(), Images: c.images})
	default:
		return false
	}
	return true
}

// isInLoop reports whether a response that makes no known kind of call awaits output.
func (b *Builder) isInLoop(response string) bool {
	prompted := b.messages[0].Kind == System && strings.Contains(b.messages[0].Text, "Observation")
	acts := strings.Contains("\n"+response, "\nThought:") || embedded(response).isObject()
	return (prompted || acts) && !strings.Contains(strings.ToLower(response), "final answer")
}

// cutOutputFrame returns text without the frame that says it is a tool's output.
func cutOutputFrame(text string) (output string, framed bool) {
	text = strings.TrimSpace(text)
	if tag := openingTag(text); slices.Contains(resultTags, tag) && strings.HasSuffix(text, "</"+tag+">") {
		return insideElement(text), true
	}
	const longest = 80 // bytes of a label
	label, _, found := strings.Cut(text[:min(len(text), longest)], ":")
	labels := []string{
		"observation", "tool result", "tool output", "tool response", "action result", "function result", "execution result of [", "call id",
	}
	if !found || !hasAnyPrefix(strings.ToLower(strings.TrimLeft(label, "*#[ ")), labels) {
		return text, false
	}
	return strings.TrimSpace(text[len(label)+1:]), true
}

// writtenCall returns a call that a response makes in its text.
func writtenCall(text string) (Call, bool) {
	if at := strings.LastIndex(text, "<tool_call>"); at >= 0 {
		inside, _, _ := strings.Cut(text[at+len("<tool_call>"):], "</tool_call>")
		if o := embedded(inside).object(); o.text("name") != "" {
			return callOf("", o), true
		}
	}
	for _, opening := range []string{"<function=", `<invoke name="`} {
		if at := strings.LastIndex(text, opening); at >= 0 {
			name, arguments, _ := strings.Cut(text[at+len(opening):], ">")
			return NewCall("", strings.TrimSuffix(name, `"`), strings.TrimSpace(arguments)), true
		}
	}
	offset := 0
	for line := range strings.Lines(text) {
		label, action, found := strings.Cut(line, ":")
		if found && strings.EqualFold(strings.Trim(label, "*# 0123456789"), "action") {
			action = strings.Trim(action, "*` \r\n")
			name := action[:strings.IndexAny(action+" ", " ([{:")]
			arguments := text[offset+len(label)+1:]
			if _, input, given := strings.Cut(arguments, "Action Input:"); given {
				arguments = input
			}
			return NewCall("", cmp.Or(name, "action"), strings.TrimSpace(arguments)), true
		}
		offset += len(line)
	}
	return Call{}, false
}
