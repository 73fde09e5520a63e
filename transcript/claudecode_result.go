package transcript

import (
	"cmp"
	"strings"
)

// claudeOutcome returns what the line o of a result says of its call, or nil. Of a
// failure the host keeps only the wording.
func claudeOutcome(o object, failed bool) *Outcome {
	switch denial := o.text("toolDenialKind"); {
	case denial == "interrupted":
		return &Outcome{End: Interrupted}
	case denial != "":
		return &Outcome{End: Declined}
	}
	result := o.get("toolUseResult").object()
	task := result.get("task").object()
	switch {
	case result.get("interrupted").isTrue():
		return &Outcome{End: Interrupted}
	case failed:
		return nil
	case result.text("backgroundTaskId") != "":
		return &Outcome{End: Running, Job: result.text("backgroundTaskId")}
	case result.text("status") == "async_launched":
		return &Outcome{End: Running, Job: result.text("agentId", "taskId")}
	case task.text("task_id") != "":
		return jobOutcome(task.text("task_id"), task.text("status"), string(task.get("exitCode")))
	case result.get("stdout") != "" && result.get("shellId") != "":
		return jobOutcome(result.text("shellId"), result.text("status"), string(result.get("exitCode")))
	case result.get("stdout") != "" && result.get("returnCodeInterpretation") == "":
		// Any other status is an error, or is interpreted, as grep's 1 is.
		return &Outcome{End: Exited}
	case result.get("structuredPatch") != "" && result.text("filePath") != "":
		change := FileChange{Op: Modify, Path: result.text("filePath")}
		if result.text("type") == "create" {
			change.Op = Create
		}
		return &Outcome{End: Succeeded, Changes: []FileChange{change}}
	}
	return nil
}

// jobOutcome returns the state of a job in the background. The exit status may be empty.
func jobOutcome(job, status, exit string) *Outcome {
	outcome := &Outcome{Job: job}
	code, exited := wholeNumber(exit)
	switch {
	case status == "killed" || status == "stopped":
		outcome.End = Interrupted
	case exited:
		outcome.End, outcome.Exit = Exited, code
	case status == "completed":
		outcome.End = Succeeded
	case status == "failed":
		outcome.End = Errored
	case status == "running" || status == "pending":
		outcome.End = Running
	}
	return outcome
}

func isJobNotice(text string) bool { return strings.HasPrefix(text, "<task-notification>") }

// tieNotice ties Claude Code's notice of a job's end to the call that started the job.
func (b *Builder) tieNotice(m *Message) {
	// What the job printed comes after the fields, and may imitate them.
	fields, _, _ := strings.Cut(m.Text, "<result>")
	fields, _, _ = strings.Cut(fields, "</task-notification>")
	job := element(fields, "task-id")
	summary := strings.TrimSuffix(element(fields, "summary"), ")")
	exit := ""
	if at := strings.LastIndex(summary, "exit code "); at >= 0 {
		exit = summary[at+len("exit code "):]
	}
	m.CallID = cmp.Or(b.jobs[job], b.called(element(fields, "tool-use-id")).ID)
	m.Outcome = jobOutcome(job, element(fields, "status"), exit)
}
