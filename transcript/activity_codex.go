package transcript

import (
	"cmp"
	"fmt"
)

// codexActivity reads the record that Codex writes for each response. Older
// versions have only a running total, which they repeat when the rate limits
// change, so there a call is a move of the total.
func codexActivity(records []value) (a Activity) {
	var (
		total Usage
		// An old fork copies its parent's records under new timestamps. The oldest
		// thread that the log names and the turn tell the copies from other calls.
		family, turn string
		// inherits is true while the total is still that of the log's base.
		inherits, byResponse bool
	)
	for i, record := range records {
		a.noteTime(record.get("timestamp").text())
		switch payload := record.get("payload").object(); record.get("type").text() {
		case "session_meta":
			a.Session = cmp.Or(a.Session, payload.text("id"))
			a.Forked = a.Forked || payload.get("forked_from_id", "history_base") != ""
			family, inherits = payload.text("forked_from_id", "id"), payload.get("history_base") != ""
		case "turn_context":
			turn = payload.text("turn_id")
		case "response_item":
			inherits = inherits && payload.get("role") != "" && payload.text("role") != "assistant"
		case "token_usage_record":
			byResponse = true
			a.addCall(ModelCall, i+1, payload.text("turn_id")+payload.text("response_id"), payload.get("usage"))
		case "compacted":
			a.Events = append(a.Events, Event{Kind: Compaction, At: i + 1, Key: fmt.Sprint("compacted ", family, turn, total)})
		case "event_msg":
			info := payload.get("info")
			if now := info.get("total_token_usage"); now != "" && parseUsage(now) != total {
				total = parseUsage(now)
				if !byResponse && !inherits {
					a.addCall(ModelCall, i+1, fmt.Sprint(family, turn, total), info.get("last_token_usage"))
				}
			}
		}
	}
	return a
}
