package transcript

import (
	"slices"
	"strings"
)

// lasting returns the records of a span that must outlive it, to go before its
// checkpoint and after. The span is n messages, from the records before end.
func (t *Transcript) lasting(n, end int) (before, after []value) {
	records, head := t.source.records[:end], t.recordsOf(promptLength(t.Messages))
	kept := make([]bool, end)
	for _, i := range latestInstructions(t.Messages[:n]) {
		if at := t.source.origin[i]; at >= 0 && !t.splitsRecord(i) && !t.splitsRecord(i+1) {
			kept[at] = true
		}
	}
	for i, record := range slices.Backward(records) {
		if record.get("type").text() == "configuration_update" {
			kept[i] = true
			break
		}
	}
	if t.continuesStored() {
		for _, i := range t.orphans() {
			if i < n {
				kept[t.source.origin[i]] = true
			}
		}
	}
	systemFollows := t.mayBeAnthropic()
	for i, record := range records {
		switch {
		case kept[i] && i >= head && systemFollows && roleOf(record) == "system":
			after = append(after, record)
		// The first prompt stays even if it is repeated: a provider has cached it.
		case kept[i], i == 0 && head > 0, isCompaction(record), declaresTools(record):
			before = append(before, record)
		default:
			if compaction, found := onlyCompaction(record); found {
				before = append(before, compaction)
			}
		}
	}
	return before, after
}

// latestInstructions returns, in order, the indices of the messages that instruct
// the model on the application's behalf. Of those that say the same, the last is in
// force, and stands for the others.
func latestInstructions(messages []Message) (indices []int) {
	said := map[string]bool{}
	for i := len(messages) - 1; i >= 0; i-- {
		// A system message without text sets something else, such as the effort.
		if m := &messages[i]; isInstruction(m) && (m.Text == "" || !said[m.Text]) {
			said[m.Text], indices = true, append(indices, i)
		}
	}
	slices.Reverse(indices)
	return indices
}

// isInstruction reports whether m is a system or developer message, or a project's
// file of instructions, which Codex sends in the user's role.
func isInstruction(m *Message) bool {
	if m.Kind == Injected {
		return strings.HasPrefix(m.Text, "# AGENTS.md instructions") || strings.HasPrefix(m.Text, "<user_instructions>")
	}
	return m.Kind == System
}

// mayBeAnthropic reports whether the list is Anthropic's or, having no tools and no
// leading prompt among its messages, could be.
func (t *Transcript) mayBeAnthropic() bool {
	return t.Format == Anthropic || t.Format == Cline || t.Format == ChatCompletions && t.ToolCalls() == 0 && promptLength(t.Messages) == 0
}

// continuesStored reports whether the request goes on from a response that the
// provider keeps, so that its results may answer calls that it does not hold.
func (t *Transcript) continuesStored() bool {
	return t.source.wrapper.object().get("previous_response_id", "conversation") != ""
}

func declaresTools(item value) bool {
	kind := item.get("type").text()
	return kind == "mcp_list_tools" || kind == "additional_tools"
}

// onlyCompaction returns a message with nothing but its compaction blocks, if it has any.
func onlyCompaction(record value) (value, bool) {
	if !strings.Contains(string(record), `compaction"`) {
		return "", false
	}
	record, kept, _ := filterBlocks(record, isCompaction)
	if fields := fieldsOf(record); kept > 0 && fields.get("tool_calls") != "" {
		record = record.with(fields, fields.without("tool_calls"))
	}
	return record, kept > 0
}
