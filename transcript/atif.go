package transcript

import (
	"slices"
	"strings"
)

// atifTrajectory is a trajectory in the Agent Trajectory Interchange Format.
type atifTrajectory struct{}

func (atifTrajectory) Name() string { return ATIF }

func (atifTrajectory) Recognizes(in *Input) bool {
	return in.top.get("steps") != "" && in.opensWith(func(step object) bool { return step.get("source").isString() })
}

func (atifTrajectory) Read(in *Input, b *Builder) error {
	in.tools = in.top.get("agent").get("tool_definitions")
	// A subagent's steps may stand among its parent's.
	isSide := func(step value) bool { return step.get("extra", "is_sidechain").isTrue() }
	mixed := slices.ContainsFunc(in.records, func(step value) bool { return !isSide(step) })
	handingOver := false
	for _, record := range in.records {
		if mixed && isSide(record) {
			continue
		}
		b.record = record
		step := record.object()
		id, c := string(step.get("step_id")), b.content(step.get("message"))
		switch source := step.author("source"); {
		case source == "agent":
			b.decodeATIFResponse(c, step)
		case source == "user" && handingOver:
			b.addCompaction(Message{ID: id, Text: c.joined()})
		case source == "user":
			b.decodeATIFUser(c)
		case source != "system":
			b.skipOn(unknownRole(source))
		case !b.begun:
			b.emit(Message{Kind: System, Text: c.joined()})
		default:
			b.emitHosts(c)
		}
		b.addAll(id, b.take())
		handingOver = step.author("source") == "system" && b.addATIFObservation(step)
	}
	return nil
}

// decodeATIFUser parts the task from the prompt and screen that Terminus puts around it.
func (b *Builder) decodeATIFUser(c content) {
	prompt, rest, _ := strings.Cut(c.joined(), "\nTask Description:\n")
	if end := strings.LastIndex(rest, "\nCurrent terminal state:\n"); end >= 0 && !b.begun {
		b.emit(Message{Kind: System, Text: prompt})
		c = content{texts: []string{strings.TrimSpace(rest[:end]), asHosts(strings.TrimSpace(rest[end:]))}, images: c.images}
	}
	b.splitUserContent(c, false)
}

// addATIFObservation adds what a system step found. It reports whether the step is
// a compaction whose summary is the next step.
func (b *Builder) addATIFObservation(step object) (handingOver bool) {
	var texts []string
	for result := range step.get("observation").get("results").elements() {
		texts = append(texts, plainText(result.get("content")))
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	compacts := step.get("extra").get("context_management", "type").text() == "compaction"
	if compacts && text != "" {
		b.addCompaction(Message{Text: text})
		return false
	}
	b.Add(Message{Kind: Injected, Text: text})
	return strings.HasPrefix(step.text("message"), "Performed context summarization and handoff")
}

func (b *Builder) decodeATIFResponse(c content, step object) {
	for item := range step.get("tool_calls").elements() {
		call := item.object()
		c.calls = append(c.calls, newCall(call.text("tool_call_id"), call.text("function_name"), call.get("arguments")))
	}
	results := slices.Collect(step.get("observation").get("results").elements())
	for _, result := range results {
		o := result.object()
		m := b.output(o.get("content")).result(nil)
		m.CallID = o.text("source_call_id")
		m.Failed = o.get("extra").object().get("is_error", "tool_result_is_error").isTrue()
		switch {
		case len(c.calls) == 0:
			m = Message{Kind: Injected, Text: m.Text, Images: m.Images}
		case m.CallID == "" && len(results) == 1:
			m.CallID = c.calls[len(c.calls)-1].ID // the screen after them all
		}
		c.results = append(c.results, m)
	}
	b.emitStep(&c)
}
