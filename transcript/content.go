package transcript

import (
	"cmp"
	"strings"
)

// content is the parts of one message, sorted by type.
type content struct {
	texts []string
	// foreign holds the indices of the texts that came from unknown blocks.
	foreign []int
	images  []Image
	calls   []Call
	results []Message
	// summary is a provider's own compaction.
	summary string
	// inner reports that this is the inside of a result, where no block is a call.
	inner bool
	// procedural reports a block that only steers a call, such as an approval.
	procedural bool
}

// content decodes a string, a block or a list of blocks.
func (b *Builder) content(v value) content {
	var c content
	b.addBlocks(&c, v)
	return c
}

// output decodes what a result holds.
func (b *Builder) output(v value) content {
	c := content{inner: true}
	b.addBlocks(&c, v)
	return c
}

func (b *Builder) addBlocks(c *content, v value) {
	if !v.isArray() {
		b.addBlock(c, v)
		return
	}
	for block := range v.elements() {
		b.addBlock(c, block)
	}
}

// addBlock adds a block of the format's dialect, or one that many formats share.
func (b *Builder) addBlock(c *content, block value) {
	if block.isNull() {
		return
	} else if block.isString() {
		c.texts = append(c.texts, block.text())
		return
	}
	o := block.object()
	if b.dialect != nil && b.dialect(c, block, o) {
		return
	}
	switch kind := o.text("type"); {
	case strings.Contains(kind, "thinking") || strings.Contains(kind, "reasoning"):
	case o.get("text", "refusal").isString():
		if !isTextType(kind) {
			c.foreign = append(c.foreign, len(c.texts))
		}
		c.texts = append(c.texts, o.text("text", "refusal"))
	case kind == "image" || kind == "image_url" || kind == "input_image":
		c.images = append(c.images, newImage(block))
	case kind == "" || c.inner && kind != "document":
		// Structured output, such as search results, is read as its JSON.
		c.foreign = append(c.foreign, len(c.texts))
		c.texts = append(c.texts, string(block))
	case strings.HasSuffix(kind, "tool_use") || kind == "tool-call" || kind == "toolCall":
		c.calls = append(c.calls, callOf(o.text("id", "toolCallId"), o))
	case strings.HasSuffix(kind, "tool_result") || kind == "tool-result":
		c.results = append(c.results, b.output(o.get("content", "output", "result")).result(o))
	case kind == "compaction":
		c.summary = plainText(o.get("content"))
	default:
		b.skipBlock(block, kind)
	}
}

func isTextType(kind string) bool {
	switch strings.ToLower(strings.TrimSpace(kind)) {
	case "", "text", "input_text", "output_text", "refusal":
		return true
	}
	return false
}

func (b *Builder) skipBlock(block value, kind string) { b.note(block, "skipped content of type", kind) }

// addFile adds a block that holds a file of that media type, if it is a picture.
func (b *Builder) addFile(c *content, block value, mediaType string) {
	if strings.HasPrefix(mediaType, "image") {
		c.images = append(c.images, newImage(block))
	} else {
		b.skipBlock(block, cmp.Or(mediaType, "file"))
	}
}

func (c content) joined() string { return strings.Join(c.texts, "\n") }

// result makes c the output of the call that o names.
func (c content) result(o object) Message {
	id := o.text("tool_call_id", "tool_use_id", "toolCallId", "call_id", "callId", "toolUseId", "toolUseID")
	return Message{
		Kind:   Result,
		CallID: cmp.Or(o.get("tool_call_ids").first().text(), id),
		Failed: o.get("is_error", "isError").isTrue(),
		Text:   withoutReminders(c.joined()),
		Images: c.images,
	}
}

// plainText returns a string, or the texts of a block or of a list of either.
func plainText(v value) string {
	if !v.isArray() {
		return cmp.Or(v.get("text"), v).text()
	}
	var texts []string
	for block := range v.elements() {
		if text := cmp.Or(block.get("text"), block); text.isString() {
			texts = append(texts, text.text())
		}
	}
	return strings.Join(texts, "\n")
}

// textOrJSON returns the text of a string, and any other value as its JSON.
func textOrJSON(v value) string {
	if v.isString() || v.isNull() {
		return v.text()
	}
	return string(v)
}
