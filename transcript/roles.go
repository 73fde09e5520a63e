package transcript

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// decodeMessage emits the messages of a record with a role and content.
func (b *Builder) decodeMessage(o object) error {
	body := o.get("content")
	if body.isString() {
		b.text[0] = body.text()
		return b.decodeRole(o.author("role"), content{texts: b.text[:]}, o)
	}
	if body != "" && !body.isArray() && !body.isObject() {
		return errors.New(`"content" is neither text nor a list of parts`)
	}
	return b.decodeRole(o.author("role"), b.content(body), o)
}

// decodeRole emits the content of the message o, which has that role.
func (b *Builder) decodeRole(role string, c content, o object) error {
	start := len(b.decoded)
	switch strings.ToLower(role) {
	case "system", "developer":
		m := Message{Kind: System, Text: c.joined(), Images: c.images}
		if isSummary(m.Text) {
			m.Kind = Summary
		}
		b.emit(m)
	case "user", "human":
		b.decodeUser(c, o)
	case "assistant", "model", "ai":
		b.decodeAssistant(c, o)
	case "tool", "function", "toolresult":
		b.emit(c.results...)
		if len(c.results) == 0 && !c.procedural {
			b.emit(c.result(o))
		}
	case "exit": // mini-SWE-agent's last word
		b.emitHosts(c)
	default:
		if !b.decodePiRole(role, c, o) {
			return unknownRole(role)
		}
	}
	id := o.text("id")
	for i := start; i < len(b.decoded); i++ {
		b.decoded[i].ID = id
	}
	return nil
}

// decodeLogged returns the messages of o, which is part of a record in an agent's log.
func (b *Builder) decodeLogged(record value, o object) []Message {
	b.record = record
	b.skipOn(b.decodeMessage(o))
	return b.take()
}

// skipOn warns of a message that could not be decoded. In an agent's log one strange
// message, as from an extension, must not cost the rest.
func (b *Builder) skipOn(err error) {
	if err != nil {
		b.note(b.record, "skipped a message with an unknown role or content", "")
	}
}

// decodeUser decodes a message in the user's role. The Harness says who wrote one,
// in its source.
func (b *Builder) decodeUser(c content, o object) {
	b.emit(c.results...)
	if len(c.results) > 0 && len(c.texts)+len(c.images) == 0 {
		return
	}
	last, source := b.last(), o.get("source")
	switch author := source.get("kind").text(); {
	case author == "compact-checkpoint" || source.get("plugin").text() == "compact":
		b.emit(Message{Kind: Summary, Text: c.joined(), Images: c.images})
	case len(c.texts) == 1 && interjection(c.texts[0]) != "":
		b.emit(Message{Kind: Request, Text: interjection(c.texts[0])})
	case b.scaffold && last != nil && last.Kind == Assistant:
		b.emitScaffoldReply(c, len(last.Calls) > 0)
	case author != "" && author != "user", o.get("extra").get("interrupt_type").text() == "FormatError":
		b.emitHosts(c)
	case o.text("tool_call_id") != "":
		b.emit(c.result(o))
	case b.oneToOne && b.answersWrittenCall(c):
	default:
		b.splitUserContent(c, author == "user")
	}
}

// emitHosts emits content that the host is known to have written.
func (b *Builder) emitHosts(c content) {
	m := hostMessage(c.joined())
	m.Images = c.images
	b.emit(m)
}

func (b *Builder) decodeAssistant(c content, o object) {
	if c.summary != "" {
		b.emit(Message{Kind: Summary, Text: c.summary})
	}
	m := Message{Kind: Assistant, Text: c.joined(), Calls: c.calls, Images: c.images}
	m.Interim = o.text("phase") == "commentary"
	if m.Text == "" {
		m.Text = o.text("refusal")
	}
	listed := chatCalls(o)
	if len(listed) > 0 && len(m.Calls) > 0 {
		// Frameworks list the calls beside the provider's blocks, which may lack the arguments.
		ids := map[string]bool{}
		for _, call := range listed {
			ids[call.ID] = call.ID != ""
		}
		m.Calls = slices.DeleteFunc(m.Calls, func(call Call) bool { return ids[call.ID] })
	}
	m.Calls = append(m.Calls, listed...)
	if b.scaffold {
		m = withFencedCall(m)
	}
	b.emit(m)
	b.emit(c.results...) // of tools that the provider ran itself
}

// emitStep emits one response of a record that holds several, each with its results,
// and empties c.
func (b *Builder) emitStep(c *content) {
	if m := (Message{Kind: Assistant, Text: c.joined(), Calls: c.calls, Images: c.images}); !m.isEmpty() {
		b.emit(m)
	}
	b.emit(c.results...)
	*c = content{}
}

// emitSteps emits the responses in parts, each of which add decodes. A response ends
// where a step starts, or where text follows a result.
func (b *Builder) emitSteps(parts []value, add func(*content, value)) {
	var c content
	for _, part := range parts {
		if kind := part.get("type").text(); kind == "step-start" || kind == "text" && len(c.results) > 0 {
			b.emitStep(&c)
		}
		add(&c, part)
	}
	b.emitStep(&c)
}

// author returns the role, or the like under another key, in lower case.
func (o object) author(key string) string { return strings.ToLower(strings.TrimSpace(o.text(key))) }

func unknownRole(role string) error { return unknownFormat(fmt.Sprintf("unknown role %.40q", role)) }
