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

// claudeReader adds the records of a thread, each thing once.
type claudeReader struct {
	*reader
	// response is the ID of the latest response that was added.
	response        string
	uuids, answered map[string]bool
	seen            map[claudeRepeat]bool
}

// readClaudeCode reads the live branch of a Claude Code log.
func (r *reader) readClaudeCode() {
	r.Format = ClaudeCode
	thread := claudeThread(r.source.records)
	c := claudeReader{reader: r, uuids: map[string]bool{}, answered: map[string]bool{}, seen: map[claudeRepeat]bool{}}
	for i, live := range claudeLiveBranch(thread) {
		if record := thread[i]; record.message != "" && !c.uuids[record.uuid] {
			c.addRecord(record, live)
		}
	}
}

// addRecord adds the messages of a live record. Off the live branch it adds only
// parallel calls and their results, which are logged as its siblings.
func (c *claudeReader) addRecord(record claudeRecord, live bool) {
	o := record.message.object()
	continues := record.kind == "assistant" && c.response != "" && o.text("id") == c.response
	for _, m := range c.decodeClaude(record, o) {
		awaited := m.Kind == Result && c.callIDs[m.CallID] != "" && !c.answered[m.CallID]
		if !live && !continues && !awaited || c.isRepeat(record.timestamp, &m) {
			continue
		}
		m.ID = record.uuid
		c.uuids[m.ID], c.answered[m.CallID] = m.ID != "", true
		c.moveTo(record.place)
		switch {
		case record.summary:
			c.addFold(m, foldBefore(len(c.Messages)+1))
		case continues:
			c.extend(m)
		default:
			c.add(m)
			if m.Kind == Assistant && (m.Text != "" || len(m.Calls) > 0) {
				c.response = o.text("id")
			}
		}
	}
}

func (c *claudeReader) isRepeat(timestamp string, m *Message) bool {
	key := claudeRepeat{timestamp, m.Text, m.CallID, m.Kind}
	if len(m.Calls) > 0 {
		key.call = m.Calls[0].ID
	}
	repeat := c.seen[key]
	c.seen[key] = timestamp != ""
	return repeat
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
	messages := r.decodeLogged(record.message, o)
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
