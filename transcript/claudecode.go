package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// A claudeReader reads one agent's records from a Claude Code log.
type claudeReader struct {
	*Builder
	thread claudeThread
	queue  claudeQueue

	// response is the ID of the latest response that was added.
	response        string
	uuids, answered map[string]bool
	seen            map[claudeRepeat]bool
	made            map[claudeCall]bool
}

type claudeCall struct {
	parent        int
	id, arguments string
}

// A claudeRepeat identifies a message that a resumed session writes again, under
// a new uuid but with the old timestamp.
type claudeRepeat struct {
	timestamp, text, call string
	kind                  Kind
}

// claudeCodeLog is a session of Claude Code, or of an agent that borrows its records.
type claudeCodeLog struct{}

func (claudeCodeLog) Name() string { return ClaudeCode }

func (claudeCodeLog) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		kind := o.text("type")
		return (kind == "user" || kind == "assistant") && o.get("message").isObject() ||
			kind != "" && o.get("leafUuid", "sessionId") != "" && o.get("role") == ""
	})
}

// Read adds what the user did not rewind of the main agent's thread, or of the
// subagent's if the log is one's own.
func (claudeCodeLog) Read(_ *Input, b *Builder) error {
	c := claudeReader{
		Builder: b, uuids: map[string]bool{}, answered: map[string]bool{},
		seen: map[claudeRepeat]bool{}, made: map[claudeCall]bool{},
	}
	b.dialect = c.addBorrowedBlock
	c.readThread(false)
	if !slices.ContainsFunc(c.thread.records, func(r claudeRecord) bool { return r.speaks() }) {
		c.readThread(true)
	}
	trunk := c.thread.trunk()
	for i, live := range c.thread.live(trunk) {
		if record := &c.thread.records[i]; live && !c.uuids[record.uuid] {
			c.addRecord(record, trunk[i])
		}
	}
	return nil
}

func (c *claudeReader) readThread(sidechain bool) {
	c.thread = claudeThread{records: make([]claudeRecord, 0, len(c.in.records)), byUUID: map[string]int{}, leaf: -1}
	c.queue = claudeQueue{}
	for _, line := range c.in.records {
		o := line.object()
		record := claudeRecord{kind: o.author("type"), uuid: o.text("uuid"), timestamp: o.text("timestamp")}
		switch {
		case sidechain != (o.get("isSidechain").isTrue() || o.get("parent_tool_use_id") != ""):
		case record.kind == "queue-operation":
			c.queue.apply(line, o)
		case o.get("rewound").isTrue():
			c.addAbsorbed()
			c.thread.rewind(o.text("leafUuid"))
		case record.speaks():
			record.place = Place{o.text("cwd"), o.text("gitBranch")}
			c.decodeRecord(&record, o)
			if record.opensTurn() || record.kind == "assistant" && !c.awaitsResult() {
				c.addAbsorbed()
			}
			c.thread.add(record, o)
		case record.uuid != "":
			c.thread.add(record, o)
		}
	}
	if !c.awaitsResult() {
		c.addAbsorbed()
	}
}

// awaitsResult reports whether the thread ends in a call. The queue's records are
// written ahead of the results that the model was shown first.
func (c *claudeReader) awaitsResult() bool {
	return c.thread.leaf >= 0 && slices.ContainsFunc(c.thread.records[c.thread.leaf].messages, func(m Message) bool {
		return len(m.Calls) > 0
	})
}

// addAbsorbed gives a record to each request, and each notice of a job's end, that
// only the queue holds.
func (c *claudeReader) addAbsorbed() {
	for _, entry := range c.queue.absorbed {
		if entry.content == "" {
			c.note(entry.record, "skipped a message that was typed in mid-turn, whose text the log lacks", "")
			continue
		}
		if entry.isTyped() || isJobNotice(entry.text) {
			messages := c.decodeQueued(entry.record, entry.content, nil)
			c.thread.add(claudeRecord{kind: "attachment", timestamp: entry.record.get("timestamp").text(), messages: messages}, nil)
		}
	}
	c.queue.absorbed = nil
}

