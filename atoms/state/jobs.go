package state

import (
	"cmp"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// asksForBackground reports whether a call's arguments tell the host not to wait for it.
func asksForBackground(args []transcript.Arg) bool {
	asked := value(args, []string{"runinbackground", "isbackground", "background", "detach"})
	return strings.EqualFold(asked, "true") || value(args, []string{"mode"}) == "async"
}

// startJob notes the handle under which a step goes on.
func (r *record) startJob(job string, index int) {
	if job != "" {
		r.jobs[job] = index
	}
}

// readDriver adds to a report what the result of a driver, if there is one, shows of its command.
func (r *record) readDriver(driver transcript.Driver, report *transcript.Report, result string) {
	switch {
	case driver == "":
	case transcript.IsCell(result):
		r.cells[report.Job] = driver
	default:
		driver.Amend(report, result)
	}
}

// addPoll records what a poll's result says about the step that it polled, and reports
// whether that step is known.
func (r *record) addPoll(index int, item Item, report transcript.Report) bool {
	poll := &r.calls[index]
	job := value(poll.Args, jobKeys)
	polled, known := r.jobs[job]
	if !known {
		return false
	}
	r.Steps[index].Absorbed = true
	r.Passages[r.Steps[index].Call].Facts.Outcome = Returned
	if pollFailed(report) {
		return true
	}
	r.readDriver(cmp.Or(poll.driver, r.cells[job]), &report, item.Text)
	stops := text.ContainsAny(foldName(poll.Name), "kill", "stop")
	sendsInterrupt := value(poll.Args, []string{"chars"}) == "\x03" // Ctrl-C
	if report.Stop > report.Start && strings.TrimSpace(item.Text[report.Start:report.Stop]) != "" {
		call := &r.calls[polled]
		call.earlier = append(call.earlier, cmp.Or(call.printed, r.output(&r.Steps[polled])))
		r.setOutput(polled, item, report)
	}
	switch facts := &r.Passages[r.Steps[polled].Call].Facts; {
	case stops && report.End != transcript.Exited, sendsInterrupt && report.End == transcript.Unreported:
		r.endStep(polled, transcript.Outcome{End: transcript.Interrupted})
	case report.End == transcript.Running:
		r.startJob(report.Job, polled)
		if facts.Outcome == Background && report.Job != "" && !transcript.IsCell(item.Text) {
			facts.Job = asTag(report.Job)
		}
	case report.End != transcript.Unreported || report.Framed:
		r.endStep(polled, report.Outcome)
	}
	return true
}

// pollFailed reports whether a poll's result speaks of the poll itself, and not of the job.
func pollFailed(report transcript.Report) bool {
	isOwnError := report.End == transcript.Errored && report.Start == 0 && report.Job == ""
	return isOwnError || report.End == transcript.Declined || report.End == transcript.Cancelled
}

// endJob records the end that a host announces, of the call or of the job that it names.
func (r *record) endJob(callID string, outcome transcript.Outcome) {
	index, known := r.jobs[outcome.Job]
	if !known {
		index, known = r.stepOf[callID]
	}
	if known && outcome.End != transcript.Running && outcome.End != transcript.Unreported {
		r.endStep(index, outcome)
	}
}

// endStep settles a step that was going on. A driver's command may have been taken to have
// ended, until a later poll shows its status.
func (r *record) endStep(index int, outcome transcript.Outcome) {
	was := r.Facts(index).Outcome
	isOpen := was == Background || was == Returned && r.calls[index].driver != ""
	if isOpen && r.Steps[index].Action != Edit {
		r.settle(index, transcript.Report{Outcome: outcome, Attested: true})
	}
}
