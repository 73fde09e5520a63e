package transcript

import (
	"errors"
	"fmt"
	"strings"
)

// decode turns a message with a role, in any host's dialect, into ours. The
// result is valid until the next call.
func (r *reader) decode(o object) ([]Message, error) {
	r.decoded = r.decoded[:0]
	body := o.get("content")
	if body != "" && !body.isString() && !body.isArray() && !body.isObject() {
		return nil, errors.New(`"content" is neither text nor a list of parts`)
	}
	c := r.content(body)
	source := o.get("source")
	if source.get("kind") != "" {
		r.suggest(HarnessInput)
	}
	switch role := o.text("role"); strings.ToLower(role) {
	case "system", "developer":
		m := Message{Kind: System, Text: c.joined(), Images: c.images}
		if isSummary(m.Text) {
			m.Kind = Summary
		}
		r.emit(m)
	case "user", "human":
		r.decodeUser(c, source)
	case "assistant", "model", "ai":
		r.decodeAssistant(c, o)
	case "tool", "function", "toolresult":
		if r.emit(c.results...); len(c.results) == 0 {
			r.emit(c.result(o))
		}
	case "bashexecution":
		if !o.get("excludeFromContext").isTrue() {
			r.emit(Message{Kind: Injected, Text: "$ " + o.text("command") + "\n" + o.text("output")})
		}
	case "compactionsummary":
		r.emit(Message{Kind: Summary, Text: o.text("summary")})
	case "custom", "hookmessage", "branchsummary":
		r.emit(hostMessage(c.joined() + o.text("summary")))
	default:
		return nil, fmt.Errorf("unknown role %.40q", role)
	}
	id := o.text("id")
	for i := range r.decoded {
		r.decoded[i].ID = id
	}
	return r.decoded, nil
}

// decodeLogged is decode for an agent's log, in which one strange message, as
// from an extension, must not cost the rest.
func (r *reader) decodeLogged(record value, o object) []Message {
	messages, err := r.decode(o)
	if err != nil {
		r.unread.add(record)
	}
	return messages
}

func (r *reader) emit(messages ...Message) { r.decoded = append(r.decoded, messages...) }

// suggest names the dialect of a message list from something only it has.
// Anthropic's signs, a "system" key and thinking blocks, are the least sure.
func (r *reader) suggest(format string) {
	if r.Format == "" || r.Format == Anthropic {
		r.Format = format
	}
}

// decodeUser decodes a message in the user's role. Only the Harness says who
// wrote one, in source.
func (r *reader) decodeUser(c content, source value) {
	if r.emit(c.results...); len(c.results) > 0 && len(c.texts)+len(c.images) == 0 {
		return
	}
	last := r.last()
	switch author := source.get("kind").text(); {
	case author == "compact-checkpoint" || source.get("plugin").text() == "compact":
		r.emit(Message{Kind: Summary, Text: c.joined(), Images: c.images})
	case r.scaffold && last != nil && len(last.Calls) > 0:
		r.emit(c.result(nil))
	case author != "" && author != "user", r.scaffold && last != nil && last.Kind == Assistant:
		m := hostMessage(c.joined())
		m.Images = c.images
		r.emit(m)
	default:
		r.splitUserContent(c)
	}
}

func (r *reader) decodeAssistant(c content, o object) {
	m := Message{Kind: Assistant, Text: c.joined(), Calls: c.calls, Images: c.images}
	if m.Text == "" {
		m.Text = o.text("refusal")
	}
	for item := range o.get("tool_calls").elements() {
		r.suggest(ChatCompletions)
		call := item.object()
		if function := call.get("function", "custom"); function != "" {
			m.Calls = append(m.Calls, newCall(call.text("id"), function.object()))
		} else {
			m.Calls = append(m.Calls, newCall(call.text("id"), call))
		}
	}
	if function := o.get("function_call"); function != "" {
		m.Calls = append(m.Calls, newCall("", function.object()))
	}
	if r.scaffold {
		m = withFencedCall(m)
	}
	r.emit(m)
	r.emit(c.results...) // of tools that the provider ran itself
}
