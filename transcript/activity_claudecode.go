package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// claudeActivity counts each response once, though it spans several records and
// may be written again. A subagent has its own context, so in its parent's log its
// calls are side calls.
func claudeActivity(records []value) (a Activity) {
	responses, boundaries := map[string]int{}, map[string]bool{}
	hasMain, agent := false, ""
	for i, record := range records {
		o := record.object()
		a.Session = cmp.Or(o.text("sessionId"), a.Session)
		a.noteTime(o.text("timestamp"))
		kind := ModelCall
		if o.get("isSidechain").isTrue() {
			kind, agent = SideCall, cmp.Or(o.text("agentId"), agent)
		} else if o.get("message") != "" {
			hasMain = true
		}
		if o.text("type") == "assistant" {
			message := o.get("message").object()
			id := message.text("id")
			if at, ok := responses[id]; ok {
				// Early records of a response have only part of its output.
				usage := &a.Events[at].Usage
				usage.Output = max(usage.Output, parseUsage(message.get("usage")).Output)
			} else if a.addCall(kind, i+1, id, message.get("usage")) && id != "" {
				responses[id] = len(a.Events) - 1
			}
		} else if event, ok := claudeBoundary(o); ok && !boundaries[event.Key] && (kind == ModelCall || !hasMain) {
			event.At, boundaries[event.Key] = i+1, event.Key != ""
			a.Events = append(a.Events, event)
		}
	}
	if !hasMain {
		a.Session = cmp.Or(agent, a.Session)
		for i := range a.Events {
			if a.Events[i].Kind == SideCall {
				a.Events[i].Kind = ModelCall
			}
		}
	}
	return a
}

// claudeBoundary returns the compaction or pruning that a record marks, if any. A
// resumed session writes it again with a new uuid, but with the old timestamp.
func claudeBoundary(o object) (Event, bool) {
	var event Event
	switch o.text("subtype") {
	case "compact_boundary":
		event = Event{Kind: Compaction, Replaced: o.get("compactMetadata").get("preTokens").int()}
	case "microcompact_boundary":
		about := o.get("microcompactMetadata")
		cleared := slices.Collect(about.get("compactedToolIds").elements())
		event = Event{Kind: Pruning, Results: len(cleared), Freed: about.get("tokensSaved").int()}
	default:
		return event, false
	}
	event.Key = strings.Clone(o.text("timestamp", "uuid"))
	return event, true
}
