package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// editPi returns what a context_edit leaves of the originals of a message. It may be a
// redaction, so nothing of them remains but their numbers.
func (b *Builder) editPi(originals []Message, message object, replacement value) []Message {
	var edited []Message
	if content := replacement.get("content"); !content.isNull() {
		edited = slices.Clone(b.decodePi(b.record, slices.Insert(slices.Clone(message), 0, member{"content", content})))
		if !isAbridged(plainText(content), plainText(message.get("content"))) {
			disown(edited)
		}
	}
	edited = slices.DeleteFunc(edited, func(m Message) bool { return m.Kind != Result && m.isEmpty() })
	originals = slices.DeleteFunc(originals, func(m Message) bool { return m.Kind != Result && m.isEmpty() })
	for len(edited) < len(originals) {
		edited = append(edited, Message{Kind: Injected, Text: "[removed from the context]"})
	}
	return edited
}

// isAbridged reports whether most words of text come from original, as when a secret
// is masked. Otherwise the words are an extension's, not the user's.
func isAbridged(text, original string) bool {
	known := map[string]bool{}
	for word := range strings.FieldsSeq(original) {
		known[word] = true
	}
	balance := 0
	for word := range strings.FieldsSeq(text) {
		if known[word] {
			balance += len(word)
		} else {
			balance -= len(word)
		}
	}
	// Scripts without spaces have no words to compare.
	half := len(text) / 2
	return balance >= 0 || strings.HasPrefix(original, text[:half]) || strings.HasSuffix(original, text[half:])
}

// piPrompt replays the system messages that patch the prompt and the tools by name.
type piPrompt struct{ sections, tools patched }

func (p *piPrompt) patch(message object) {
	for _, section := range message.get("sections").object() {
		p.sections.set(section.key, section.value)
	}
	for tool := range message.get("toolsRemoved").elements() {
		p.tools.set(cmp.Or(tool.get("name"), tool).text(), "")
	}
	for tool := range message.get("toolsAdded").elements() {
		p.tools.set(tool.get("name").text(), tool)
	}
}

func (p *piPrompt) current() (prompt string, tools value) {
	var sections, declarations []string
	for _, section := range p.sections.object {
		if section.isString() {
			sections = append(sections, section.text())
		}
	}
	for _, tool := range p.tools.object {
		if tool.isObject() {
			declarations = append(declarations, string(tool.value))
		}
	}
	if len(declarations) > 0 {
		tools = value("[" + strings.Join(declarations, ",") + "]")
	}
	return strings.Join(sections, "\n\n"), tools
}

// patched is an object whose members keep their places when they change.
type patched struct {
	object
	at map[string]int
}

func (p *patched) set(key string, v value) {
	if i, known := p.at[key]; known {
		p.object[i].value = v
		return
	}
	if p.at == nil {
		p.at = map[string]int{}
	}
	p.at[key] = len(p.object)
	p.object = append(p.object, member{key, v})
}
