package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// codexRollout is a rollout of Codex. Its response items are the conversation. Its
// events say which of them a person typed, and what became of each command and patch.
type codexRollout struct{}

func (codexRollout) Name() string { return Codex }

func (codexRollout) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		kind := o.text("type")
		return o.get("payload").isObject() && (kind == "session_meta" || kind == "response_item") || o.text("record_type") == "state"
	})
}

// A codexRecord is a line of a rollout.
type codexRecord struct {
	kind    string
	payload value
	// event is the type of an event, or of the item that it says is completed.
	event string
}

func newCodexRecord(line value) codexRecord {
	o := line.object()
	r := codexRecord{kind: o.text("type"), payload: o.get("payload")}
	switch {
	case r.payload == "" && r.kind != "":
		return codexRecord{kind: "response_item", payload: line} // as the first rollouts have them
	case r.kind == "event_msg":
		r.event = r.payload.get("type").text()
	}
	if r.event == "item_completed" {
		r.payload = r.payload.get("item")
		r.event = r.payload.get("type").text()
	}
	return r
}

func (r codexRecord) confirms() bool { return r.event == "user_message" || r.event == "UserMessage" }

type codexReader struct {
	*Builder
	// typed holds the texts that events confirm.
	typed map[string]bool
	// turns holds the number of messages before each request.
	turns []int
	// inTurn reports that a turn has started and not ended, and working that the
	// model has responded in it.
	inTurn, working bool
	codexActions
}

func (codexRollout) Read(in *Input, b *Builder) error {
	lines, err := codexHistory(in)
	if err != nil {
		return err
	}
	c := codexReader{Builder: b, typed: map[string]bool{}, codexActions: codexActions{outcomes: map[string]*Outcome{}}}
	records := make([]codexRecord, len(lines))
	for i, line := range lines {
		records[i] = newCodexRecord(line)
		if records[i].confirms() {
			c.typed[strings.TrimSpace(plainText(records[i].payload.object().get("message", "content")))] = true
		}
	}
	for i, record := range records {
		b.record = lines[i]
		switch payload := record.payload; record.kind {
		case "session_meta":
			b.moveTo(Place{payload.get("cwd").text(), payload.get("git", "branch").text()})
			if len(b.messages) == 0 {
				b.Add(Message{Kind: System, Text: payload.get("base_instructions", "text").text()})
			}
		case "turn_context":
			b.moveTo(Place{Dir: payload.get("cwd").text()})
		case "compacted":
			c.addRetained(payload.get("replacement_history"))
			b.addFold(Message{Text: payload.get("message").text()}, foldAllButRequests)
		case "response_item":
			// The event of the last record may be yet to come.
			c.addItem(payload.object(), i+1 == len(records) || records[i+1].confirms())
		case "event_msg":
			c.addEvent(record)
		}
	}
	c.abandonScripts()
	return nil
}

// addRetained adds the requests that a compaction kept, if the log lacks the originals.
func (c *codexReader) addRetained(history value) {
	if c.begun {
		return
	}
	for item := range history.elements() {
		if o := item.object(); o.author("role") == "user" && !isSummary(plainText(o.get("content"))) {
			c.addItem(o, true)
		}
	}
}

func (c *codexReader) addEvent(record codexRecord) {
	switch record.event {
	case "task_started", "task_complete", "turn_aborted":
		c.abandonScripts()
		c.inTurn, c.working = record.event == "task_started", false
	case "thread_rolled_back":
		if kept := max(len(c.turns)-record.payload.get("num_turns").int(), 0); kept < len(c.turns) {
			c.rewind(c.turns[kept])
			c.turns, c.scripts = c.turns[:kept], nil
		}
	default:
		c.addAction(record)
	}
}

// addItem adds a response item. Confirmed reports that an event says it was typed.
func (c *codexReader) addItem(o object, confirmed bool) {
	role, kind := o.author("role"), o.text("type")
	labels := o.get("internal_chat_message_metadata_passthrough").get("content_item_kinds")
	switch {
	case role == "user":
		c.addUserItem(o, labels, confirmed)
	case labels.first().text() == "model.base_instructions" && len(c.messages) > 0 && c.messages[0].Text == plainText(o.get("content")):
	case kind == "agent_message":
		c.Add(Message{Kind: Injected, ID: o.text("id"), Text: plainText(o.get("content"))})
	case kind == "function_call_output" && o.get("call_id") == "" && o.get("name") != "":
		c.Add(Message{Kind: Injected, ID: o.text("id"), Text: plainText(o.get("output"))})
	default:
		if err := c.decodeItem(o); role != "" { // other unknown items are skipped in silence
			c.skipOn(err)
		}
		for _, m := range slices.Clone(c.take()) {
			c.working = c.working || c.inTurn && m.Kind == Assistant
			c.addWithActions(m, kind)
		}
	}
}

// addUserItem adds an item in the user's role, whose labels may say what each block is.
func (c *codexReader) addUserItem(o object, labels value, confirmed bool) {
	var typed, hosts content
	kinds := slices.Collect(labels.elements())
	labelled := false
	for i, block := range slices.Collect(o.get("content").elements()) {
		label := "unknown"
		if i < len(kinds) {
			label = cmp.Or(kinds[i].text(), label)
		}
		switch {
		case label == "user.goal":
			typed.texts = append(typed.texts, insideElement(plainText(block)))
		case label == "unknown" || strings.HasPrefix(label, "user."):
			c.addBlock(&typed, block)
		default:
			c.addBlock(&hosts, block)
		}
		labelled = labelled || strings.HasPrefix(label, "user.")
	}
	if text := o.get("content"); text.isString() {
		c.addBlock(&typed, text)
	}
	c.emitHosts(hosts)
	// Without any events, as in the first rollouts, the text alone must tell.
	vouched := labelled || c.typed[strings.TrimSpace(typed.joined())]
	c.splitUserContent(typed, vouched || len(c.typed) > 0)
	start, messages := len(c.messages), c.take()
	for i := range messages {
		switch m := &messages[i]; {
		case m.Kind != Request:
		case vouched || confirmed || len(c.typed) == 0 || c.typed[strings.TrimSpace(m.Text)]:
			m.MidTurn = c.working
			c.turns = append(c.turns, start)
		default:
			m.Kind = Injected
		}
	}
	c.addAll(o.text("id"), messages)
}
