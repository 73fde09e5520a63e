package transcript

import (
	"strconv"
	"strings"
)

// seqRange is the Seq of the first and last message that one event added.
type seqRange struct{ first, last int }

// harnessLog is a session log of DeepSeek Harness, versions 0 to 4.
type harnessLog struct{}

func (harnessLog) Name() string { return Harness }

func (harnessLog) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		return o.get("data") != "" && o.get("seq") != "" || o.text("type") == "session" && o.get("createdAt", "delegationDepth") != ""
	})
}

func (harnessLog) Read(in *Input, b *Builder) error {
	added := map[int]seqRange{}
	working := false // the model has yet to respond to a result, in a turn that has not ended
	for _, record := range in.records {
		switch kind := record.get("type").text(); kind {
		case "session":
			b.moveTo(Place{Dir: record.get("cwd").text()})
		case "request/header":
			header := record.get("data", "header").object()
			in.prompt, in.tools = header.text("system"), header.get("tools")
		case "turn/start", "turn/end":
			working = false
		case "user/message", "assistant/message", "tool/result", "system/message", "developer/message":
			b.addHarnessEvent(record, added, working)
			working = kind == "tool/result" || working && kind != "assistant/message"
		}
	}
	return nil
}

// harnessInput is the argument of the Harness's summarize.
type harnessInput struct{}

func (harnessInput) Name() string { return HarnessInput }

func (harnessInput) Recognizes(in *Input) bool {
	return in.hasMessage(func(o object) bool { return o.get("source").get("kind") != "" }) ||
		in.hasBlock(func(o object) bool { return o.text("type") == "tool-call" && o.get("toolName") == "" })
}

func (harnessInput) Read(_ *Input, b *Builder) error { return b.readMessages() }

// addHarnessEvent adds the message of an event, which may replace a range of
// the context: a summary replaces its span, and a pruned result its original.
func (b *Builder) addHarnessEvent(record value, added map[int]seqRange, working bool) {
	event := record.object()
	data := event.get("data").object()
	body := data
	if inner := body.get("message"); inner != "" {
		body = inner.object()
	}
	author, _, _ := strings.Cut(event.text("type"), "/")
	messages := b.decodeLogged(record, append(body, member{"role", value(strconv.Quote(author))}))
	if len(messages) == 1 && messages[0].Kind == Result {
		messages[0].Outcome = harnessOutcome(data)
	}
	op := event.get("surfaceOp").object()
	seq := event.get("seq").int()
	first, last := added[op.get("start", "startSeq").int()].first, added[op.get("end", "endSeq").int()].last
	replaces := op.text("op") == "replace" && first > 0 && len(messages) > 0
	switch before := len(b.messages); {
	case replaces && messages[0].Kind == Result:
		for i, short := range messages[:max(0, min(len(messages), last-first+1))] {
			original := &b.messages[first+i-1]
			short.Seq, short.CallID, short.Place = original.Seq, original.CallID, original.Place
			b.history.prunings = append(b.history.prunings, pruning{before, short})
		}
		added[seq] = seqRange{first, last}
	default:
		for _, m := range messages {
			m.MidTurn = working && m.Kind == Request
			b.Add(m)
		}
		if len(b.messages) > before {
			added[seq] = seqRange{before + 1, len(b.messages)}
			if replaces {
				b.history.folds[before+1] = foldRange(first, last)
			}
		}
	}
}

// harnessOutcome returns what the data of a result's event says of its call, or nil.
func harnessOutcome(data object) *Outcome {
	switch data.get("error").get("code").text() {
	case "TOOL_TIMEOUT":
		return &Outcome{End: TimedOut}
	case "ABORTED", "TOOL_OUTCOME_UNKNOWN":
		return &Outcome{End: Interrupted}
	case "FS_SANDBOX_DENIED":
		return &Outcome{End: Declined}
	case "":
		if data.get("meta").get("diffs").isArray() {
			return &Outcome{End: Succeeded}
		}
	}
	return nil
}
