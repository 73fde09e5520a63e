package transcript

import (
	"cmp"
	"slices"
)

// This file looks into the records of a list in any dialect, and edits them without
// changing any other byte.

// fieldsOf returns the object that holds a record's content. LangChain wraps it.
func fieldsOf(record value) value {
	if inner := cmp.Or(record.get("kwargs"), record.get("data")); inner.isObject() && record.get("role") == "" {
		return inner
	}
	return record
}

func roleOf(record value) string { return record.get("role").text() }

// contentOf returns a record's text, or its list of blocks.
func contentOf(record value) value { return fieldsOf(record).object().get("parts", "content") }

// with returns v with other JSON in place of part, which is a non-empty substring of it.
func (v value) with(part, other value) value {
	start := v.offsetOf(part)
	return v[:start] + other + v[start+len(part):]
}

// without returns an object without the member of a key.
func (v value) without(key string) value {
	var members []value
	for _, m := range v.object() {
		if m.key != key {
			members = append(members, value(marshal(m.key))+":"+m.value)
		}
	}
	return value("{" + join(members, ",") + "}")
}

// filterBlocks returns a record with only the blocks to keep, and how many it kept
// and dropped.
func filterBlocks(record value, keep func(block value) bool) (filtered value, kept, dropped int) {
	content := contentOf(record)
	blocks := slices.Collect(content.elements())
	all := len(blocks)
	blocks = slices.DeleteFunc(blocks, func(block value) bool { return !keep(block) })
	if len(blocks) < all {
		record = record.with(content, array(blocks))
	}
	return record, len(blocks), all - len(blocks)
}

// isCompaction reports whether an item or a block is a provider's own compaction,
// the only record of what came before it.
func isCompaction(v value) bool {
	o := v.object()
	return o.text("type") == "compaction" || o.text("kind") == "openai.compaction" ||
		providerData(o, "anthropic").get("type").text() == "compaction"
}

// isSignedThinking reports whether a block is Claude's reasoning, whose signature
// covers everything before it.
func isSignedThinking(block value) bool {
	o := block.object()
	switch o.text("type") {
	case "thinking":
		return o.text("signature") != ""
	case "redacted_thinking":
		return true
	case "reasoning":
		signed := providerData(o, "anthropic", "bedrock", "amazonBedrock").object()
		return signed.get("signature", "redactedData") != "" || o.text("signature") != ""
	}
	reasoning := o.get("reasoningContent", "reasoning_content").object()
	return reasoning.get("redactedContent", "signature") != "" || reasoning.get("reasoningText").get("signature") != ""
}

// providerData returns what the Vercel AI SDK keeps in a part for one of providers.
func providerData(part object, providers ...string) value {
	return part.get("providerOptions", "providerMetadata").object().get(providers...)
}
