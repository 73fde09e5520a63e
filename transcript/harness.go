package transcript

// seqRange is the Seq of the first and last message that one event added.
type seqRange struct{ first, last int }

// readHarness reads a session log of DeepSeek Harness, versions 0 to 4.
func (r *reader) readHarness() {
	r.Format = Harness
	added := map[int]seqRange{}
	for _, record := range r.source.records {
		switch record.get("type").text() {
		case "session":
			r.moveTo(Place{Dir: record.get("cwd").text()})
		case "request/header":
			header := record.get("data", "header").object()
			r.source.prompt, r.source.tools = header.text("system"), header.get("tools")
		case "user/message", "assistant/message", "tool/result", "system/message", "developer/message":
			r.addHarnessEvent(record, added)
		}
	}
}

// addHarnessEvent adds the message of an event, which may replace a range of
// the context: a summary replaces its span, and a pruned result its original.
func (r *reader) addHarnessEvent(record value, added map[int]seqRange) {
	event := record.object()
	body := event.get("data").object()
	if inner := body.get("message"); inner != "" {
		body = inner.object()
	}
	messages := r.decodeLogged(record, body)
	op := event.get("surfaceOp").object()
	seq := event.get("seq").int()
	first, last := added[op.get("start", "startSeq").int()].first, added[op.get("end", "endSeq").int()].last
	replaces := op.text("op") == "replace" && first > 0 && len(messages) > 0
	switch before := len(r.Messages); {
	case replaces && messages[0].Kind == Result:
		for i, short := range messages[:max(0, min(len(messages), last-first+1))] {
			original := &r.Messages[first+i-1]
			short.Seq, short.CallID, short.Place = original.Seq, original.CallID, original.Place
			r.history.prunings = append(r.history.prunings, pruning{before, short})
		}
		added[seq] = seqRange{first, last}
	default:
		for _, m := range messages {
			r.add(m)
		}
		if len(r.Messages) > before {
			added[seq] = seqRange{before + 1, len(r.Messages)}
			if replaces {
				r.history.folds[before+1] = foldRange(first, last)
			}
		}
	}
}
