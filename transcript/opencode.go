package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// openCodeExport is what `opencode export` prints, or its list of messages alone.
type openCodeExport struct{}

func (openCodeExport) Name() string { return OpenCode }

func (openCodeExport) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool { return o.get("info").get("role") != "" && o.has("parts") })
}

func (openCodeExport) Read(in *Input, b *Builder) error {
	session := in.top.get("info").object()
	b.moveTo(Place{Dir: session.text("directory")})
	// What /undo took back stays in the session until the next request.
	revert := session.get("revert").object()
	for _, record := range in.records {
		b.record = record
		o := record.object()
		info, parts := o.get("info").object(), slices.Collect(o.get("parts").elements())
		id := info.text("id")
		reverted := id != "" && id == revert.text("messageID")
		if reverted {
			kept := slices.IndexFunc(parts, func(part value) bool { return part.get("id") == revert.get("partID") })
			parts = parts[:max(kept, 0)]
		}
		b.moveTo(Place{Dir: info.get("path").get("cwd").text()})
		switch role := info.author("role"); role {
		case "user":
			b.decodeOpenCodeUser(parts)
		case "assistant":
			b.emitSteps(parts, b.addOpenCodePart)
		default:
			b.skipOn(unknownRole(role))
		}
		switch messages := b.take(); {
		case !info.get("summary").isTrue():
			b.addAll(id, messages)
		case len(messages) > 0 && info.get("error") == "":
			b.addCompaction(Message{ID: id, Text: messages[len(messages)-1].Text})
		}
		if reverted {
			break
		}
	}
	return nil
}

func (b *Builder) decodeOpenCodeUser(parts []value) {
	var typed, hosts content
	for _, part := range parts {
		switch o := part.object(); {
		case o.get("ignored").isTrue():
		case o.get("synthetic").isTrue() || o.text("type") == "subtask":
			hosts.texts = append(hosts.texts, o.text("text", "prompt"))
		default:
			b.addOpenCodePart(&typed, part)
		}
	}
	b.emitHosts(hosts)
	b.splitUserContent(typed, false)
}

func (b *Builder) addOpenCodePart(c *content, part value) {
	switch o := part.object(); o.text("type") {
	case "tool":
		id, state := o.text("callID", "id"), o.get("state").object()
		c.calls = append(c.calls, newCall(id, o.text("tool", "name"), state.get("input")))
		c.results = append(c.results, openCodeResult(id, state)...)
	case "file":
		// The text of any other file comes in a synthetic part.
		if strings.HasPrefix(o.text("mime"), "image/") {
			c.images = append(c.images, newImage(part))
		}
	case "step-start", "step-finish", "snapshot", "patch", "agent", "retry", "compaction":
	default:
		b.addBlock(c, part)
	}
}

// openCodeResult returns the result of a call that has ended, and what the user said
// in refusing it.
func openCodeResult(id string, state object) []Message {
	const refusal = "The user rejected permission to use this specific tool call"
	metadata := state.get("metadata", "structured").object()
	text := cmp.Or(state.get("error").get("message"), state.get("output", "error", "content"))
	m := Message{Kind: Result, CallID: id, Text: withoutReminders(plainText(text))}
	switch status := state.text("status"); {
	case status == "completed":
		m.report(Succeeded)
		m.reportExit(string(metadata.get("exit")))
		for file := range metadata.get("files").elements() {
			if o := file.object(); o.text("filePath") != "" {
				change := FileChange{Op: fileOp(o.text("type")), Path: o.text("filePath"), To: o.text("movePath")}
				m.Outcome.Changes = append(m.Outcome.Changes, change)
			}
		}
	case status != "error":
		return nil
	case metadata.get("interrupted").isTrue():
		m.Text = cmp.Or(metadata.text("output"), m.Text)
		m.report(Interrupted)
	case strings.HasPrefix(strings.TrimPrefix(m.Text, "Error: "), refusal):
		m.report(Declined)
		if before, words, found := strings.Cut(m.Text, " with the following feedback: "); found {
			m.Text = before
			return []Message{m, {Kind: Request, Text: words, MidTurn: true}}
		}
	default:
		m.report(Errored)
	}
	return []Message{m}
}
