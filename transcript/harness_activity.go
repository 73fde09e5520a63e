package transcript

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// harnessActivity leaves out the events that a fork copied from its parent.
func harnessActivity(records []value) (a Activity) {
	inherited := 0 // events with a lower seq are the parent's
	// Indices into a.Events.
	compactions, pruned := map[string]int{}, -1
	for _, record := range records {
		o := record.object()
		seq, data := o.get("seq").int(), o.get("data")
		switch kind := o.text("type"); kind {
		case "session":
			a.Session, inherited = o.text("id"), o.get("seedLength").int()
		case "session/end-seed":
			if cmp.Or(data.get("inherited"), o.get("inherited")).isTrue() {
				inherited = seq
			}
		case "assistant/message":
			a.addCall(ModelCall, seq, "", data.get("usage"))
		case "compaction/prune":
			pruned = len(a.Events)
			a.Events = append(a.Events, Event{Kind: Pruning, At: seq, Results: 1, Freed: data.get("shadowedTokenCount").int()})
		case "tool/result":
			if pruned >= 0 {
				const perMessage = 4
				event := &a.Events[pruned]
				event.Freed = max(event.Freed-perMessage-harnessTokens(data.get("message", "content"), true), 0)
				pruned = -1
			}
		case "compaction/start", "compaction/summary", "compaction/end":
			id := data.get("compactionId").text()
			if _, started := compactions[id]; !started || kind == "compaction/start" {
				compactions[id] = len(a.Events)
				a.Events = append(a.Events, Event{Kind: Compaction, At: seq, Failed: true})
			}
			a.Events[compactions[id]].update(data.object())
		}
	}
	a.Events = slices.DeleteFunc(a.Events, func(e Event) bool { return e.At < inherited })
	return a
}

// update adds to a compaction what one of its events says.
func (e *Event) update(data object) {
	if summary := data.get("summary"); summary != "" {
		span := data.get("shadowedRange").object()
		e.First, e.Last = span.get("start", "startSeq").int(), span.get("end", "endSeq").int()
		e.Replaced, e.Usage = data.get("shadowedTokenCount").int(), parseUsage(data.get("usage"))
		e.Provider, e.Model = data.text("provider"), data.text("model")
		e.Checkpoint = strings.Contains(strings.Join(textBlocks(summary), "\n"), CheckpointMarker)
		e.Output, e.Failed = textBlocks(data.get("rawOutput")), false
	}
	if cause := data.get("error"); cause != "" {
		e.Failed, e.Error = true, cmp.Or(cause.text(), cause.get("message").text(), string(cause))
	}
}

func textBlocks(blocks value) (texts []string) {
	for block := range blocks.elements() {
		if o := block.object(); o.text("type") == "text" {
			texts = append(texts, o.text("text"))
		}
	}
	return texts
}

// harnessTokens is the Harness's estimate of the blocks of a tool result: four
// tokens a block, and one for every four UTF-16 units.
func harnessTokens(blocks value, outermost bool) int {
	total := 0
	for block := range blocks.elements() {
		total += 4
		if inner := block.get("content"); outermost && inner.isArray() {
			total += harnessTokens(inner, false)
			continue
		}
		text := string(block)
		if field := block.get("text"); field != "" {
			text = field.text()
		}
		units := 0
		for _, r := range text {
			units += utf16.RuneLen(r)
		}
		total += (units + 3) / 4
	}
	return total
}