// decodeRecord decodes the message or attachment of the line o.
func (c *claudeReader) decodeRecord(record *claudeRecord, o object) {
	body := o.get("message", "attachment")
	message := body.object()
	switch {
	case o.get("isCompactSummary").isTrue():
		record.messages = []Message{{Kind: Summary, Text: plainText(message.get("content"))}}
		record.folds = true
	case message.text("model") == "<synthetic>":
		record.messages = []Message{{Kind: Injected, Text: plainText(message.get("content"))}}
	case record.kind == "attachment":
		record.messages = c.decodeAttachment(body, append(message, member{"isMeta", o.get("isMeta")}))
	case body != "":
		role := cmp.Or(message.author("role"), record.kind)
		record.messages = c.decodeAs(role, body, message.get("content", "parts"), o)
		if len(record.messages) == 1 && record.messages[0].Kind == Result {
			record.messages[0].Outcome = claudeOutcome(o, record.messages[0].Failed)
		}
	}
	if record.kind == "assistant" {
		record.response = message.text("id")
		c.queue.settle()
	} else if record.opensTurn() && len(c.queue.waiting) > 0 {
		c.queue.deliver(plainText(message.get("content")), record.has(Request))
	}
}

// decodeAs returns the messages in blocks, which have that role. The line or
// attachment o may say who wrote them.
func (c *claudeReader) decodeAs(role string, record, blocks value, o object) []Message {
	c.record = record
	content := c.content(blocks)
	origin := o.get("origin").get("kind").text()
	doubts := c.doubts
	if role == "user" && (origin == "human" || o.text("promptSource") == "typed") && len(content.results) == 0 {
		c.splitUserContent(content, true)
	} else {
		c.skipOn(c.decodeRole(role, content, nil))
	}
	messages := slices.Clone(c.take())
	if o.get("isMeta").isTrue() || cmp.Or(origin, "human") != "human" || cmp.Or(o.text("commandMode"), "prompt") != "prompt" {
		disown(messages)
		c.doubts = doubts
	}
	return messages
}

// addBorrowedBlock reads the parts of the Gemini API that iFlow and Qwen Code put in
// these records.
func (c *claudeReader) addBorrowedBlock(to *content, block value, o object) bool {
	if response := o.get("responseParts").get("functionResponse"); response != "" && to.inner {
		to.texts = append(to.texts, geminiResult(response.object()).Text)
		return true
	}
	return o.get("type") == "" && c.addGeminiPart(to, block, o)
}

func (c *claudeReader) decodeAttachment(body value, o object) []Message {
	switch o.text("type") {
	case "queued_command":
		c.queue.attach(strings.TrimSpace(plainText(o.get("prompt"))))
		return c.decodeQueued(body, o.get("prompt"), o)
	case "hook_success", "hook_additional_context":
		text := cmp.Or(plainText(o.get("content")), o.text("stdout"))
		if event := o.text("hookEvent"); (event == "SessionStart" || event == "UserPromptSubmit") && markerLine(text) >= 0 {
			return []Message{{Kind: Summary, Text: text}}
		}
	}
	return nil
}

func (c *claudeReader) decodeQueued(record, blocks value, o object) []Message {
	messages := c.decodeAs("user", record, blocks, o)
	for i := range messages {
		messages[i].MidTurn = messages[i].Kind == Request
	}
	return messages
}

// addRecord adds the messages of a live record, each thing once.
func (c *claudeReader) addRecord(record *claudeRecord, onTrunk bool) {
	continues := record.response != "" && record.response == c.response
	for _, m := range record.messages {
		stray := !onTrunk && m.Kind == Result && (c.calls[m.CallID] == nil || c.answered[m.CallID])
		if stray || c.isRepeat(record.timestamp, &m) {
			continue
		}
		m.Calls = c.newCalls(record, m.Calls)
		m.ID = record.uuid
		c.uuids[m.ID] = m.ID != ""
		if m.Kind == Result {
			c.answered[m.CallID] = true
		}
		c.moveTo(record.place)
		switch {
		case record.folds:
			c.addCompaction(m)
		case m.Kind == Summary && record.kind == "attachment":
			if c.startsAtCompaction() {
				c.Add(m)
			}
		case continues:
			c.extend(m)
		default:
			c.Add(m)
			if m.Kind == Assistant && (m.Text != "" || len(m.Calls) > 0) {
				c.response = record.response
			}
		}
	}
}

// startsAtCompaction reports whether the log lacks what its only compaction replaced,
// as a fork does. Our hook's checkpoint is then the one record of it.
func (c *claudeReader) startsAtCompaction() bool {
	first := slices.IndexFunc(c.messages, func(m Message) bool { return m.Kind == Summary || m.Kind == Assistant })
	return first < 0 || c.messages[first].Kind == Summary && len(c.history.folds) <= 1
}

// newCalls leaves out the calls that a sibling of the record has made. iFlow, which
// writes Claude Code's records, logs each call with both of its neighbours.
func (c *claudeReader) newCalls(record *claudeRecord, calls []Call) []Call {
	return slices.DeleteFunc(calls, func(call Call) bool {
		key := claudeCall{record.parent, call.ID, call.JSON}
		known := c.made[key]
		c.made[key] = call.ID != ""
		return known
	})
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
