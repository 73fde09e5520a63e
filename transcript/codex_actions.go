package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// codexActions follows the events that say what became of commands and patches. Most
// models reach those only through scripts for the "exec" tool. Each action of a script
// is read as a call of its own, and the script itself only if they do not explain it.
type codexActions struct {
	// outcomes holds, by the host's call ID, those whose result is yet to come.
	outcomes map[string]*Outcome
	// scripts holds the calls of exec that await their output.
	scripts []codexScript
	// scripted reports that the log has a script.
	scripted bool
}

// mostScripts bounds the search among scripts that never ended.
const mostScripts = 256

type codexScript struct {
	call    Message
	actions int
}

// addWithActions adds a message of an item of that kind.
func (c *codexReader) addWithActions(m Message, kind string) {
	if kind == "custom_tool_call" && len(m.Calls) == 1 && m.Calls[0].Name == "exec" {
		if len(c.scripts) == mostScripts {
			c.abandonScripts()
		}
		c.scripts, c.scripted = append(c.scripts, codexScript{call: m}), true
		return
	}
	if m.Kind == Result {
		if i := slices.IndexFunc(c.scripts, func(s codexScript) bool { return s.call.Calls[0].ID == m.CallID }); i >= 0 {
			c.endScript(c.scripts[i], m)
			c.scripts = slices.Delete(c.scripts, i, i+1)
			return
		}
		m.Outcome = cmp.Or(c.outcomes[m.CallID], m.Outcome)
		delete(c.outcomes, m.CallID)
	}
	c.extend(m)
}

func (c *codexReader) endScript(script codexScript, result Message) {
	status, _, _ := strings.Cut(result.Text, "\n")
	if _, output, framed := strings.Cut(result.Text, "\nOutput:\n"); framed && (status == "Script completed" || status == "Script failed") {
		result.Text = strings.TrimPrefix(output, "\n")
	}
	call := &script.call.Calls[0]
	code := value(call.JSON).text()
	switch {
	case status == "Script completed" && script.actions >= max(strings.Count(code, "tools."), 1):
		return
	case status == "Script failed":
		result.report(Errored)
	}
	if script.actions > 0 {
		// In this form [Call.Unwrap] does not find the same actions again.
		*call = newCall(call.ID, call.Name, value(marshal(map[string]string{"code": code})))
	}
	c.extend(script.call)
	c.Add(result)
}

// abandonScripts adds the scripts that have neither an output nor an action.
func (c *codexReader) abandonScripts() {
	for _, script := range c.scripts {
		if script.actions == 0 {
			c.extend(script.call)
		}
	}
	c.scripts = nil
}

// addAction reads an event, if it reports on a command, a patch or an MCP call.
func (c *codexReader) addAction(record codexRecord) {
	var decode func(event object) (name string, arguments value, result Message)
	switch record.event {
	case "CommandExecution", "exec_command_end":
		decode = codexCommand
	case "FileChange", "patch_apply_end":
		decode = codexPatch
	case "McpToolCall":
		decode = c.codexMCPCall
	default:
		return
	}
	event := record.payload.object()
	id := event.text("call_id", "id")
	name, arguments, result := decode(event)
	switch {
	case c.calls[id] != nil:
		c.outcomes[id] = result.Outcome
	case c.scripted && event.text("source") != "user_shell":
		for i := range c.scripts {
			c.scripts[i].actions++
		}
		result.Kind, result.CallID = Result, id
		c.extend(Message{Kind: Assistant, Calls: []Call{newCall(id, name, arguments)}})
		c.Add(result)
	}
}

// codexEnding returns the ending that a status names.
func codexEnding(status string) Ending {
	return map[string]Ending{"completed": Succeeded, "failed": Errored, "declined": Declined, "in_progress": Running}[status]
}

func codexCommand(event object) (name string, arguments value, result Message) {
	var words []string
	for word := range event.get("command").elements() {
		words = append(words, word.text())
	}
	command := cmp.Or(strings.Join(words, " "), event.text("command"))
	if n := len(words); n > 2 && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, words[n-2]) {
		command = words[n-1]
	}
	result.Text = cmp.Or(event.text("aggregated_output"), event.text("stdout")+event.text("stderr"))
	end := codexEnding(event.text("status"))
	result.report(end)
	// A command that never ran, or was killed, has the status -1.
	if status := event.get("exit_code"); end != Declined && status.int() >= 0 {
		result.reportExit(string(status))
	}
	return "shell", value(marshal(struct {
		Command string `json:"command"`
		Workdir string `json:"workdir,omitempty"`
	}{command, localPath(event.text("cwd"))})), result
}

// codexPatch writes the changes as the patch that apply_patch would take.
func codexPatch(event object) (name string, arguments value, result Message) {
	result.Text = event.text("stdout") + event.text("stderr")
	success := map[value]string{"true": "completed", "false": "failed"}[event.get("success")]
	result.report(codexEnding(cmp.Or(event.text("status"), success)))
	var patch strings.Builder
	for _, file := range event.get("changes").object() {
		o := file.object()
		change := FileChange{Op: fileOp(o.text("type")), Path: localPath(file.key), To: localPath(o.text("move_path")), Diff: o.text("unified_diff", "content")}
		body := change.Diff
		switch {
		case change.Op == Create:
			body = "*** Add File: " + change.Path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(body, "\n"), "\n", "\n+")
		case change.Op == Delete:
			body, change.Diff = "*** Delete File: "+change.Path, ""
		case change.To != "":
			body, change.Op = "*** Update File: "+change.Path+"\n*** Move to: "+change.To+"\n"+body, Move
		default:
			body = "*** Update File: " + change.Path + "\n" + body
		}
		patch.WriteString(strings.TrimSuffix(body, "\n") + "\n")
		result.Outcome.Changes = append(result.Outcome.Changes, change)
	}
	return "apply_patch", value(marshal("*** Begin Patch\n" + patch.String() + "*** End Patch")), result
}

func (c *codexReader) codexMCPCall(event object) (name string, arguments value, result Message) {
	output := c.output(cmp.Or(event.get("error").get("message"), event.get("result").get("content")))
	result = output.result(event.get("result").object())
	if result.Failed || event.text("status") == "failed" {
		result.report(Errored)
	}
	return "mcp__" + event.text("server") + "__" + event.text("tool"), event.get("arguments"), result
}
