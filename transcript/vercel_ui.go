package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// vercelUIMessages is the messages that the Vercel AI SDK's useChat keeps. One
// assistant message holds all the steps of a turn, and a call holds its result.
type vercelUIMessages struct{}

func (vercelUIMessages) Name() string { return VercelUI }

func (vercelUIMessages) Recognizes(in *Input) bool {
	return in.hasMessage(func(o object) bool {
		return o.get("role") != "" && (o.get("parts").first().get("type") != "" || o.get("toolInvocations") != "")
	})
}

func (vercelUIMessages) Read(in *Input, b *Builder) error {
	b.dialect = b.addVercelUIPart
	return b.readList(plainText(in.top.get("system", "instructions")), func(o object) error {
		parts, role := o.get("parts"), o.author("role")
		switch {
		case role == "data":
			return nil
		case parts.first() == "":
			c := b.content(o.get("content"))
			for invocation := range o.get("toolInvocations").elements() {
				b.addVercelTool(&c, invocation.object())
			}
			return b.decodeRole(role, c, o)
		case role != "assistant":
			return b.decodeRole(role, b.content(parts), o)
		}
		b.emitSteps(slices.Collect(parts.elements()), b.addBlock)
		for i := range b.decoded {
			b.decoded[i].ID = o.text("id")
		}
		return nil
	})
}

func (b *Builder) addVercelUIPart(c *content, part value, o object) bool {
	switch kind := o.text("type"); {
	case c.inner:
		return false
	case kind == "tool-invocation":
		b.addVercelTool(c, o.get("toolInvocation").object())
	case kind == "dynamic-tool" || strings.HasPrefix(kind, "tool-") && o.get("state") != "":
		b.addVercelTool(c, o)
	case kind == "step-start" || strings.HasPrefix(kind, "source") || strings.HasPrefix(kind, "data-"):
		// The model is not shown these.
	default:
		return b.addVercelPart(c, part, o)
	}
	return true
}

// addVercelTool adds a call, and its result if it has ended.
func (b *Builder) addVercelTool(c *content, o object) {
	name := cmp.Or(o.text("toolName"), strings.TrimPrefix(o.text("type"), "tool-"))
	c.calls = append(c.calls, newCall(o.text("toolCallId"), name, o.get("input", "args", "rawInput")))
	output := o.get("output", "result")
	if blocks := output.get("content"); blocks.first().get("type") != "" {
		output = blocks // of an MCP server
	}
	m := b.output(output).result(o)
	switch o.text("state") {
	case "result", "output-available":
		m.Failed = o.get("output", "result").get("isError").isTrue()
	case "output-error":
		m.Text, m.Failed = o.text("errorText"), true
	case "output-denied":
		m.Text = o.get("approval").get("reason").text()
		m.report(Declined)
	default:
		return
	}
	c.results = append(c.results, m)
}
