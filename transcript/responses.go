package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// responsesItems is the items of OpenAI's Responses API.
type responsesItems struct{}

func (responsesItems) Name() string { return Responses }

func (responsesItems) Recognizes(in *Input) bool {
	isItem := func(o object) bool { return o.get("content") == "" && responsesItemOf(o.text("type")) != unknownItem }
	isPart := func(o object) bool {
		return slices.Contains([]string{"input_text", "output_text", "input_image"}, o.text("type"))
	}
	return in.hasMessage(isItem) || in.hasBlock(isPart) || in.top.get("input").isArray() && !in.hasMessage(hasChatCalls)
}

func (responsesItems) Read(in *Input, b *Builder) error {
	if in.top.text("object") == "list" && isNewestFirst(in.records) {
		slices.Reverse(in.records)
	}
	return b.readMessages()
}

// isNewestFirst reports whether a page of items is in the API's default order.
func isNewestFirst(items []value) bool {
	answered := map[string]bool{}
	var roles []string
	for _, item := range items {
		o := item.object()
		switch id := o.text("call_id"); responsesItemOf(o.text("type")) {
		case outputItem:
			answered[id] = true
		case callItem:
			if id != "" {
				return answered[id]
			}
		case unknownItem, silentItem:
			if role := o.text("role"); role != "" {
				roles = append(roles, role)
			}
		}
	}
	return len(roles) > 0 && roles[0] == "assistant" && roles[len(roles)-1] != "assistant"
}

// agentsItems is the history of the OpenAI Agents SDK for JavaScript: Responses
// items under other names. The SDK for Python keeps the API's own.
type agentsItems struct{}

func (agentsItems) Name() string { return OpenAIAgents }

func (agentsItems) Recognizes(in *Input) bool {
	return in.hasMessage(func(o object) bool {
		return o.get("role") == "" && o.get("callId", "providerData") != "" || o.text("type") == "hosted_tool_call"
	})
}

func (agentsItems) Read(_ *Input, b *Builder) error { return b.readMessages() }

// A responsesItem is a class of the items that are not messages.
type responsesItem uint8

const (
	unknownItem responsesItem = iota
	callItem
	outputItem
	silentItem // it holds nothing that was said or done
)

func responsesItemOf(kind string) responsesItem {
	switch {
	case strings.HasSuffix(kind, "_call") || kind == "program":
		return callItem
	case strings.HasSuffix(kind, "_output") || strings.HasSuffix(kind, "_call_result"):
		return outputItem
	}
	switch kind {
	case "reasoning", "reasoning_deadline", "compaction", "compaction_trigger", "item_reference", "additional_tools", "configuration_update",
		"current_time_reminder", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "unknown":
		return silentItem
	}
	return unknownItem
}

// decodeResponsesItem decodes an item that is not a message. It reports false for
// anything else.
func (b *Builder) decodeResponsesItem(o object) bool {
	switch kind := o.text("type"); responsesItemOf(kind) {
	case callItem:
		b.decodeResponsesCall(kind, o)
	case outputItem:
		b.emit(b.responsesOutput(kind, o))
	case silentItem:
	case unknownItem:
		return false
	}
	return true
}

func (b *Builder) decodeResponsesCall(kind string, o object) {
	id := o.text("call_id", "callId")
	call := newCall(cmp.Or(id, o.text("id")), cmp.Or(o.text("name"), strings.TrimSuffix(kind, "_call")),
		o.get("arguments", "input", "args", "action", "operation", "code"))
	b.emit(Message{Kind: Assistant, ID: o.text("id"), Calls: []Call{call}})
	// The provider ran a tool without a call ID itself, and logs its output or only its status.
	status, failure := o.text("status"), o.get("error")
	text := cmp.Or(textOrJSON(failure), textOrJSON(o.get("output", "outputs", "results")), status)
	if id == "" && text != "" {
		b.emit(Message{Kind: Result, CallID: call.ID, Text: text, Failed: status == "failed" || failure != ""})
	}
}

func (b *Builder) responsesOutput(kind string, o object) Message {
	output := o.get("output", "tools", "result")
	if kind == "shell_call_output" && output.isArray() {
		return shellOutput(o)
	}
	m := b.output(output).result(o)
	switch status := o.text("status"); {
	case kind != "apply_patch_call_output":
		unwrapOutput(&m)
	case status == "completed" || status == "failed":
		m.report(map[string]Ending{"completed": Succeeded, "failed": Errored}[status])
		m.Outcome.Changes = patchOperation(value(b.called(m.CallID).JSON).object())
	}
	return m
}

// shellOutput joins the outputs of a shell call's commands. The first that did not
// pass gives the outcome.
func shellOutput(o object) Message {
	var c content
	var ended Message
	for item := range o.get("output").elements() {
		command := item.object()
		c.texts = append(c.texts, command.text("stdout"), command.text("stderr"))
		switch outcome := command.get("outcome").object(); {
		case ended.Outcome != nil && (ended.Outcome.End != Exited || ended.Outcome.Exit != 0):
		case outcome.text("type") == "timeout":
			ended.report(TimedOut)
		default:
			ended.reportExit(string(outcome.get("exit_code", "exitCode")))
		}
	}
	c.texts = slices.DeleteFunc(c.texts, isEmpty)
	m := c.result(o)
	m.Failed, m.Outcome = ended.Failed, ended.Outcome
	return m
}

// patchOperation returns the change that an apply_patch call asks for, if any.
func patchOperation(operation object) []FileChange {
	if operation.text("path") == "" {
		return nil
	}
	op := fileOp(strings.TrimSuffix(operation.text("type"), "_file"))
	return []FileChange{{Op: op, Path: operation.text("path"), Diff: operation.text("diff")}}
}

// fileOp returns the operation that hosts call name.
func fileOp(name string) FileOp {
	switch name {
	case "add", "create":
		return Create
	case "delete":
		return Delete
	case "move":
		return Move
	}
	return Modify
}

// unwrapOutput undoes the JSON in which Codex wraps a command's output and exit code.
func unwrapOutput(m *Message) {
	if !strings.HasPrefix(m.Text, `{"output":`) {
		return
	}
	if o := embedded(m.Text).object(); o.get("output").isString() && (len(o) == 1 || o.get("metadata") != "") {
		status := o.get("metadata").get("exit_code")
		m.Text, m.Failed = o.text("output"), status.int() != 0
		m.reportExit(string(status))
	}
}
