package transcript

import "strings"

// readFields takes the status and the output of a command whose result is a JSON object,
// as frameworks return it. Under a header it counts only in the form in which a Codex
// script prints a whole result, since it is otherwise the command's own text.
func (r *Report) readFields(output string, underHeader bool) {
	output = strings.TrimLeft(output, whiteSpace)
	if !strings.HasPrefix(output, "{") || underHeader && !strings.HasPrefix(output, `{"chunk_id"`) {
		return
	}
	result := embedded(output)
	if result == "" && underHeader { // the host has cut the output, which comes last
		fields, _, _ := strings.Cut(output[:min(len(output), headSize)], `"output":`)
		result = embedded(fields + `"output":""}`)
	}
	if !result.isObject() {
		return
	}
	o := result.object()
	if !o.has("stdout") && !o.has("stderr") && !o.has("output") {
		return
	}
	r.Decoded, r.IsEncoded = strings.TrimSpace(o.text("stdout", "output")+"\n"+o.text("stderr")), true
	status := o.get("exit_code", "exitCode", "returncode", "return_code", "returnCode", "exit_status")
	switch code, exited := wholeNumber(string(status)); {
	case o.get("timed_out", "timedOut").isTrue():
		r.End = TimedOut
	case o.get("interrupted").isTrue():
		r.End = Interrupted
	case exited:
		r.End, r.Exit = Exited, code
	case underHeader && !o.get("session_id").isNull():
		r.End, r.Job = Running, leadingID(string(o.get("session_id")))
	}
}
