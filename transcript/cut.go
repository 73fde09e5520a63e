package transcript

import (
	"iter"
	"slices"
)

// Cut returns how many messages to compact so that the rest, the tail, is as
// long as fits in retainTokens, measured by size. No call is parted from its
// result. Calls that await theirs, and what the model has yet to see, stay in the
// tail whatever their size. A shorter tail is preferred to one that an API would
// reject. The result is 0 if only the system prompt would come before the tail.
func (t *Transcript) Cut(retainTokens int, size func(*Message) int) int {
	cut, total := -1, 0
	measured, unseen, sound := len(t.Messages), t.firstUnseen(), t.soundFrom()
	for n := range t.boundaries() {
		if n > unseen {
			continue
		}
		for ; measured > n; measured-- {
			if m := &t.Messages[measured-1]; !t.isFolded(m) {
				total += size(m)
			}
		}
		if cut >= 0 && total > retainTokens {
			break
		}
		if n <= promptLength(t.Messages) {
			return 0
		}
		if cut < 0 || n >= sound && !t.mayLackReasoning(n) {
			cut = n
		}
	}
	return max(cut, 0)
}

// boundaries yields, last first, each number of messages that a tail may follow.
func (t *Transcript) boundaries() iter.Seq[int] {
	return func(yield func(int) bool) {
		callAt := map[string]int{}
		for i := range t.Messages {
			for _, call := range t.Messages[i].Calls {
				callAt[call.ID] = i
			}
		}
		// needed is the first message that the tail seen so far cannot do without.
		needed := t.firstAwaiting()
		for n := len(t.Messages); n >= 0; n-- {
			if n < len(t.Messages) && t.Messages[n].Kind == Result {
				if at, ok := callAt[t.Messages[n].CallID]; ok {
					needed = min(needed, at)
				}
				continue
			}
			if n <= needed && !t.splitsRecord(n) && !t.splitsReply(n) && !t.splitsResponse(n) && !yield(n) {
				return
			}
		}
	}
}

// firstAwaiting returns the index of the first message of the latest response
// with a call that may yet be answered, or len(t.Messages). Calls from before
// the latest request or response were abandoned.
func (t *Transcript) firstAwaiting() int {
	first, inResponse := len(t.Messages), false
	answered := map[string]bool{}
	for i, m := range slices.Backward(t.Messages) {
		switch {
		case m.Kind == Assistant:
			inResponse = true
			if slices.ContainsFunc(m.Calls, func(c Call) bool { return !answered[c.ID] }) {
				first = i
			}
		case inResponse || m.Kind == Request || m.Kind == Summary:
			return first
		case m.Kind == Result:
			answered[m.CallID] = true
		}
	}
	return first
}

// firstUnseen returns the index of the first message that came after the model last
// spoke, or len(t.Messages). A summary shows that it saw what came before.
func (t *Transcript) firstUnseen() int {
	first := len(t.Messages)
	for i, m := range slices.Backward(t.Messages) {
		if m.Kind == Assistant || m.Kind == Summary {
			break
		}
		first = i
	}
	return first
}

// splitsRecord reports whether messages n-1 and n came from one JSON message.
func (t *Transcript) splitsRecord(n int) bool {
	origin := t.source.origin
	return 0 < n && n < min(len(origin), len(t.Messages)) && origin[n-1] == origin[n]
}

// splitsReply reports whether message n is the host's reply to the model. In a
// scaffold, only the message before shows that it is not a request.
func (t *Transcript) splitsReply(n int) bool {
	return 0 < n && n < len(t.Messages) && t.Messages[n-1].Kind == Assistant && t.Messages[n].Kind == Injected
}

// isFolded reports whether m summarises messages that the transcript also holds.
func (t *Transcript) isFolded(m *Message) bool { return t.history.folds[m.Seq] != nil }
