package transcript

import (
	"fmt"
	"slices"
)

// sendableTail returns the records from start on, which hold the messages from n on,
// without what an API would reject once the span is gone. It warns in b.
func (t *Transcript) sendableTail(n, start int, b *Body) []value {
	tail := slices.Clone(t.source.records[start:t.recordsOf(len(t.Messages))])
	if t.mayLackReasoning(n) {
		detach(tail)
	}
	for _, i := range t.orphans() {
		switch {
		case i < n || t.continuesStored():
		case t.splitsRecord(i) || t.splitsRecord(i+1):
			b.warn("the result in message %d answers no call, so the API may reject it", i+1)
		default:
			tail[int(t.source.origin[i])-start] = ""
			b.warn("left out message %d, a result that answers no call", i+1)
		}
	}
	if abandoned := t.abandoned(); len(abandoned) > 0 && abandoned[0] >= n {
		b.warn("a call in message %d has no result, so the API may reject it", abandoned[0]+1)
	}
	if t.source.wrapper.get("thinking", "block_binding", "prefix_mismatch_behavior").text() != "drop_block" {
		if removed := removeSignedThinking(tail); removed > 0 {
			b.warn("removed %d signed thinking block(s), which the API rejects once earlier messages have changed", removed)
		}
	}
	return slices.DeleteFunc(tail, func(record value) bool { return record == "" })
}

func (b *Body) warn(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

// detach removes the item IDs of the calls that open a tail. It is by that ID, which
// a call does not need, that the Responses API misses its reasoning.
func detach(tail []value) {
	for i, item := range tail {
		kind := item.get("type").text()
		if kind == "reasoning" || roleOf(item) != "" {
			return
		}
		if kind == "function_call" || kind == "custom_tool_call" {
			tail[i] = item.without("id")
		}
	}
}

// removeSignedThinking returns how many blocks it removed. It empties a record that
// held nothing else.
func removeSignedThinking(records []value) (removed int) {
	for i, record := range records {
		record, kept, dropped := filterBlocks(record, func(block value) bool { return !isSignedThinking(block) })
		// Gateways to Claude put its blocks beside the content of a chat message.
		if beside := slices.Collect(record.get("thinking_blocks").elements()); slices.ContainsFunc(beside, isSignedThinking) {
			record, removed = record.without("thinking_blocks"), removed+len(beside)
		}
		if dropped > 0 && kept == 0 && !fieldsOf(record).get("tool_calls").hasElements() {
			record = ""
		}
		records[i], removed = record, removed+dropped
	}
	return removed
}

func (v value) hasElements() bool {
	for range v.elements() {
		return true
	}
	return false
}
