package transcript

import (
	"slices"
	"strings"
)

// langChainMessages is LangChain's messages in any of their saved forms: stored
// ({type, data}), serialised constructors ({lc, id, kwargs}) or plain ({type, content}).
type langChainMessages struct{}

func (langChainMessages) Name() string { return LangChain }

func (langChainMessages) Recognizes(in *Input) bool {
	return in.hasMessage(func(o object) bool {
		kind, fields := langChainFields(o)
		return o.get("role") == "" && fields.has("content") && slices.Contains([]string{"human", "ai", "system", "tool", "chat"}, kind)
	})
}

func (langChainMessages) Read(_ *Input, b *Builder) error {
	b.dialect = b.addLangChainBlock
	return b.readList("", b.decodeLangChain)
}

// langChainFields returns the type of a message, such as "human", and its fields.
func langChainFields(o object) (kind string, fields object) {
	kind, fields = o.text("type"), o
	if inner := o.get("kwargs", "data"); inner.isObject() {
		fields = inner.object()
	}
	if kind == "constructor" {
		for name := range o.get("id").elements() {
			kind = name.text()
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(kind), "chunk"), "message"), fields
}

func (b *Builder) decodeLangChain(o object) error {
	role, fields := langChainFields(o)
	extra := fields.get("additional_kwargs").object()
	switch role {
	case "remove":
		return nil
	case "", "chat", "generic":
		role = fields.text("role")
	}
	c := b.content(fields.get("content"))
	if extra.text("lc_source") == "summarization" {
		b.emit(Message{Kind: Summary, ID: fields.text("id"), Text: c.joined()})
		return nil
	}
	if fields.get("tool_calls").first() == "" && len(c.calls) == 0 {
		c.calls = chatCalls(extra)
	}
	if len(c.calls) == 0 {
		c.calls = chatCalls(object{{"tool_calls", fields.get("invalid_tool_calls")}})
	}
	if err := b.decodeRole(role, c, fields); err != nil {
		return err
	}
	if role == "tool" && fields.text("status") == "error" {
		for i := range b.decoded {
			b.decoded[i].Failed = true
		}
	}
	return nil
}

// addLangChainBlock reads the standard blocks that no provider has.
func (b *Builder) addLangChainBlock(c *content, _ value, o object) bool {
	if c.inner {
		return false
	}
	switch o.text("type") {
	case "tool_call", "function_call":
		c.calls = append(c.calls, callOf(o.text("call_id", "id"), o))
	case "functionCall", "tool_call_chunk", "input_json_delta":
		// The message's own list has the call.
	case "server_tool_call":
		c.calls = append(c.calls, callOf(o.text("id"), o))
	case "server_tool_result":
		m := b.output(o.get("output")).result(o)
		m.Failed = o.text("status") == "error"
		c.results = append(c.results, m)
	default:
		return false
	}
	return true
}
