package transcript

import "slices"

// history records how a host shortened its context while its log kept the
// originals.
type history struct {
	// folds holds each compaction under the Seq of its summary.
	folds    map[int]fold
	prunings []pruning
}

// A fold puts a summary in place of part of the context. It may overwrite context.
type fold func(context []Message, summary Message) []Message

// A pruning shortened a result when the log held the given number of messages.
type pruning struct {
	after  int
	result Message // has the Seq of its original
}

// Current returns the messages that the host would send to its model now:
// summaries stand in place of what they replaced, and pruned results are short.
// Each keeps its Seq. Without compactions or pruning it is Messages.
func (t *Transcript) Current() []Message {
	if len(t.history.folds) == 0 && len(t.history.prunings) == 0 {
		return t.Messages
	}
	pruned := map[int]Message{}
	for _, p := range t.history.prunings {
		if p.after <= len(t.Messages) {
			pruned[p.result.Seq] = p.result
		}
	}
	var context []Message
	for _, m := range t.Messages {
		if apply, ok := t.history.folds[m.Seq]; ok {
			context = apply(context, m)
		} else if short, ok := pruned[m.Seq]; ok {
			context = append(context, short)
		} else {
			context = append(context, m)
		}
	}
	return context
}

// foldRange replaces the messages from first to last. The two are found by
// position, since an earlier summary stands before messages with a lower Seq.
func foldRange(first, last int) fold {
	return func(context []Message, summary Message) []Message {
		from := slices.IndexFunc(context, func(m Message) bool { return m.Seq == first })
		to := slices.IndexFunc(context, func(m Message) bool { return m.Seq == last })
		if from < 0 || to < from {
			return append(context, summary)
		}
		return slices.Replace(context, from, to+1, summary)
	}
}

// foldBefore replaces all but the system prompt and the messages from kept on.
func foldBefore(kept int) fold {
	return func(context []Message, summary Message) []Message {
		head := promptLength(context)
		tail := slices.DeleteFunc(context[head:], func(m Message) bool { return m.Seq < kept || m.Kind == Summary })
		return slices.Insert(context[:head+len(tail)], head, summary)
	}
}

// foldAllButRequests keeps the system prompt and the requests, then the summary.
func foldAllButRequests(context []Message, summary Message) []Message {
	head := promptLength(context)
	requests := slices.DeleteFunc(context[head:], func(m Message) bool { return m.Kind != Request })
	return append(context[:head+len(requests)], summary)
}

// promptLength returns the number of System messages that lead messages.
func promptLength(messages []Message) int {
	n := 0
	for n < len(messages) && messages[n].Kind == System {
		n++
	}
	return n
}
