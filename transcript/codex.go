package transcript

import "strings"

// readCodex reads a rollout of Codex CLI. Its response items are the
// conversation; its events repeat them, and say which a person typed.
func (r *reader) readCodex() {
	r.Format = Codex
	typed := map[string]bool{}
	// unconfirmed holds the requests that no event follows at once.
	var unconfirmed []int
	latest := -1 // the request that the record before made
	for _, record := range r.source.records {
		o := record.object()
		previous, payload := latest, o.get("payload")
		latest = -1
		switch o.text("type") {
		case "session_meta":
			r.moveTo(Place{payload.get("cwd").text(), payload.get("git", "branch").text()})
			if len(r.Messages) == 0 {
				r.add(Message{Kind: System, Text: payload.get("base_instructions", "text").text()})
			}
		case "turn_context":
			r.moveTo(Place{Dir: payload.get("cwd").text()})
		case "compacted":
			r.addFold(Message{Text: payload.get("message").text()}, foldAllButRequests)
		case "response_item":
			messages, _ := r.decodeItem(payload.object()) // unknown items are skipped
			for _, m := range messages {
				if r.extend(m); m.Kind == Request {
					latest = len(r.Messages) - 1
				}
			}
		case "event_msg":
			if payload.get("type").text() == "user_message" {
				typed[strings.TrimSpace(payload.get("message").text())], previous = true, -1
			}
		}
		if previous >= 0 {
			unconfirmed = append(unconfirmed, previous)
		}
	}
	for _, i := range unconfirmed {
		if m := &r.Messages[i]; len(typed) > 0 && !typed[strings.TrimSpace(m.Text)] {
			m.Kind = Injected
		}
	}
}

// decodeResponsesItem decodes an item of the Responses API that is not a
// message. It reports false for anything else.
func (r *reader) decodeResponsesItem(o object) ([]Message, bool) {
	r.decoded = r.decoded[:0]
	switch kind := o.text("type"); {
	case strings.HasSuffix(kind, "_call"):
		call := newCall(o.text("call_id", "id"), o)
		if call.Name == "" {
			call.Name = strings.TrimSuffix(kind, "_call")
		}
		r.emit(Message{Kind: Assistant, ID: o.text("id"), Calls: []Call{call}})
		if status := o.text("status"); o.get("call_id") == "" && status != "" {
			// The provider ran this tool itself, and only its status is logged.
			r.emit(Message{Kind: Result, CallID: call.ID, Text: status, Failed: status == "failed"})
		}
	case strings.HasSuffix(kind, "_output"):
		var c content
		r.addBlocks(&c, o.get("output", "tools"), false)
		r.emit(unwrapOutput(c.result(o)))
	case kind != "reasoning" && kind != "compaction":
		return nil, false
	}
	return r.decoded, true
}

// unwrapOutput undoes the JSON in which Codex wraps a command's output and exit code.
func unwrapOutput(m Message) Message {
	wrapper := value(strings.TrimSpace(m.Text))
	if strings.HasPrefix(m.Text, `{"output":`) && wrapper.decoder().Validate() == nil {
		if o := wrapper.object(); o.get("output").isString() && (len(o) == 1 || o.get("metadata") != "") {
			m.Text, m.Failed = o.text("output"), o.get("metadata").get("exit_code").int() != 0
		}
	}
	return m
}
