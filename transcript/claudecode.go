package transcript

import "slices"

// A claudeRecord is a line of a Claude Code log that belongs to a thread.
type claudeRecord struct {
	kind, uuid, timestamp string
	// message is the Anthropic message, or the attachment.
	message       value
	place         Place
	parent        int
	meta, summary bool
}

// A claudeRepeat identifies a message that a resumed session writes again, under
// a new uuid but with the old timestamp.
type claudeRepeat struct {
	timestamp, text, call string
	kind                  Kind
}

// readClaudeCode reads the live branch of a Claude Code log.
func (r *reader) readClaudeCode() {
	r.Format = ClaudeCode
	thread := claudeThread(r.source.records)
	live := claudeLiveBranch(thread)
	seenUUIDs, seen := map[string]bool{}, map[claudeRepeat]bool{}
	var response string // the ID of the latest live response
	answered := map[string]bool{}
	for i, record := range thread {
		if record.message == "" || seenUUIDs[record.uuid] {
			continue
		}
		o := record.message.object()
		// Parallel calls and their results are siblings of the live branch.
		continues := record.kind == "assistant" && response != "" && o.text("id") == response
		if !live[i] && !continues && record.kind != "user" {
			continue
		}
		for _, m := range r.decodeClaude(record, o) {
			if !live[i] && !continues && (m.Kind != Result || r.callIDs[m.CallID] == "" || answered[m.CallID]) {
				continue
			}
			key := claudeRepeat{record.timestamp, m.Text, m.CallID, m.Kind}
			if len(m.Calls) > 0 {
				key.call = m.Calls[0].ID
			}
			if record.timestamp != "" && seen[key] {
				continue
			}
			seen[key], answered[m.CallID], seenUUIDs[record.uuid] = true, true, record.uuid != ""
			m.ID = record.uuid
			r.moveTo(record.place)
			switch {
			case record.summary:
				r.addFold(m, foldBefore(len(r.Messages)+1))
			case continues && (len(m.Calls) > 0 || m.Text != ""):
				r.extend(m)
			default:
				r.add(m)
			}
			if m.Kind == Assistant && (len(m.Calls) > 0 || m.Text != "") {
				response = o.text("id")
			}
		}
	}
}

// decodeClaude decodes the message or attachment o of a record.
func (r *reader) decodeClaude(record claudeRecord, o object) []Message {
	switch {
	case record.summary:
		return []Message{{Kind: Summary, Text: r.content(o.get("content")).joined()}}
	case o.text("model") == "<synthetic>":
		return []Message{{Kind: Injected, Text: r.content(o.get("content")).joined()}}
	case record.kind == "attachment":
		if o.text("type") != "queued_command" {
			return nil
		}
		mode := o.text("commandMode")
		record.meta = o.get("isMeta").isTrue() || mode != "" && mode != "prompt"
		o = object{{"role", `"user"`}, {"content", o.get("prompt")}}
	case o.get("role") == "":
		o = object{{"role", value(`"` + record.kind + `"`)}, {"content", o.get("content")}}
	}
	messages, _ := r.decode(o) // unknown roles are skipped
	for i := range messages {
		if record.meta && messages[i].Kind == Request {
			messages[i].Kind = Injected
		}
	}
	return messages
}

// claudeThread returns the records of the main agent, or of the subagent if the
// log is one's own. Each parent is an earlier record: the one named, if there
// is one, or else the last message in the file.
func claudeThread(lines []value) []claudeRecord {
	type tree struct {
		records     []claudeRecord
		byUUID      map[string]int
		lastMessage int
	}
	main := tree{make([]claudeRecord, 0, len(lines)), map[string]int{}, -1}
	side := tree{nil, map[string]int{}, -1}
	for _, line := range lines {
		o := line.object()
		record := claudeRecord{kind: o.text("type"), uuid: o.text("uuid"), timestamp: o.text("timestamp")}
		switch record.kind {
		case "user", "assistant", "attachment":
			record.message = o.get("message", "attachment")
			record.place = Place{o.text("cwd"), o.text("gitBranch")}
			record.meta, record.summary = o.get("isMeta").isTrue(), o.get("isCompactSummary").isTrue()
		default:
			if record.uuid == "" {
				continue
			}
		}
		t := &main
		if o.get("isSidechain").isTrue() {
			t = &side
		}
		var named bool
		if record.parent, named = t.byUUID[o.text("parentUuid", "logicalParentUuid")]; !named {
			record.parent = t.lastMessage
		}
		if record.uuid != "" {
			t.byUUID[record.uuid] = len(t.records)
		}
		if record.message != "" {
			t.lastMessage = len(t.records)
		}
		t.records = append(t.records, record)
	}
	if main.lastMessage < 0 {
		return side.records
	}
	return main.records
}

// claudeLiveBranch marks the last message and its ancestors.
func claudeLiveBranch(thread []claudeRecord) []bool {
	live := make([]bool, len(thread))
	for leaf, record := range slices.Backward(thread) {
		if record.message != "" {
			for i := leaf; i >= 0; i = thread[i].parent {
				live[i] = true
			}
			break
		}
	}
	return live
}
