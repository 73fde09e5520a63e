package transcript

import "strings"

// anthropicMessages is Anthropic's Messages API. Most agents borrow its blocks, so
// [Builder.addBlock] reads them in every format.
type anthropicMessages struct{}

func (anthropicMessages) Name() string { return Anthropic }

func (anthropicMessages) Recognizes(in *Input) bool {
	if in.hasMessage(hasChatCalls) {
		return false
	}
	for tool := range in.tools.elements() {
		if tool.get("input_schema") != "" {
			return true
		}
	}
	return in.top.get("system") != "" || in.hasBlock(func(block object) bool {
		kind := block.text("type")
		return strings.Contains(kind, "thinking") || strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result") ||
			kind == "compaction" || block.get("source").isObject()
	})
}

func (anthropicMessages) Read(_ *Input, b *Builder) error { return b.readMessages() }
