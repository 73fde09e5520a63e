package transcript

import "slices"

// A claudeRecord is a line of a Claude Code log that belongs to a thread.
type claudeRecord struct {
	kind, uuid, timestamp string
	// response is the ID of the model's response that an assistant record is part of.
	response string
	messages []Message
	place    Place
	// folds reports that the record is the summary of a compaction.
	folds bool
	// parent is the index of an earlier record, or -1.
	parent int
}

// speaks reports whether the record can end a branch, unlike a note on progress.
func (r *claudeRecord) speaks() bool {
	return r.kind == "user" || r.kind == "assistant" || r.kind == "attachment" || r.kind == "tool_result"
}

func (r *claudeRecord) has(kind Kind) bool {
	return slices.ContainsFunc(r.messages, func(m Message) bool { return m.Kind == kind })
}

// opensTurn reports whether the record is a point that the user can rewind to.
func (r *claudeRecord) opensTurn() bool { return r.kind == "user" && !r.has(Result) }

// A claudeThread is the tree of one agent's records, in the order of the file.
type claudeThread struct {
	records []claudeRecord
	byUUID  map[string]int
	// leaf is the last record that speaks, or -1, and response the model's last.
	leaf, response int
}

// add appends the record of the line o as the child of the record that it names, or
// else of the leaf.
func (t *claudeThread) add(record claudeRecord, o object) {
	parent, named := t.byUUID[o.text("parentUuid", "logicalParentUuid")]
	if !named || parent < t.response && endsTurn(o) {
		parent = t.leaf
	}
	if record.kind == "assistant" {
		t.response = len(t.records)
	}
	record.parent = parent
	if record.uuid != "" {
		t.byUUID[record.uuid] = len(t.records)
	}
	if record.speaks() {
		t.leaf = len(t.records)
	}
	t.records = append(t.records, record)
}

// rewind makes the named record the leaf. An empty name rewinds all.
func (t *claudeThread) rewind(uuid string) {
	if leaf, named := t.byUUID[uuid]; named {
		t.leaf, t.response = leaf, min(t.response, leaf)
	} else if uuid == "" {
		t.leaf, t.response = -1, 0
	}
}

// trunk marks the leaf and its ancestors.
func (t *claudeThread) trunk() []bool {
	trunk := make([]bool, len(t.records))
	for i := t.leaf; i >= 0; i = t.records[i].parent {
		trunk[i] = true
	}
	return trunk
}

// live marks the records that the user did not rewind. A rewind goes back to just
// before a prompt, so only a prompt starts a dead branch. The host makes the other
// branches itself: for parallel calls, and when it names a stale parent.
func (t *claudeThread) live(trunk []bool) []bool {
	// stale marks each fork at which the trunk goes on through a note on progress,
	// and then the branches from it. Those may hold whole turns.
	stale := make([]bool, len(t.records))
	lastPrompt := map[int]int{} // among the children of a record
	for i := range t.records {
		record := &t.records[i]
		if trunk[i] && record.parent >= 0 {
			stale[record.parent] = record.kind == "progress"
		}
		if record.opensTurn() {
			lastPrompt[record.parent] = i
		}
	}
	live := slices.Clone(trunk)
	working := make([]bool, len(t.records)) // the branch opened with the model's work
	for i := range t.records {
		record := &t.records[i]
		parent := record.parent
		if trunk[i] || parent < 0 || !live[parent] {
			continue
		}
		stale[i] = stale[parent]
		working[i] = working[parent] || record.has(Assistant) || record.has(Result)
		switch {
		case !record.opensTurn():
			live[i] = true
		case record.has(Request):
			live[i] = working[i] && stale[i] && lastPrompt[parent] == i
		default:
			live[i] = working[i]
		}
	}
	return live
}

// endsTurn reports whether the line o is a note on the end of a turn. No rewind can
// come between that and the turn's last response.
func endsTurn(o object) bool {
	subtype := o.text("subtype")
	return subtype == "stop_hook_summary" || subtype == "turn_duration" || o.get("data").get("hookEvent").text() == "Stop"
}
