package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// cursorTranscript is an agent transcript of Cursor. It holds calls but no results.
type cursorTranscript struct{}

func (cursorTranscript) Name() string { return Cursor }

func (cursorTranscript) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		return o.get("role") != "" && !o.has("content") && o.get("message").get("content") != ""
	})
}

func (cursorTranscript) Read(in *Input, b *Builder) error {
	for _, record := range in.records {
		b.record = record
		o := record.object()
		c := b.content(o.get("message").get("content"))
		switch role := cmp.Or(o.author("role"), "event"); role {
		case "event":
		case "user":
			b.decodeCursorUser(c)
		default:
			for i, text := range c.texts {
				c.texts[i] = strings.TrimSpace(strings.TrimSuffix(text, "[REDACTED]")) // stands for the reasoning
			}
			b.skipOn(b.decodeRole(role, c, nil))
		}
		b.addAll(o.text("id"), b.take())
	}
	return nil
}

// decodeCursorUser takes for typed what is in <user_query>. That comes after the
// attached files, which may hold the tag too.
func (b *Builder) decodeCursorUser(c content) {
	const opening, closing = "<user_query>", "</user_query>"
	text := "\n" + c.joined()
	start := strings.LastIndex(text, "\n"+opening)
	end := strings.LastIndex(text, closing)
	if start < 0 || end < start {
		b.decodeUser(c, nil)
		return
	}
	hosts := slices.DeleteFunc([]string{strings.TrimSpace(text[:start]), strings.TrimSpace(text[end+len(closing):])}, isEmpty)
	b.emit(c.results...)
	b.emit(hostMessage(strings.Join(hosts, "\n")))
	b.emit(Message{Kind: Request, Text: strings.TrimSpace(text[start+len("\n"+opening) : end]), Images: c.images})
}

func isEmpty(text string) bool { return text == "" }
