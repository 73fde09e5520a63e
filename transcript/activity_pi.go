package transcript

import "strings"

// piActivity reads a session of pi. A fork copies entries with their IDs, which
// are short, so a key has the timestamp too.
func piActivity(records []value) (a Activity) {
	for i, record := range records {
		o := record.object()
		a.noteTime(o.text("timestamp"))
		key := ""
		if id := o.text("id"); id != "" {
			key = id + " " + o.text("timestamp")
		}
		switch o.text("type") {
		case "session":
			a.Session, a.Forked = o.text("id"), o.get("parentSession") != ""
		case "message":
			kind, message := SideCall, o.get("message")
			if message.get("role").text() == "assistant" {
				kind = ModelCall
			}
			a.addCall(kind, i+1, key, message.get("usage"))
		case "usage", "branch_summary":
			a.addCall(SideCall, i+1, key, o.get("usage"))
		case "compaction":
			a.Events = append(a.Events, Event{
				Kind: Compaction, At: i + 1, Key: key, Usage: parseUsage(o.get("usage")), Replaced: o.get("tokensBefore").int(),
				Checkpoint: strings.Contains(o.text("summary"), CheckpointMarker),
			})
		}
	}
	return a
}
