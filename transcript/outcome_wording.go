package transcript

import (
	"strconv"
	"strings"
)

// A Report is what a host says about a call, in its records and in its fixed phrases.
type Report struct {
	Outcome
	// Start and Stop bound the tool's own output within the text.
	Start, Stop int
	// Typed is the offset at which the user's reason for declining starts, or 0.
	Typed int
	// Attested reports that the ending rests on a record or a flag, not on the text alone,
	// which a fetched page or a printed file could imitate.
	Attested bool
}

// The phrases with which hosts report on a call.
var (
	exitPhrases = []string{
		"Process exited with code ", "Command exited with code ", "Exit code: ", "Exit code ", "Exit Code: ",
		"<returncode>", "<exit_code>", "[exit code: ", "[status: completed, exit code: ", "[status: failed, exit code: ",
	}
	jobPhrases = []string{
		"Process running with session ID ", "Script running with cell ID ", "Command running in background with ID: ",
		"started background job ", "Command was manually backgrounded by user with ID: ",
	}
	endingPhrases = []struct {
		phrase string
		end    Ending
	}{
		{"[timed out after ", TimedOut}, {"Command timed out after ", TimedOut}, {"command timed out after ", TimedOut},
		{"[killed by signal", Interrupted}, {"[status: killed", Interrupted}, {"<status>killed", Interrupted}, {"<status>stopped", Interrupted},
		{"[Request interrupted by user", Interrupted}, {"Command aborted", Interrupted}, {"aborted by user", Interrupted},
		{"[status: running", Running}, {"<status>running", Running},
		{"<tool_use_error>", Errored}, {"Script failed", Errored}, {"<status>failed", Errored},
		{"<status>completed", Succeeded},
	}
	headerEnds     = []string{"\nOutput:\n", "<output>\n", "<result>"}
	declinePhrases = []string{
		"The user doesn't want to proceed with this tool use.", "The user doesn't want to take this action",
		"Error: The user chose to keep planning", "User chose to stay in plan mode", "Permission for this action was denied",
	}
	answerPhrases   = []string{"User has answered your questions: ", "Your questions have been answered: ", "The user answered: "}
	cancelPhrases   = []string{"<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call"}
	approvalPhrases = []string{"User has approved your plan", "Plan approved"}
	feedbackPhrases = []string{"the user said:", "their feedback:"}
	placeholders    = []string{"(no output)", "(Bash completed with no output)", "(PowerShell completed with no output)"}
)

// ReadReport returns what the result m says about its call. Text is that of m, or a
// copy without control codes; the report's offsets are into it. The host's structured
// record is trusted first, then its wording at the places where it puts that: a header,
// or the first and the last lines.
func ReadReport(m *Message, text string) Report {
	r := Report{Stop: len(text)}
	r.readHeader(text)
	r.readTrailer(text)
	r.readOpening(text)
	if body := strings.TrimSpace(text[r.Start:r.Stop]); len(body) < 40 && hasAnyPrefix(body, placeholders) {
		r.Stop = r.Start
	}
	isFine := r.End == Unreported || r.End == Succeeded || r.End == Exited && r.Exit == 0
	if m.Failed && isFine {
		r.End = Errored
	}
	r.Attested = m.Failed
	if m.Outcome != nil {
		r.overlay(*m.Outcome)
	}
	return r
}

// overlay prefers a structured outcome, unless the wording gives the detail that it lacks.
func (r *Report) overlay(record Outcome) {
	r.Changes = record.Changes
	if record.Job != "" {
		r.Job = record.Job
	}
	isGeneric := record.End == Errored || record.End == Succeeded
	if record.End != Unreported && (!isGeneric || r.End == Unreported || r.End == Errored && record.End == Errored) {
		r.End, r.Exit = record.End, record.Exit
	}
	if record.End == Errored && r.End == Succeeded {
		r.End = Errored
	}
	r.Attested = r.Attested || record.End != Unreported && record.End != Succeeded
}

