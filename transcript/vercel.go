package transcript

import (
	"cmp"
	"strings"
)

// vercelMessages is the model messages of the Vercel AI SDK.
type vercelMessages struct{}

func (vercelMessages) Name() string { return Vercel }

func (vercelMessages) Recognizes(in *Input) bool {
	return in.hasBlock(func(part object) bool {
		switch part.text("type") {
		case "tool-call", "tool-result":
			return part.get("toolName") != ""
		case "image":
			return part.get("image") != ""
		case "file":
			return part.get("mediaType") != ""
		}
		return part.get("providerOptions") != ""
	})
}

func (vercelMessages) Read(in *Input, b *Builder) error {
	b.dialect = b.addVercelPart
	system := in.top.get("system", "instructions")
	return b.readList(plainText(cmp.Or(system.get("content"), system)), b.decodeItem)
}

func (b *Builder) addVercelPart(c *content, part value, o object) bool {
	switch kind := o.text("type"); {
	case kind == "media" || strings.HasPrefix(kind, "image-") || kind == "file" || strings.HasPrefix(kind, "file-"):
		b.addFile(c, part, cmp.Or(o.text("mediaType", "mimeType"), kind))
	case c.inner:
		return false
	case kind == "tool-result":
		c.results = append(c.results, b.vercelResult(o))
	case strings.HasPrefix(kind, "tool-approval-") || kind == "custom":
		c.procedural = true
	default:
		return false
	}
	return true
}

func (b *Builder) vercelResult(part object) Message {
	output := part.get("output").object()
	kind := output.text("type")
	var c content
	switch kind {
	case "text", "json", "error-text", "error-json":
		c.texts = []string{textOrJSON(output.get("value"))}
	case "execution-denied":
		c.texts = []string{output.text("reason")}
	case "content":
		c = b.output(output.get("value"))
	default:
		c = b.output(part.get("content", "output", "result"))
	}
	m := c.result(part)
	if kind == "execution-denied" {
		m.report(Declined)
	}
	m.Failed = m.Failed || strings.HasPrefix(kind, "error-")
	return m
}
