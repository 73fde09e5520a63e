package transcript

import "slices"

// This file holds what the APIs ask of a cut, beyond whole tool pairs.

// splitsResponse reports whether the record of message n needs the one before: as a
// later item of the same response, which needs its reasoning, or as an approval.
func (t *Transcript) splitsResponse(n int) bool {
	if n == 0 || n >= len(t.Messages) || !t.isList() {
		return false
	}
	first := t.source.records[t.recordsOf(n)]
	if roleOf(first) == "tool" || first.get("approval_request_id") != "" {
		return true
	}
	// A result that shares its call's record is that of a tool that the provider ran.
	follows := t.Messages[n-1].Kind == Assistant || t.Messages[n-1].Kind == Result && t.splitsRecord(n-1)
	return t.dialect().hasItems && follows && t.Messages[n].Kind == Assistant
}

// mayLackReasoning reports whether message n is a call that directly follows another's
// output. Callers that put each output after its call make one response look so.
func (t *Transcript) mayLackReasoning(n int) bool {
	if n == 0 || n >= len(t.Messages) || !t.isList() || !t.dialect().hasItems || t.Messages[n-1].Kind != Result {
		return false
	}
	if first := t.source.records[t.recordsOf(n)]; first.get("id") == "" || first.object().get("call_id", "callId") == "" {
		return false
	}
	const widest = 64 // items of one response, with their outputs
	for _, record := range slices.Backward(t.source.records[max(0, t.recordsOf(n)-widest):t.recordsOf(n)]) {
		if record.get("type").text() == "reasoning" || roleOf(record) == "user" {
			return roleOf(record) != "user"
		}
	}
	return false
}

// soundFrom returns the index from which a list has no result without its call, no
// abandoned call, and no compaction block, which would hide a checkpoint before it.
func (t *Transcript) soundFrom() int {
	if !t.isList() {
		return 0
	}
	sound := 0
	for _, i := range slices.Concat(t.orphans(), t.abandoned()) {
		sound = max(sound, i+1)
	}
	for i := len(t.Messages) - 1; i >= sound; i-- {
		for at := t.recordsOf(i); at < t.recordsOf(i+1); at++ {
			if _, found := onlyCompaction(t.source.records[at]); found {
				return i + 1
			} else if isCompaction(t.source.records[at]) {
				return i
			}
		}
	}
	return sound
}

// orphans returns the indices of the results that answer no earlier call.
func (t *Transcript) orphans() (indices []int) {
	called := map[string]bool{}
	for i := range t.Messages {
		for _, call := range t.Messages[i].Calls {
			called[call.ID] = true
		}
		if m := &t.Messages[i]; m.Kind == Result && !called[m.CallID] {
			indices = append(indices, i)
		}
	}
	return indices
}

// abandoned returns, last first, the indices of the messages with a call that the
// conversation went on from without its result.
func (t *Transcript) abandoned() (indices []int) {
	answered, awaiting := map[string]bool{}, t.firstAwaiting()
	for i, m := range slices.Backward(t.Messages) {
		if m.Kind == Result {
			answered[m.CallID] = true
		}
		if i < awaiting && slices.ContainsFunc(m.Calls, func(c Call) bool { return !answered[c.ID] }) {
			indices = append(indices, i)
		}
	}
	return indices
}
