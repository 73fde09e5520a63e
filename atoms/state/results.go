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

// addResult settles the step that a result answers. A poll's result settles the step
// that it polled.
func (r *record) addResult(m *transcript.Message, plain string) {
	item := Item{Seq: m.Seq, Speaker: Output, Text: plain}
	index, known := r.stepOf[m.CallID]
	if !known { // a host may log a result before its call
		r.early[m.CallID] = earlyResult{m, plain}
		return
	}
	report := r.trusted(index, m, plain)
	output := text.Range{Start: report.Start, End: report.Stop}.Trim(plain)
	if polled, isJob := r.jobs[value(r.calls[index].Args, jobKeys)]; isJob && r.Steps[index].Action == Poll {
		r.Steps[index].Absorbed = true
		r.Passages[r.Steps[index].Call].Facts.Outcome = Returned
		r.poll(polled, r.calls[index].Name, report)
		if output.Len() > 0 && !pollFailed(report) {
			r.Steps[polled].Result, r.Steps[polled].Output = r.add(item, polled), output
		}
		return
	}
	step := &r.Steps[index]
	step.Result, step.Output = r.add(item, index), output
	if len(report.Changes) > 0 {
		r.calls[index].changes = report.Changes
	}
	r.settle(index, report)
	switch outcome := r.Facts(index).Outcome; {
	case outcome == Declined && report.Typed > 0:
		step.Typed = text.Range{Start: report.Typed, End: len(plain)}.Trim(plain)
	case outcome == Returned && step.Action == Ask:
		step.Typed = output
	}
	r.Passages[step.Result].Facts.Typed = step.Typed.Len() > 0
}

// trusted returns what the host says about a step. The result of a tool that shows a file
// or a page may imitate the host's phrases, so there they count only beside a flag.
func (r *record) trusted(index int, m *transcript.Message, plain string) transcript.Report {
	report := transcript.ReadReport(m, plain)
	step := &r.Steps[index]
	command := r.Passages[step.Call].Text
	isOwnEcho := step.Action == Run && report.End == transcript.Exited && strings.Contains(command, "Exit code")
	showsOthers := step.Action == Read || step.Action == Search || step.Action == Other || step.Action == Act
	if !report.Attested && (isOwnEcho || showsOthers && report.End != transcript.Errored && report.End != transcript.Cancelled) {
		return transcript.Report{Stop: len(plain)}
	}
	return report
}

// settle records how a step ended.
func (r *record) settle(index int, report transcript.Report) {
	step := &r.Steps[index]
	facts := &r.Passages[step.Call].Facts
	facts.Outcome, facts.Exit, facts.Job = Returned, 0, ""
	switch report.End {
	case transcript.Running:
		facts.Outcome, facts.Job = Background, asTag(report.Job)
		if report.Job != "" {
			r.jobs[report.Job] = index
		}
	case transcript.Declined:
		facts.Outcome = Declined
		if !report.Attested && (step.Action == Run || step.Action == Delegate || step.Action == Poll) {
			facts.Outcome = Unconfirmed
		}
	case transcript.Cancelled:
		facts.Outcome = NeverRan
	case transcript.Exited:
		facts.Outcome, facts.Exit = Exited, report.Exit
	case transcript.Errored:
		facts.Outcome = Failed
	case transcript.TimedOut:
		facts.Outcome = TimedOut
	case transcript.Interrupted:
		facts.Outcome = Interrupted
	case transcript.Unreported, transcript.Succeeded:
	}
	if facts.Outcome == Returned || facts.Outcome == Exited {
		r.settleByResult(index, report)
	}
}

// settleByResult refines the outcome of a step that came back by what its tool said.
func (r *record) settleByResult(index int, report transcript.Report) {
	step, call := &r.Steps[index], &r.calls[index]
	facts := &r.Passages[step.Call].Facts
	switch {
	case step.Action == Edit && facts.Exit != 0:
		facts.Outcome, facts.Exit = Failed, 0
	case step.Action == Edit:
		// In a script, an edit that fails throws.
		finished := call.statusHidden && strings.HasPrefix(r.Passages[step.Result].Text, "Script completed")
		vouched := report.End != transcript.Unreported || finished
		facts.Outcome = judgeEdit(call.Args, r.output(step), vouched)
	case step.Action == Propose && report.End == transcript.Succeeded && r.Passages[step.Call].Speaker == Plan:
		facts.Outcome = Approved
	case (step.Action == Act || step.Action == Ask || step.Action == Track) && reportsError(r.output(step)):
		facts.Outcome = Failed
	}
}

// poll records what a poll says about the job of a step.
func (r *record) poll(index int, tool string, report transcript.Report) {
	stops := text.ContainsAny(foldName(tool), "kill", "stop")
	switch {
	case report.End == transcript.Running && !stops, pollFailed(report):
	case stops:
		r.endStep(index, transcript.Outcome{End: transcript.Interrupted})
	case report.End != transcript.Unreported || report.Start > 0:
		r.endStep(index, report.Outcome)
	}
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

func (r *record) endStep(index int, outcome transcript.Outcome) {
	if r.Facts(index).Outcome == Background && r.Steps[index].Action != Edit {
		r.settle(index, transcript.Report{Outcome: outcome, Attested: true})
	}
}

// ran reports whether the command of a step was started.
func (r *record) ran(index int) bool {
	outcome := r.Facts(index).Outcome
	return outcome != NoResult && outcome != Declined && outcome != Unconfirmed && outcome != NeverRan
}

// IsFailure reports whether the facts say that a call went wrong.
func (f Facts) IsFailure() bool {
	return f.Outcome == Failed || f.Outcome == TimedOut || f.Outcome == Exited && f.Exit != 0
}

var (
	errorOpenings = text.NewVocabulary(`error failed failure could_not cannot unable_to permission_denied no_such exception traceback
		string_to no_replacement 错误 失败 錯誤 失敗`)
	errorFields = []string{`{"error":"`, `{"error":{`, `"success":false`, `"ok":false`, `"status":"error"`, `"status":"failed"`, `"isError":true`}
)

// reportsError reports whether a tool's result opens as an error does.
func reportsError(result string) bool {
	const reach = 200 // bytes
	head := strings.TrimSpace(text.Head(result, reach))
	if strings.HasPrefix(head, "{") {
		compact := strings.Join(strings.Fields(head), "")
		return text.ContainsAny(compact, errorFields...) && !strings.Contains(compact, `"error":""`)
	}
	return errorOpenings.Opens(head) || strings.HasPrefix(head, "apply_patch verification failed")
}
