package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// content is the parts of one message, sorted by type.
type content struct {
	texts   []string
	images  []Image
	calls   []Call
	results []Message
}

// content decodes a string, a block or a list of blocks. Its texts are valid
// until the next call.
func (r *reader) content(v value) content {
	c := content{texts: r.texts[:0]}
	r.addBlocks(&c, v, true)
	r.texts = c.texts
	return c
}

// addBlocks adds v to c. Only a message's own blocks, not those inside a
// result, can be calls or results.
func (r *reader) addBlocks(c *content, v value, outermost bool) {
	if !v.isArray() {
		r.addBlock(c, v, outermost)
		return
	}
	for block := range v.elements() {
		r.addBlock(c, block, outermost)
	}
}

func (r *reader) addBlock(c *content, block value, outermost bool) {
	if block.isNull() {
		return
	} else if block.isString() {
		c.texts = append(c.texts, block.text())
		return
	}
	o := block.object()
	switch kind := o.text("type"); {
	case strings.Contains(kind, "thinking") || strings.Contains(kind, "reasoning"):
		if strings.Contains(kind, "thinking") {
			r.suggest(Anthropic)
		}
	case o.get("text", "refusal").isString():
		if kind == "input_text" || kind == "output_text" {
			r.suggest(Responses)
		}
		c.texts = append(c.texts, o.text("text", "refusal"))
	case kind == "image" || kind == "image_url" || kind == "input_image":
		if o.get("source") != "" {
			r.suggest(Anthropic)
		}
		c.images = append(c.images, newImage(block))
	case !outermost, kind == "" && !block.isObject():
		// Structured output, such as search results, is read as its JSON.
		if kind == "document" {
			r.blocks.add(block)
		} else {
			c.texts = append(c.texts, string(block))
		}
	case strings.HasSuffix(kind, "tool_use") || kind == "tool-call" || kind == "toolCall":
		r.suggestByBlock(kind)
		c.calls = append(c.calls, newCall(o.text("id", "toolCallId"), o))
	case strings.HasSuffix(kind, "tool_result") || kind == "tool-result":
		r.suggestByBlock(kind)
		var inner content
		r.addBlocks(&inner, o.get("content", "output", "result"), false)
		c.results = append(c.results, inner.result(o))
	case kind == "":
		c.texts = append(c.texts, string(block))
	default:
		r.blocks.add(block)
	}
}

func (r *reader) suggestByBlock(kind string) {
	switch {
	case strings.Contains(kind, "_"):
		r.suggest(Anthropic)
	case kind == "toolCall":
		r.suggest(PiPreparation)
	default:
		r.suggest(HarnessInput)
	}
}

func (c content) joined() string { return strings.Join(c.texts, "\n") }

// result makes c the output of the call that o names.
func (c content) result(o object) Message {
	id := o.text("tool_call_id", "tool_use_id", "toolCallId", "call_id")
	for listed := range o.get("tool_call_ids").elements() {
		id = listed.text()
		break
	}
	return Message{
		Kind:   Result,
		CallID: id,
		Failed: o.get("is_error", "isError").isTrue(),
		Text:   withoutReminders(c.joined()),
		Images: c.images,
	}
}

// newImage keys a block by its picture, not by its name or cache settings.
func newImage(block value) Image {
	key := block.get("attachment", "attachmentId").text()
	if key == "" {
		_, picture := imageSource(block)
		if picture == "" {
			picture = string(block)
		}
		sum := sha256.Sum256(value(picture).bytes())
		key = hex.EncodeToString(sum[:16])
	}
	return Image{Key: key, Block: string(block)}
}

// imageSource returns the URL of a block's picture in two parts, of which the
// first is the header of a data URL or empty. The Harness logs no pixels, so
// its blocks have neither.
func imageSource(block value) (header, rest string) {
	o := block.object()
	if source := o.get("source", "image_url"); source.isObject() {
		o = source.object()
	}
	if data := o.text("data"); data != "" {
		return "data:" + o.text("media_type", "mimeType") + ";base64,", data
	}
	url := o.text("url", "image_url")
	if comma := strings.IndexByte(url, ','); comma >= 0 && strings.HasPrefix(url, "data:") {
		return url[:comma+1], url[comma+1:]
	}
	return "", url
}

// plainText returns a string, or the texts of a list of strings and blocks.
func plainText(v value) string {
	if !v.isArray() {
		return v.text()
	}
	var texts []string
	for block := range v.elements() {
		if text := cmp.Or(block.get("text"), block); text.isString() {
			texts = append(texts, text.text())
		}
	}
	return strings.Join(texts, "\n")
}
