package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// clineSession is the messages.json of a session of the Cline SDK, which Cline's
// command line uses.
type clineSession struct{}

func (clineSession) Name() string { return ClineSDK }

func (clineSession) Recognizes(in *Input) bool {
	return in.top.get("updated_at") != "" && in.top.get("agent") != "" && in.list != "" || in.opensWith(func(o object) bool {
		content := o.get("content")
		return o.author("role") == "user" && strings.Contains(string(content[:min(len(content), 128)]), `<user_input mode=\"`)
	})
}

func (clineSession) Read(in *Input, b *Builder) error {
	b.dialect = b.addClineBlock
	return b.readList(in.top.text("system_prompt"), func(o object) error {
		kind := o.get("metadata").get("kind").text()
		if o.author("role") != "user" {
			return b.decodeItem(o)
		}
		c := b.content(o.get("content"))
		switch {
		case strings.Contains(kind, "summary"):
			b.emit(Message{Kind: Summary, Text: c.joined()})
		case strings.HasSuffix(kind, "notice") || strings.HasSuffix(kind, "reminder"):
			b.emitHosts(c)
		default:
			for i, text := range c.texts {
				if tag := openingTag(text); tag == "user_input" || tag == "user_command" {
					c.texts[i] = insideElement(text)
				}
			}
			return b.decodeRole("user", c, o)
		}
		return nil
	})
}

func (b *Builder) addClineBlock(c *content, _ value, o object) bool {
	switch kind := o.text("type"); {
	case c.inner:
		return false
	case kind == "file":
		c.texts = append(c.texts, asHosts(o.text("path")+"\n"+o.text("content")))
	case kind == "tool_result":
		c.results = append(c.results, b.clineSDKResult(o))
	default:
		return false
	}
	return true
}

// clineSDKResult unwraps a result that has an entry for each of a call's commands or files.
func (b *Builder) clineSDKResult(block object) Message {
	body := block.get("content")
	wrapped := cmp.Or(embedded(body.text()), body)
	entries := []value{wrapped}
	if wrapped.isArray() {
		entries = slices.Collect(wrapped.elements())
	}
	c, end := content{inner: true}, Succeeded
	for _, entry := range entries {
		o := entry.object()
		if !o.has("query") || !o.has("success") {
			return b.output(body).result(block)
		}
		b.addBlocks(&c, o.get("result"))
		b.addBlocks(&c, o.get("error"))
		if !o.get("success").isTrue() {
			end = Errored
		}
	}
	c.texts = slices.DeleteFunc(c.texts, isEmpty)
	m := c.result(block)
	if len(entries) > 0 && !m.Failed {
		m.report(end)
	}
	return m
}
