package transcript

import (
	"slices"
	"strings"
)

// A Report is what a host says about a call, in its records and in its fixed phrases.
type Report struct {
	Outcome
	// Start and Stop bound the tool's own output within the text.
	Start, Stop int
	// Typed is the offset at which the user's reason for declining starts, or 0.
	Typed int
	// Decoded is the output that a result holds as a string of JSON, if IsEncoded.
	Decoded   string
	IsEncoded bool
	// Folder is where the host says that the shell is afterwards, or "".
	Folder string
	// Framed reports that the host put a header before the output.
	Framed bool
	// Attested reports that the ending rests on a record or a flag, not on the text alone,
	// which a fetched page or a printed file could imitate.
	Attested bool
}

// headSize is the number of bytes within which a host's opening words are looked for.
const headSize = 400

// ReadReport returns what the result m says about its call. Text is that of m, or a
// copy without control codes; the report's offsets are into it. The host's structured
// record is trusted first, then its wording at the places where it puts that: a header,
// or the first and the last lines.
func ReadReport(m *Message, text string) Report {
	r := Report{Stop: len(text)}
	r.readHeader(text)
	r.readTrailer(text)
	r.readOpening(text)
	if slices.Contains(placeholders, strings.TrimSpace(text[r.Start:r.Stop])) {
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
	var prevails bool
	switch record.End {
	case Unreported:
	case Succeeded:
		prevails = r.End == Unreported
	case Errored:
		prevails = r.End == Unreported || r.End == Succeeded
	case Exited:
		prevails = r.End != TimedOut || record.Exit == 0
	default:
		prevails = true
	}
	if prevails {
		r.End, r.Exit = record.End, record.Exit
	}
	r.Attested = r.Attested || record.End != Unreported && record.End != Succeeded
}

// readHeader takes the lines before the output proper, or else the first line.
func (r *Report) readHeader(text string) {
	head := text[:min(len(text), headSize)]
	if header, start, found := cutHeader(head); found {
		r.Start, r.Framed = start, true
		for line := range strings.Lines(header) {
			r.readLine(line, atEither)
		}
		r.readFields(text[start:], true)
	} else {
		first, _, _ := strings.Cut(strings.TrimPrefix(head, "<untrusted_context>\n"), "\n")
		if r.readLine(first, atStart) && r.End == Exited && strings.HasPrefix(head, first) {
			r.Start = len(first)
		}
		r.readFields(text, false)
	}
	// A notice of a timeout may follow the status that came of it.
	if r.End == Unreported || r.End == Errored || r.End == Exited && r.Exit != 0 {
		if first, _, _ := strings.Cut(strings.TrimLeft(head[min(r.Start, len(head)):], "\n"), "\n"); saysTimedOut(first) {
			r.End, r.Exit = TimedOut, 0
		}
	}
}

// cutHeader returns the host's header, and the offset of the output after it.
func cutHeader(head string) (header string, start int, found bool) {
	if !hasAnyPrefix(head, headerOpenings) {
		return "", 0, false
	}
	for _, end := range headerEnds {
		if at := strings.Index(head, end); at >= 0 {
			return head[:at], at + len(end), true
		}
	}
	// Without output, a header may lack its end.
	isBare := len(head) < headSize && hasAnyPrefix(head, []string{"Chunk ID: ", "Wall time", "<retrieval_status>", "<task-notification>"})
	return head, 0, isBare
}

// readTrailer takes the host's lines and closing tags off the end.
func (r *Report) readTrailer(text string) {
	at := atEnd
	for r.Stop > r.Start {
		line, offset := lastLine(text[r.Start:r.Stop])
		switch {
		case hasAnyPrefix(line, footerEnds):
			at |= inFooter
		case hasAnyPrefix(line, closingNoise), at&inFooter != 0 && hasAnyPrefix(line, footerNoise):
		case r.readFolder(line), r.readLine(line, at):
		default:
			if r.End == Unreported && saysTimedOut(line) {
				r.End = TimedOut
			}
			r.Stop = r.Start + offset + len(strings.TrimSuffix(line, "</output>"))
			return
		}
		r.Stop = r.Start + offset
	}
}

func (r *Report) readFolder(line string) bool {
	for _, opening := range folderOpenings {
		if folder, found := strings.CutPrefix(line, opening); found {
			if opening[0] == '[' || opening[0] == '(' {
				folder = strings.TrimRight(folder, "])")
			}
			r.Folder = folder
			return true
		}
	}
	return false
}

// readLine reports whether a line is one of the host's, and records what it says. A
// timeout says more than the signal or the status that came of it.
func (r *Report) readLine(line string, at position) bool {
	said, found := readPhrase(line, at)
	isOutranked := r.End == TimedOut || r.End == Exited && (said.End == Succeeded || said.End == Errored)
	if found && !isOutranked {
		r.End, r.Exit = said.End, said.Exit
		if said.Job != "" {
			r.Job = said.Job
		}
	}
	return found
}

// readOpening takes the results that are the host's from their first word on.
func (r *Report) readOpening(text string) {
	head := text[:min(len(text), headSize)]
	switch {
	case hasAnyPrefix(head, declinePhrases):
		r.End = Declined
		for _, phrase := range feedbackPhrases {
			r.Typed = max(r.Typed, indexAfter(head, phrase, strings.Index))
		}
	case strings.HasPrefix(head, "PreToolUse:") && strings.Contains(head, " hook error"):
		r.End = Declined
	case hasAnyPrefix(head, answerPhrases) && strings.Count(text, `"`) > 1:
		r.boundAnswers(text)
	case hasAnyPrefix(head, cancelPhrases):
		r.End, r.Start, r.Stop = Cancelled, 0, 0
	case hasAnyPrefix(head, approvalPhrases):
		r.End, r.Start, r.Stop = Succeeded, 0, 0
	case strings.HasPrefix(head, "Command did not complete within"):
		_, id, _ := strings.Cut(head, "(ID: ")
		r.End, r.Job = Running, leadingID(id)
	case strings.HasPrefix(head, "Async agent launched"):
		_, id, _ := strings.Cut(head, "agentId: ")
		r.End, r.Job = Running, leadingID(id)
	}
	isAllTheHosts := r.End == Running && r.Job != "" && r.Start == 0 && r.Stop == len(text) && !strings.HasPrefix(text, "{")
	if isAllTheHosts {
		r.Stop = 0
	}
}

// boundAnswers narrows r to the quoted questions and the user's answers.
func (r *Report) boundAnswers(text string) {
	r.Start, r.Stop = strings.IndexByte(text, '"'), strings.LastIndex(text, `". `)+1
	if r.Stop <= r.Start || strings.Contains(text[r.Stop:], "user notes:") {
		r.Stop = len(text)
	}
	r.Stop = max(r.Stop, strings.LastIndex(text, ". You can now continue"))
}
