package state

import (
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

type earlyResult struct {
	*transcript.Message
	plain string
}

// addResult settles the step of the call with an id. A poll's result settles the step
// that it polled.
func (r *record) addResult(id string, m *transcript.Message, plain string) {
	index, known := r.stepOf[id]
	if !known { // a host may log a result before its call
		r.early[id] = earlyResult{m, plain}
		if showsSaving(plain) {
			r.unexplained = append(r.unexplained, len(r.Passages))
		}
		return
	}
	item, report := Item{Seq: m.Seq, Speaker: Output, Text: plain}, r.trusted(index, m, plain)
	if r.Steps[index].Action == Poll && r.addPoll(index, item, report) {
		return
	}
	step := &r.Steps[index]
	r.readDriver(r.calls[index].driver, &report, plain)
	r.setOutput(index, item, report)
	if len(report.Changes) > 0 {
		r.calls[index].changes = report.Changes
	}
	r.settle(index, report)
	switch outcome := r.Facts(index).Outcome; {
	case outcome == Declined && report.Typed > 0:
		step.Typed = text.Range{Start: report.Typed, End: len(plain)}.Trim(plain)
	case outcome == Returned && step.Action == Ask:
		step.Typed = step.Output
	}
	r.Passages[step.Result].Facts.Typed = step.Typed.Len() > 0
}

// setOutput makes an item the result of a step.
func (r *record) setOutput(index int, item Item, report transcript.Report) {
	step, call := &r.Steps[index], &r.calls[index]
	step.Result, step.Output = r.add(item, index), text.Range{Start: report.Start, End: report.Stop}.Trim(item.Text)
	call.printed, call.isEncoded, call.folder = text.Plain(report.Decoded), report.IsEncoded, report.Folder
}

// trusted returns what the host says about a step. The result of a tool that shows a file
// or a page may imitate the host's phrases, so there they count only beside a flag.
func (r *record) trusted(index int, m *transcript.Message, plain string) transcript.Report {
	report := transcript.ReadReport(m, plain)
	if report.Attested {
		return report
	}
	wasNotRun := report.End == transcript.Errored || report.End == transcript.Cancelled
	var isOwnText bool
	switch step := &r.Steps[index]; step.Action {
	case Run:
		command := r.Passages[step.Call].Text
		echoesStatus := report.End == transcript.Exited && text.ContainsAny(command, "Exit code", "Exit Code", "[exit code", "exited with code")
		isOwnText = echoesStatus && !report.Framed
		if report.IsEncoded { // these hosts have no such form, so the JSON is the command's
			isOwnText = transcript.KeepsFolder(r.calls[index].Name)
		}
	case Act:
		report.Typed = 0
		isOwnText = !wasNotRun && report.End != transcript.Declined
	case Read, Search, Other:
		isOwnText = !wasNotRun
	case Edit, Ask, Track, Propose, Delegate:
		isOwnText = report.IsEncoded && !report.Framed || report.End == transcript.TimedOut && step.Action != Edit
	case Poll:
	}
	if isOwnText {
		return transcript.Report{Stop: len(plain)}
	}
	return report
}

var outcomes = map[transcript.Ending]Outcome{
	transcript.Running: Background, transcript.Declined: Declined, transcript.Cancelled: NeverRan, transcript.Exited: Exited,
	transcript.Errored: Failed, transcript.TimedOut: TimedOut, transcript.Interrupted: Interrupted,
}

// settle records how a step ended.
func (r *record) settle(index int, report transcript.Report) {
	step, call := &r.Steps[index], &r.calls[index]
	facts := &r.Passages[step.Call].Facts
	isFirstWord := facts.Outcome == NoResult
	facts.Outcome, facts.Exit, facts.Job = outcomes[report.End], 0, ""
	switch facts.Outcome {
	case Background:
		facts.Job = asTag(report.Job)
		r.startJob(report.Job, index)
	case Declined:
		if !report.Attested && (step.Action == Run || step.Action == Delegate || step.Action == Poll) {
			facts.Outcome = Unconfirmed
		}
	case Exited:
		facts.Exit, call.exitedZero = report.Exit, report.Exit == 0
		r.settleByResult(index, report)
	case Returned:
		if isFirstWord && step.Action == Run && asksForBackground(call.Args) && !reportsError(r.output(step)) {
			facts.Outcome = Background
			return
		}
		r.settleByResult(index, report)
	default:
	}
	// An action that timed out may have gone through, so it must not read as one that failed.
	if step.Action == Act && facts.Outcome == Failed && mentionsTimeout(r.output(step)) {
		facts.Outcome = TimedOut
	}
}

// settleByResult refines the outcome of a step that came back by what its tool said.
func (r *record) settleByResult(index int, report transcript.Report) {
	step, call := &r.Steps[index], &r.calls[index]
	facts := &r.Passages[step.Call].Facts
	switch {
	case step.Action == Edit && facts.Exit != 0:
		facts.Outcome, facts.Exit = Failed, 0
	case step.Action == Read && isMissing(r.output(step)):
		facts.Outcome = Failed
	case step.Action == Act && r.onlyLookedUp(call.Call, r.output(step)):
		step.Action, step.Lasting = Other, false
	case step.Action == Act && actionFailed(call.Args, r.output(step)):
		facts.Outcome, facts.Exit = Failed, 0
	case (step.Action == Edit || step.Action == Act) && isDryRun(call.Args):
		facts.Outcome, step.Lasting = DryRun, false
	case step.Action == Edit:
		// In a driver, an edit that fails throws.
		finished := call.driver != "" && strings.HasPrefix(r.Passages[step.Result].Text, "Script completed")
		facts.Outcome = judgeEdit(call, r.output(step), report.End != transcript.Unreported || finished)
	case step.Action == Propose && report.End == transcript.Succeeded && r.Passages[step.Call].Speaker == Plan:
		facts.Outcome = Approved
	case (step.Action == Ask || step.Action == Track) && reportsError(r.output(step)):
		facts.Outcome = Failed
	}
}

// isMissing reports whether the result of a read is a host's one line for a file that is not there.
func isMissing(result string) bool {
	return text.HasAnyPrefix(result, "File does not exist.", "File not found: ", "ENOENT: ", "EISDIR: ") && !strings.Contains(result, "\n")
}

// stopWaiting gives up on the results that had not come by the latest request.
func (r *record) stopWaiting() {
	latest := r.LatestRequest()
	if latest == None || r.Passages[r.Turns[latest].Request].Facts.MidTurn {
		return
	}
	requested := r.Passages[r.Turns[latest].Request].Seq
	for i := range r.Passages {
		p := &r.Passages[i]
		if p.Seq < requested && p.Facts.Outcome == NoResult {
			p.Facts.Outcome = Unconfirmed
		}
		if p.Seq < requested && p.Facts.Attempt == NoResult {
			p.Facts.Attempt = Unconfirmed
		}
	}
}

// ran reports whether the command of a step was started.
func (r *record) ran(index int) bool {
	outcome := r.Passages[r.Steps[index].Call].Facts.Outcome
	return outcome != NoResult && !outcome.wasRefused()
}

// wasRefused reports whether a command with this outcome was never started.
func (o Outcome) wasRefused() bool { return o == Declined || o == Unconfirmed || o == NeverRan }

// IsFailure reports whether the facts say that a call went wrong.
func (f Facts) IsFailure() bool {
	return f.Outcome == Failed || f.Outcome == TimedOut || f.Outcome == Exited && f.Exit != 0
}
