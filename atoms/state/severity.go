package state

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// A Severity says what a line of output tells about how a command went.
type Severity uint8

// The severities.
const (
	Neutral Severity = iota
	Tally            // counts passes, or declares success
	Trouble          // mentions trouble, as a passing test's name may
	Fatal            // is how a compiler or a test runner reports failure
)

var (
	fatalOpenings = []string{
		"FAIL", "--- FAIL", "(fail)", "✗", "✘", "×", "not ok ", "E   ", "ERROR", "[ERROR]", "error:", "error[", "Error:",
		"panic:", "fatal:", "npm ERR!", "npm error", "make: ***", "BUILD FAIL", "Diff in ", "Would reformat",
	}
	fatalPhrases = text.NewPhrases(
		"error TS", ": error:", "Error: ", "Exception: ", "command not found", "...Failed", "panicked at", "style issues found",
	)
	troublePhrases = text.NewPhrases(
		"error", "fail", "expected", "received", "undefined", "cannot ", "unable to", "not found", "denied", "timed out",
		"错误", "失败", "錯誤", "失敗",
	)
	passOpenings = []string{"(pass)", "✓", "✔", "--- PASS", "=== RUN", "XFAIL"}
	tallyPhrases = text.NewPhrases("all checks passed", "build success", "test result: ok", "no issues", "no errors", "all tests pass")
	// countWords are in every line that counts passes or failures.
	countWords = text.NewPhrases("pass", "fail", " error", " exceptions", " successful")
)

// SeverityOf judges one line of a command's output.
func SeverityOf(line string) Severity {
	const reach = 300 // bytes
	line = strings.TrimSpace(text.Head(line, reach))
	own := withoutTask(line)
	if text.HasAnyPrefix(own, passOpenings...) || strings.Contains(line, " PASSED") || strings.HasSuffix(line, "... ok") {
		return Neutral
	}
	lower := strings.ToLower(line)
	var failures, passes string
	if countWords.In(lower) {
		failures, passes = countFailures(lower), countPasses(lower)
	}
	switch {
	case strings.HasPrefix(own, `{"`): // a record that the program under test logged
	case strings.Trim(failures, "0") != "":
		return Fatal
	case failures+passes != "":
		return Tally
	case tallyPhrases.In(lower), text.HasAnyPrefix(own, "ok ", "ok\t", "PASS"), own == "OK":
		return Tally
	case text.HasAnyPrefix(line, fatalOpenings...), text.HasAnyPrefix(own, fatalOpenings...), fatalPhrases.In(line),
		isGoDiagnostic(own):
		return Fatal
	}
	if troublePhrases.In(lower) {
		return Trouble
	}
	return Neutral
}

// isGoDiagnostic reports a line such as "pump.go:12:3: too many values". Go's tools label no error as one.
func isGoDiagnostic(line string) bool {
	place, _, _ := strings.Cut(line, ": ")
	file, position, _ := strings.Cut(place, ".go:")
	row, column, _ := strings.Cut(position, ":")
	return isNumber(row) && isNumber(column) && !strings.Contains(file, " ")
}

// withoutTask drops the label with which a task runner opens each line: "[lint] " or "web:test: ".
func withoutTask(line string) string {
	label, rest, _ := strings.Cut(line, " ")
	isBracketed := strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]")
	isScoped := strings.HasSuffix(label, ":") && strings.Count(label, ":") == 2 && !strings.ContainsAny(label, ".0123456789")
	if isBracketed || isScoped {
		return strings.TrimSpace(rest)
	}
	return line
}

// Passes returns the number of passes that a line counts, or 0.
func Passes(line string) int {
	n, _ := strconv.Atoi(countPasses(strings.ToLower(line)))
	return n
}

// IsCount reports whether a line counts passes or failures, as a runner's summary does.
func IsCount(line string) bool {
	lower := strings.ToLower(line)
	return countFailures(lower)+countPasses(lower) != ""
}

func countPasses(line string) string {
	return cmp.Or(countOf(line, " pass"), countOf(line, " successful"), countAfter(line, "passed: ", "# pass ", "ℹ pass "))
}

// countFailures returns the numbers of failures and errors that a line counts, run together, or "".
func countFailures(line string) string {
	if labelled := countAfter(line, "failures: ", "failed: ", "# fail ", "ℹ fail "); labelled != "" {
		return labelled + countAfter(line, "errors: ")
	}
	return countOf(line, " fail") + countOf(line, " error") + countOf(line, " exceptions")
}

// countOf returns the number that stands before a word in a tally such as "3 failed", or "".
func countOf(line, word string) string {
	before, _, found := strings.Cut(line, word)
	rest := strings.TrimRight(before, "0123456789")
	if !found || rest != "" && !strings.HasSuffix(rest, " ") && !strings.HasSuffix(rest, " (") {
		return ""
	}
	return before[len(rest):]
}

// countAfter returns the number that follows a label in a tally such as "Failures: 2, Errors: 0", or "".
func countAfter(line string, labels ...string) string {
	for _, label := range labels {
		if _, rest, found := strings.Cut(line, label); found {
			if number, _, _ := strings.Cut(strings.TrimSpace(rest), ","); isNumber(number) {
				return number
			}
		}
	}
	return ""
}

// ShowsFailure reports whether the ends of an output hold a fatal line.
func ShowsFailure(output string) bool {
	const reach = 16 << 10 // bytes at each end
	for _, end := range text.Ends(output, text.Whole(output), reach, reach) {
		for line := range strings.Lines(end.Of(output)) {
			if SeverityOf(line) == Fatal {
				return true
			}
		}
	}
	return false
}
