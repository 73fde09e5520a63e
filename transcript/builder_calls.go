package transcript

import (
	"slices"
	"strconv"
)

// pairing ties results to their calls.
type pairing struct {
	// calls maps each call ID, the host's or ours, to its latest use.
	calls map[string]*Call
	// unanswered holds the open calls of the latest assistant message.
	unanswered []openCall
	// jobs maps the handle of each job in the background to the call that started it.
	jobs map[string]string
}

type openCall struct {
	hostID string
	*Call
}

// open gives each call an ID of its own and awaits its result.
func (p *pairing) open(calls []Call) {
	for i := range calls {
		call := &calls[i]
		hostID := call.ID
		for n := len(p.calls) + 1; call.ID == "" || p.calls[call.ID] != nil; n++ {
			call.ID = "call_" + strconv.Itoa(n)
		}
		p.calls[call.ID] = call
		if hostID != "" {
			p.calls[hostID] = call
		}
		p.unanswered = append(p.unanswered, openCall{hostID, call})
	}
}

// answer replaces the host's ID in a result by ours.
func (p *pairing) answer(result *Message) {
	call := p.close(result.CallID)
	if call == nil {
		return
	}
	result.CallID = call.ID
	switch outcome := result.Outcome; {
	case outcome == nil:
	case outcome.End == Running && outcome.Job != "" && p.jobs[outcome.Job] == "":
		p.jobs[outcome.Job] = call.ID
	case outcome.End == Succeeded && outcome.Job == "" && len(outcome.Changes) == 0 && call.isCommand():
		// Hosts call it a success when the command ran, whatever its status.
		result.Outcome = nil
	}
}

// close returns the call with the host's ID, or nil. An empty ID stands for the
// first open call.
func (p *pairing) close(hostID string) *Call {
	const window = 256 // bounds the search among very many parallel calls
	near := p.unanswered[:min(len(p.unanswered), window)]
	i := slices.IndexFunc(near, func(c openCall) bool { return hostID == "" || c.hostID == hostID })
	if i < 0 {
		return p.calls[hostID]
	}
	call := near[i].Call
	copy(near[1:], near[:i])
	p.unanswered = p.unanswered[1:]
	return call
}

// called returns the call with that ID, which is the zero Call if there is none.
func (p *pairing) called(id string) Call {
	if call := p.calls[id]; call != nil {
		return *call
	}
	return Call{}
}

// isCommand reports whether the call runs a command in a shell, or talks to one.
func (c *Call) isCommand() bool {
	return slices.ContainsFunc(c.args(), func(a Arg) bool {
		return slices.Contains([]string{"command", "cmd", "commands.0", "shellId"}, a.Key)
	})
}

// report records how a host says that the call of result m ended.
func (m *Message) report(end Ending) {
	m.Outcome = &Outcome{End: end}
	m.Failed = m.Failed || end == Errored || end == TimedOut || end == Interrupted || end == Declined
}

// reportExit records the exit status of the call of result m, if status is a number.
func (m *Message) reportExit(status string) {
	if code, ok := wholeNumber(status); ok {
		m.Outcome = &Outcome{End: Exited, Exit: code}
	}
}
