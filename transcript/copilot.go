package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// copilotEvents is the events.jsonl of a session of GitHub Copilot CLI.
type copilotEvents struct{}

func (copilotEvents) Name() string { return CopilotCLI }

func (copilotEvents) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		return o.get("data").isObject() && slices.Contains([]string{"session.start", "user.message", "assistant.message"}, o.text("type"))
	})
}

func (copilotEvents) Read(in *Input, b *Builder) error {
	prompt := ""
	for _, record := range copilotLive(in.records) {
		b.record = record
		event := record.object()
		id, data := event.text("id"), event.get("data").object()
		if event.get("agentId") != "" || data.get("parentToolCallId") != "" {
			continue // a subagent's
		}
		switch event.text("type") {
		case "session.start", "session.resume", "session.context_changed":
			context := cmp.Or(data.get("context"), event.get("data")).object()
			b.moveTo(Place{context.text("cwd"), context.text("branch")})
		case "system.message":
			if text := data.text("content"); text != prompt {
				prompt = text
				b.emit(Message{Kind: System, Text: text})
			}
		case "user.message":
			b.decodeCopilotUser(data)
		case "assistant.message":
			m := Message{Kind: Assistant, Text: data.text("content"), Interim: data.text("phase") == "commentary"}
			for request := range data.get("toolRequests").elements() {
				m.Calls = append(m.Calls, callOf(request.get("toolCallId").text(), request.object()))
			}
			b.emit(m)
		case "tool.execution_start":
			if call := data.text("toolCallId"); b.calls[call] == nil {
				b.extend(Message{Kind: Assistant, ID: id, Calls: []Call{callOf(call, data)}})
			}
		case "tool.execution_complete":
			b.emit(b.copilotResult(data))
		case "system.notification":
			notice := Message{Kind: Injected, Text: data.text("content")}
			if job := data.get("kind").object(); job.text("shellId") != "" {
				notice.Outcome = jobOutcome(job.text("shellId"), "", string(job.get("exitCode")))
			}
			b.emit(notice)
		case "session.compaction_complete":
			if data.get("success").isTrue() {
				b.addCompaction(Message{ID: id, Text: data.text("summaryContent")})
			}
		}
		b.addAll(id, b.take())
	}
	return nil
}

// copilotLive returns the events that no rewind removed.
func copilotLive(records []value) []value {
	var live []value
	at := map[value]int{}
	for _, record := range records {
		o := record.object()
		if o.text("type") != "session.snapshot_rewind" {
			at[o.get("id")] = len(live)
			live = append(live, record)
			continue
		}
		listed := o.get("data").get("eventIds")
		for id := range listed.elements() {
			if i, known := at[id]; known && i < len(live) && live[i].get("id") == id {
				live[i] = ""
			}
		}
		if first, known := at[o.get("data").get("upToEventId")]; known && listed.first() == "" {
			live = live[:min(first, len(live))]
		}
	}
	return live
}

func (b *Builder) decodeCopilotUser(data object) {
	c := b.content(data.get("content"))
	if cmp.Or(data.text("source"), "user") != "user" || data.get("isAutopilotContinuation").isTrue() {
		b.emitHosts(c)
		return
	}
	b.splitUserContent(c, true)
	for i := range b.decoded {
		b.decoded[i].MidTurn = b.decoded[i].Kind == Request && data.text("delivery") == "steering"
	}
}

func (b *Builder) copilotResult(data object) Message {
	failure := data.get("error").object()
	result := data.get("result")
	output := cmp.Or(result.object().get("content", "textResultForLlm", "text_result_for_llm"), result)
	text := cmp.Or(plainText(output), failure.text("message"), data.text("error"))
	m := Message{Kind: Result, CallID: data.text("toolCallId"), Text: text}
	switch code := failure.text("code"); {
	case data.get("success").isTrue():
		m.report(Succeeded)
	case code == "rejected" || code == "denied":
		m.report(Declined)
	case data.get("success") != "":
		m.report(Errored)
	default:
		m.report(Unreported)
	}
	// Older logs have a command's status only in the last line of its output.
	call, last := b.called(m.CallID), text[strings.LastIndexByte(text, '\n')+1:]
	if _, status, found := strings.Cut(last, " with exit code "); found && call.isCommand() && strings.HasPrefix(last, "<") {
		m.reportExit(strings.TrimSuffix(status, ">"))
	}
	m.reportExit(string(data.get("shellExecution").get("exitCode")))
	for edit := range data.get("fileEdits").elements() {
		m.Outcome.Changes = append(m.Outcome.Changes, FileChange{Op: fileOp(edit.get("kind").text()), Path: edit.get("path").text()})
	}
	return m
}
