package transcript

import (
	"slices"
	"strings"
)

// A claudeQueue follows what arrived while the agent was working. An entry leaves
// by "dequeue" to become an ordinary record, by "popAll" to go back to the editor,
// or by "remove" to join the running turn. In the last case the queue's own records
// may be all that the log holds of it.
type claudeQueue struct {
	waiting []claudeQueued
	// dequeued counts the entries whose ordinary record is yet to come.
	dequeued int
	// absorbed joined the running turn, and has no record yet.
	absorbed []claudeQueued
}

type claudeQueued struct {
	// record is the queue's record, and content the entry, which is absent if it had images.
	record, content value
	text            string
	// attached reports that an attachment repeats the entry.
	attached bool
}

// longestQueue bounds the search among entries that never left.
const longestQueue = 256

// apply follows one queue-operation record.
func (q *claudeQueue) apply(record value, o object) {
	content := o.get("content")
	entry := claudeQueued{record: record, content: content, text: strings.TrimSpace(plainText(content))}
	switch o.text("operation") {
	case "enqueue":
		// The start of a subagent is noted in the same way, but never leaves.
		if !strings.HasPrefix(entry.text, `{"task_id":`) {
			q.waiting = append(q.waiting[max(0, len(q.waiting)-longestQueue):], entry)
		}
	case "dequeue":
		q.dequeued++
	case "popAll":
		q.waiting = slices.DeleteFunc(q.waiting, claudeQueued.isTyped)
	case "remove":
		if i := q.find(entry.text); i >= 0 {
			entry = q.waiting[i]
			q.waiting = slices.Delete(q.waiting, i, i+1)
		} else if content == "" {
			return
		}
		if reason := o.text("reason"); !entry.attached && (reason == "" || reason == "absorbed_mid_turn") {
			q.absorbed = append(q.absorbed, entry)
		}
	}
}

func (e claudeQueued) isTyped() bool { return !isHostText(e.text) }

// find returns the index of the waiting entry with that text, or -1. Older logs name
// no text, and the host serves the user's entries before its own.
func (q *claudeQueue) find(text string) int {
	if text != "" {
		return slices.IndexFunc(q.waiting, func(e claudeQueued) bool { return e.text == text })
	}
	if i := slices.IndexFunc(q.waiting, claudeQueued.isTyped); i >= 0 || len(q.waiting) == 0 {
		return i
	}
	return 0
}

// attach notes an attachment that holds the text of an entry.
func (q *claudeQueue) attach(text string) {
	for _, wanted := range []string{text, ""} {
		holds := func(e claudeQueued) bool { return e.text == wanted && !e.attached }
		from := max(0, len(q.absorbed)-longestQueue)
		if i := slices.IndexFunc(q.absorbed[from:], holds); i >= 0 {
			q.absorbed = slices.Delete(q.absorbed, from+i, from+i+1)
			return
		}
		if i := slices.IndexFunc(q.waiting, holds); i >= 0 {
			q.waiting[i].attached = true
			return
		}
	}
}

// deliver notes an ordinary record in the user's role.
func (q *claudeQueue) deliver(text string, typed bool) {
	if q.dequeued == 0 {
		if typed {
			// The prompt would have had to queue behind them, so they were discarded.
			q.waiting = slices.DeleteFunc(q.waiting, claudeQueued.isTyped)
		}
		return
	}
	i := slices.IndexFunc(q.waiting, func(e claudeQueued) bool { return e.text != "" && strings.Contains(text, e.text) })
	if i < 0 && typed {
		i = slices.IndexFunc(q.waiting, claudeQueued.isTyped)
	}
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
		q.dequeued--
	}
}

// settle drops the entries that were dequeued without a record that shows which.
func (q *claudeQueue) settle() {
	q.waiting = q.waiting[min(q.dequeued, len(q.waiting)):]
	q.dequeued = 0
}
