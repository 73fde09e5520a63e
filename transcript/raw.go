package transcript

import (
	"iter"
	"slices"
	"strings"
)

// RawTexts yields, for each record of the file in order, all that any reader might take for
// a text: its strings and numbers, those of JSON inside a string, its objects as they are
// written, and the blocks of a list joined by line ends. The first is for a system prompt
// beside the list. It includes reasoning, and what was rewound or redacted, so it is for
// checking a quote and never for making one.
func (t *Transcript) RawTexts() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		if !yield(appendRawTexts(nil, t.source.wrapper.object().get("system", "instructions"), 0)) {
			return
		}
		for _, record := range t.source.records {
			if !yield(appendRawTexts(nil, record, 0)) {
				return
			}
		}
	}
}

func appendRawTexts(texts []string, v value, depth int) []string {
	const deepest = 16 // levels; each repeats the text of those below
	switch {
	case v.isNull() || depth > deepest:
		return texts
	case v.isString():
		text := v.text()
		if _, words, _ := peel(text); words != text && words != "" {
			texts = append(texts, words)
		} else if name, args := slashCommand(text); args != "" {
			texts = append(texts, name+" "+args)
		}
		return appendRawTexts(append(texts, text), embedded(text), depth+1)
	case v.isObject():
		for _, member := range v.members() {
			texts = appendRawTexts(texts, member, depth+1)
		}
	case v.isArray():
		var blocks []string
		for element := range v.elements() {
			texts = appendRawTexts(texts, element, depth+1)
			switch {
			case element.isString():
				blocks = append(blocks, element.text())
			case element.get("text").isString():
				blocks = append(blocks, element.get("text").text())
			case element.get("type") == "":
				blocks = append(blocks, string(element))
			}
		}
		if len(blocks) > 1 {
			texts = append(texts, strings.Join(blocks, "\n"))
		}
	}
	return append(texts, string(v))
}

// IsPlain reports whether the conversation is a list in which the roles alone say who
// speaks, so that there is only one way to read it.
func (t *Transcript) IsPlain() bool {
	if t.Format != ChatCompletions && t.Format != Anthropic || len(t.Warnings) > 0 || len(t.source.origin) < len(t.Messages) {
		return false
	}
	mayCallByText := t.ToolCalls() == 0
	for i, m := range t.Messages {
		switch m.Kind {
		case Injected, Summary:
			return false
		case Request:
			if hasAnyPrefix(strings.TrimSpace(m.Text), []string{"#", "<"}) {
				return false
			}
		case Assistant:
			if mayCallByText && strings.Contains(m.Text, "```") {
				return false
			}
		case Result:
			record := t.source.records[t.source.origin[i]]
			isResultBlock := func(block value) bool { return block.get("tool_use_id") != "" }
			if record.get("role").text() == "user" && !slices.ContainsFunc(slices.Collect(record.get("content").elements()), isResultBlock) {
				return false
			}
		case System:
		}
	}
	return true
}
