package transcript

// bedrockMessages is the messages of Amazon Bedrock's Converse API. A block has no
// type: its one key says what it is.
type bedrockMessages struct{}

func (bedrockMessages) Name() string { return Bedrock }

func (bedrockMessages) Recognizes(in *Input) bool {
	return !in.hasMessage(hasChatCalls) && in.hasBlock(func(block object) bool {
		return block.get("type") == "" && block.get("text", "toolUse", "toolResult", "image", "guardContent") != ""
	})
}

func (bedrockMessages) Read(in *Input, b *Builder) error {
	b.dialect = b.addBedrockBlock
	return b.readList(plainText(in.top.get("system")), b.decodeItem)
}

func (b *Builder) addBedrockBlock(c *content, block value, o object) bool {
	if o.get("type") != "" || o.get("text") != "" {
		return false
	}
	call, result := o.get("toolUse").object(), o.get("toolResult").object()
	switch {
	case o.get("reasoningContent", "cachePoint") != "":
	case o.get("image") != "":
		c.images = append(c.images, newImage(block))
	case o.get("document", "video", "audio") != "":
		b.skipBlock(block, o[0].key)
	case c.inner && o.get("json") != "":
		c.texts = append(c.texts, textOrJSON(o.get("json")))
	case c.inner:
		return false
	case len(call) > 0:
		c.calls = append(c.calls, callOf(call.text("toolUseId"), call))
	case len(result) > 0:
		m := b.output(result.get("content")).result(result)
		m.Failed = result.text("status") == "error"
		c.results = append(c.results, m)
	case o.get("guardContent").get("text") != "":
		c.texts = append(c.texts, plainText(o.get("guardContent").get("text")))
	case o.get("citationsContent") != "":
		c.texts = append(c.texts, plainText(o.get("citationsContent").get("content")))
	default:
		return false
	}
	return true
}
