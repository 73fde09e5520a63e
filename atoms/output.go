package atoms

import (
	"slices"
	"strings"
)

// outputBytes is how much of one result is searched for error lines.
const outputBytes = 64 << 10

// excerpt returns the parts of a step's result that are worth showing, the most
// telling first, and whether they show a failure.
func (x *extraction) excerpt(st *step) (spans []Span, failing bool) {
	if st.result == none || st.state == declined || st.action == Edit && st.state == finished {
		return nil, st.state == failed
	}
	text, body := x.Passages[st.result].Text, x.body(st)
	chunks := x.chunks(body)
	acts := st.action == Run && !st.shell.onlyLooks()
	if !acts && st.state != failed {
		return chunks, false
	}
	// Errors in the long output of a command that is no check may be old, or someone else's.
	const short = 3 // chunks
	var errors []Span
	if st.state == failed || st.state != running && (len(chunks) <= short || len(x.checksOf(st.shell)) > 0) {
		errors, failing = x.errorLines(st)
		failing = failing || st.state == failed
	}
	switch {
	case len(chunks) <= 1, len(chunks) <= short && !failing:
		return chunks, failing
	case failing && len(errors) > 0:
		return errors, true
	}
	// A command's verdict is at the end of its output.
	const verdictBytes = 120
	verdict := body
	verdict.Start, verdict.End = trim(text, max(body.Start, tailStart(text[:body.End], verdictBytes)), body.End)
	chunks = slices.DeleteFunc(chunks, func(chunk Span) bool { return chunk.End > verdict.Start })
	return slices.Insert(chunks, 0, verdict), failing
}

// body returns a step's output without the host's wrapping.
func (x *extraction) body(st *step) Span {
	if st.result == none {
		return Span{}
	}
	text := x.Passages[st.result].Text
	start, end := trim(text, st.body, len(text))
	start, end = trim(text, start, start+len(strings.TrimSuffix(text[start:end], "</output>")))
	const placeholder = 40 // bytes, as in "(Bash completed with no output)"
	if end-start < placeholder && strings.HasSuffix(text[start:end], "no output)") {
		end = start
	}
	return Span{st.result, start, end}
}

// errorLines returns the lines of a result that speak of errors: the first fatal
// one, the last, and then the others. It reports whether any is fatal.
func (x *extraction) errorLines(st *step) (lines []Span, fatal bool) {
	const most = 8
	text := x.Passages[st.result].Text
	seen := map[string]bool{}
	var mild []Span
	for _, window := range x.windows(st.result, outputBytes) {
		for at := max(window.Start, st.body); at < window.End; {
			line := lineAt(text[:window.End], at)
			span := x.clip(Span{st.result, at, at + len(line)}, blockTokens*1.5)
			at += len(line)
			severity := severityOf(x.Text(span))
			if severity == harmless || seen[x.Text(span)] {
				continue
			}
			seen[x.Text(span)] = true
			if severity == fatalLine {
				span = x.clip(Span{st.result, locationStart(text, max(window.Start, st.body), span.Start), detailsEnd(text, at, indentation(line))}, blockTokens*1.5)
				at = max(at, span.End)
				lines = append(lines, span)
			} else {
				mild = append(mild, span)
			}
		}
	}
	fatal = len(lines) > 0
	if !fatal {
		lines, mild = mild, nil
	}
	if last := len(lines) - 1; last > 1 {
		lines = slices.Insert(lines[:last], 1, lines[last])
	}
	return append(lines[:min(len(lines), most)], mild[:min(len(mild), most/4)]...), fatal
}

// locationStart returns the start of the file and line number just above the error at an
// offset, or the offset if there are none.
func locationStart(text string, from, at int) int {
	before := strings.TrimRight(text[max(from, at-4*blockTokens):at], " \t\n")
	if frame := strings.LastIndex(before, `File "`); frame >= 0 && strings.Count(before[frame:], "\n") <= 2 { // a Python traceback's last
		return max(from, at-4*blockTokens) + frame
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if file, rest, _ := strings.Cut(line, ":"); isPath(file) && rest != "" && isDigit(rest[0]) && severityOf(line) != fatalLine {
		return max(from, at-4*blockTokens) + len(before) - len(line)
	}
	return at
}

// detailsEnd returns the end of the few lines from an offset on that are indented by
// more than depth. An error is often a title, with its cause below it.
func detailsEnd(text string, at, depth int) int {
	const most = 3
	for range most {
		line := lineAt(text, at)
		if strings.TrimSpace(line) == "" || indentation(line) <= depth {
			break
		}
		at += len(line)
	}
	return at
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

type severity uint8

const (
	harmless  severity = iota
	mildLine           // mentions trouble, as a passing test's name may
	fatalLine          // is how a compiler or a test runner reports failure
)

var (
	fatalOpenings = []string{
		"FAIL", "--- FAIL", "(fail)", "✗", "✘", "×", "not ok ", "E   ", "ERROR", "error:", "error[", "Error:",
		"panic:", "fatal:", "npm ERR!", "npm error", "make: ***",
	}
	fatalPhrases = []string{"error TS", ": error:", "Error: ", "Exception: ", "command not found"}
	mildPhrases  = []string{"error", "fail", "expected", "received", "undefined", "cannot ", "not found", "denied", "timed out", "错误", "失败", "錯誤", "失敗"}
	passOpenings = []string{"(pass)", "✓", "✔", "ok ", "--- PASS", "=== RUN", "PASS", "XFAIL"}
)

func severityOf(line string) severity {
	line = strings.TrimSpace(line)
	if hasAnyPrefix(line, passOpenings...) || strings.Contains(line, " PASSED") {
		return harmless
	}
	lower := strings.ToLower(line)
	switch count := failureCount(lower); {
	case count == "0":
		return harmless
	case count != "", hasAnyPrefix(line, fatalOpenings...), containsAny(line, fatalPhrases...):
		return fatalLine
	case containsAny(lower, mildPhrases...):
		return mildLine
	}
	return harmless
}

// failureCount returns the number in a tally such as "3 failed" or "0 errors",
// preferring one that is not zero, or "" if line has none.
func failureCount(line string) string {
	count := ""
	for _, word := range []string{" fail", " error"} {
		before, _, found := strings.Cut(line, word)
		rest := strings.TrimRight(before, "0123456789")
		if found && rest != before && (rest == "" || strings.HasSuffix(rest, " ")) && (count == "" || count == "0") {
			count = before[len(rest):]
		}
	}
	return count
}
