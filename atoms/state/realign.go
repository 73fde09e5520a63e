package state

import (
	"slices"

	"github.com/structural-compression/continuum/transcript"
)

// realign returns the ids of the calls that results answer, by message, where those are not
// the ids that they bear. A log whose ids were given out by position goes wrong when a result
// is written just before its call: that one has no call, the others each have the id of the
// call before their own, and the last call has no result.
func (r *record) realign(messages []transcript.Message) []string {
	if step, known := r.stepOf[messages[0].CallID]; known {
		return r.realignLate(step, messages)
	}
	if len(messages) < 3 {
		return nil
	}
	calls := messages[1].Calls
	if len(calls) == 0 || len(messages) < len(calls)+2 || messages[len(calls)+1].Kind == transcript.Result {
		return nil
	}
	ids := []string{calls[0].ID, ""}
	for i, call := range calls[1:] {
		if m := &messages[i+2]; m.Kind != transcript.Result || m.CallID != calls[i].ID || call.ID == messages[0].CallID {
			return nil
		}
		ids = append(ids, call.ID)
	}
	return ids
}

// realignLate is realign for results that were written after further calls. They bear the ids
// of those, and the last have no call. The calls and the results must come out even.
func (r *record) realignLate(step int, messages []transcript.Message) (ids []string) {
	const recent, reach = 6, 30 // steps, messages
	var open []string
	for i := max(0, step-recent); i < len(r.Steps) && len(r.Steps)-step <= reach; i++ {
		if r.Facts(i).Outcome == NoResult && !r.calls[i].carried {
			open = append(open, r.calls[i].ID)
		}
	}
	passedOver := open[:max(0, slices.Index(open, messages[0].CallID))]
	if len(passedOver) == 0 {
		return nil
	}
	for answered, i := 0, 0; i < min(len(messages), reach); i++ {
		m := &messages[i]
		ids = append(ids, "")
		for _, call := range m.Calls {
			open = append(open, call.ID)
		}
		switch {
		case m.Kind == transcript.Request, m.Kind == transcript.Result && slices.Contains(passedOver, m.CallID):
			return nil
		case m.Kind == transcript.Result:
			ids[i], answered = open[answered], answered+1
		}
		if answered == len(open) {
			if _, known := r.stepOf[m.CallID]; known || slices.Contains(open, m.CallID) {
				return nil
			}
			return ids
		}
	}
	return nil
}