// readHeader takes the lines before the output proper, or else the first line.
func (r *Report) readHeader(text string) {
	const longest = 400
	head := text[:min(len(text), longest)]
	if hasAnyPrefix(head, []string{"Chunk ID: ", "Wall time", "Exit code: ", "Script ", "<returncode>", "<retrieval_status>", "<task-notification>"}) {
		for _, end := range headerEnds {
			if at := strings.Index(head, end); at >= 0 {
				head, r.Start = head[:at], at+len(end)
				break
			}
		}
		for line := range strings.Lines(head) {
			r.readLine(line)
		}
		r.readScriptValue(strings.TrimLeft(text[r.Start:], "\n"))
		return
	}
	first, _, _ := strings.Cut(head, "\n")
	if r.readLine(first) && r.End == Exited {
		r.Start = len(first)
	}
}

// readScriptValue takes the status of a command that a script printed whole, as JSON.
func (r *Report) readScriptValue(output string) {
	fields, _, isWhole := strings.Cut(output[:min(len(output), 200)], `"output":`)
	if !isWhole || !strings.HasPrefix(fields, `{"chunk_id"`) {
		return
	}
	for field := range strings.SplitSeq(fields, ",") {
		if code, err := strconv.Atoi(wordAfter(field, []string{`"exit_code":`})); err == nil {
			r.End, r.Exit = Exited, code
		} else if job := wordAfter(field, []string{`"session_id":`}); job != "" {
			r.End, r.Job = Running, job
		}
	}
}

// readTrailer takes the host's lines and closing tags off the end.
func (r *Report) readTrailer(text string) {
	for r.Stop > r.Start {
		rest := strings.TrimRight(text[r.Start:r.Stop], whiteSpace)
		at := strings.LastIndexByte(rest, '\n') + 1
		line := rest[at:]
		if !hasAnyPrefix(line, []string{"[", "Command exited ", "Command timed out ", "Command aborted"}) || !r.readLine(line) {
			r.Stop = r.Start + len(strings.TrimSuffix(rest, "</output>"))
			return
		}
		r.Stop = r.Start + at
	}
}

// readLine reports whether a line is one of the host's, and records what it says. A
// timeout says more than the signal or the status that came of it.
func (r *Report) readLine(line string) bool {
	said := r.Outcome
	for _, known := range endingPhrases {
		if strings.HasPrefix(line, known.phrase) {
			said.End = known.end
		}
	}
	if code, err := strconv.Atoi(wordAfter(line, exitPhrases)); err == nil {
		said.End, said.Exit = Exited, code
	}
	if job := wordAfter(line, jobPhrases); job != "" {
		said.End, said.Job = Running, job
	}
	if said.End == r.End {
		return false
	}
	if r.End != TimedOut {
		r.Outcome = said
	}
	return true
}

// readOpening takes the results that are the host's from their first word on.
func (r *Report) readOpening(text string) {
	const longest = 400
	head := text[:min(len(text), longest)]
	switch {
	case hasAnyPrefix(head, declinePhrases):
		r.End = Declined
		for _, phrase := range feedbackPhrases {
			r.Typed = max(r.Typed, indexAfter(head, phrase, strings.Index))
		}
	case hasAnyPrefix(head, answerPhrases) && strings.Count(text, `"`) > 1:
		r.Start, r.Stop = strings.IndexByte(text, '"'), strings.LastIndex(text, `". `)+1
		if r.Stop <= r.Start || strings.Contains(text[r.Stop:], "user notes:") {
			r.Stop = len(text)
		}
		r.Stop = max(r.Stop, strings.LastIndex(text, ". You can now continue"))
	case hasAnyPrefix(head, cancelPhrases):
		r.End, r.Stop = Cancelled, 0
	case hasAnyPrefix(head, approvalPhrases):
		r.End, r.Stop = Succeeded, 0
	case strings.HasPrefix(head, "Command did not complete within"):
		_, id, _ := strings.Cut(head, "(ID: ")
		r.End, r.Job = Running, leadingID(id)
	case strings.HasPrefix(head, "Async agent launched"):
		_, id, _ := strings.Cut(head, "agentId: ")
		r.End, r.Job = Running, leadingID(id)
	}
	if r.End == Running && r.Start == 0 && r.Stop == len(text) && r.Job != "" {
		r.Stop = 0
	}
}

// wordAfter returns the word that follows one of the phrases at the start of line.
func wordAfter(line string, phrases []string) string {
	for _, phrase := range phrases {
		if rest, ok := strings.CutPrefix(line, phrase); ok {
			return leadingID(rest)
		}
	}
	return ""
}

func leadingID(text string) string {
	const characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text[:len(text)-len(strings.TrimLeft(text, characters))]
}
