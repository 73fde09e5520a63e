package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// answersWrittenCall emits c as a result if the model has just written a call in its
// text, as in a ReAct loop, and c has the frame of output. Neither alone is evidence.
func (b *Builder) answersWrittenCall(c content) bool {
	last := b.last()
	if last == nil || last.Kind != Assistant || len(last.Calls) > 0 || len(c.texts) == 0 {
		return false
	}
	output, framed := cutOutputFrame(c.joined())
	if !framed {
		return false
	}
	call, written := writtenCall(last.Text)
	if !written {
		return false
	}
	last.Calls = []Call{call}
	b.open(last.Calls)
	b.emit(Message{Kind: Result, Text: output, Images: c.images})
	return true
}

// cutOutputFrame returns text without the frame that says it is a tool's output.
func cutOutputFrame(text string) (output string, framed bool) {
	text = strings.TrimSpace(text)
	if tag := openingTag(text); slices.Contains(resultTags, tag) && strings.HasSuffix(text, "</"+tag+">") {
		return insideElement(text), true
	}
	label, output, found := strings.Cut(text, ":")
	label = strings.ToLower(strings.Trim(label[:min(len(label), 80)], "*# "))
	labels := []string{"observation", "tool result", "tool output", "tool response", "action result", "function result", "execution result of ["}
	return strings.TrimSpace(output), found && hasAnyPrefix(label, labels)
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
