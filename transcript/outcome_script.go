package transcript

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// PatchStart opens a patch in the format of Codex's apply_patch.
const PatchStart = "*** Begin Patch"

// cellOpening opens the result of a script that goes on after its call.
const cellOpening = "Script running with cell ID "

// A Driver is JavaScript that drives a host's tools, as Codex's code mode writes it. The
// result of its call holds only what it chose to print.
type Driver string

// Unwrap returns the call that c stands for and its driver, if it has one. Any other call
// is returned as it is. Only arguments that the driver spells out as strings are found.
func (c Call) Unwrap() (Call, Driver) {
	if len(c.Args) != 1 || c.Args[0].Key != "input" || strings.HasPrefix(c.Args[0].Value, PatchStart) {
		return c, ""
	}
	script := c.Args[0].Value
	if !strings.Contains(script, "tools.") {
		return c, ""
	}
	inner := Call{ID: c.ID, Name: c.Name}
	commands, folders := stringsAfter(script, "cmd"), stringsAfter(script, "workdir")
	patchAt := strings.Index(script, PatchStart)
	switch {
	case len(commands) == 0 && patchAt > 0 && strings.Count(script, "await tools.") <= 1:
		if patch, ok := stringAt(script[patchAt-1:]); ok {
			inner.Args = []Arg{{"patch", patch}}
		}
	case len(commands) > 0 && patchAt < 0 && len(slices.Compact(folders)) <= 1:
		inner.Args = []Arg{{"cmd", strings.Join(commands, "\n")}}
		if len(folders) > 0 {
			inner.Args = append(inner.Args, Arg{"workdir", folders[0]})
		}
	case len(commands) == 0 && strings.Contains(script, "tools.write_stdin("):
		inner.Name, inner.Args = "write_stdin", []Arg{{"session_id", numberAfter(script, "session_id")}}
		if typed := stringsAfter(script, "chars"); len(typed) == 1 && typed[0] != "" {
			inner.Args = append(inner.Args, Arg{"chars", typed[0]})
		}
	}
	if inner.Args == nil {
		return c, ""
	}
	return inner, Driver(script)
}

// IsCell reports whether a result says that its driver, and not only a command, goes on.
func IsCell(result string) bool { return strings.HasPrefix(result, cellOpening) }

// Amend adds to the report on a driver's result what that shows of its command: a status or
// a session that the driver printed, or that it waited for as long as it would.
func (d Driver) Amend(r *Report, result string) {
	if r.End != Unreported || !r.Framed {
		return
	}
	line, at := lastLine(result[r.Start:r.Stop])
	label, number := cutNumber(line)
	printsSession := strings.Contains(string(d), ".session_id")
	switch code, err := strconv.Atoi(number); {
	case err == nil && printsSession && (label == "session" || label == "sessionid"):
		r.End, r.Job, r.Stop = Running, number, r.Start+at
	case err == nil && strings.Contains(string(d), ".exit_code") && (label == "exit" || label == "exitcode"):
		r.End, r.Exit, r.Stop = Exited, code, r.Start+at
	case !printsSession && d.waitedOut(result[:r.Start]):
		r.End = Running
	}
}

// waitedOut reports whether the wall time in a header reaches the time for which the
// driver's one command is awaited.
func (d Driver) waitedOut(header string) bool {
	_, wall, _ := strings.Cut(header, "Wall time ")
	wall, _, _ = strings.Cut(wall, " ")
	seconds, err := strconv.ParseFloat(wall, 64)
	limit, _ := strconv.Atoi(numberAfter(string(d), "yield_time_ms"))
	const shortest = 5000 // ms; a shorter wait is within the host's own delays
	if strings.Contains(string(d), "tools.write_stdin(") && strings.Join(stringsAfter(string(d), "chars"), "") == "" {
		limit = max(limit, shortest) // Codex waits no less for a poll that types nothing
	}
	return err == nil && limit >= shortest && 1000*seconds >= float64(limit) && strings.Count(string(d), "tools.") == 1
}

// cutNumber splits a line such as "SESSION_ID=7" into its letters, in lower case, and its number.
func cutNumber(line string) (label, number string) {
	line = strings.Trim(line, "[]{}")
	label = strings.TrimRight(line, "0123456789")
	const longest = 20
	if len(label) > longest {
		return "", ""
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return strings.ContainsRune(`_=:" `, r) }), ""),
		line[len(label):]
}

// numberAfter returns the number that a script first gives to a property, or "".
func numberAfter(script, property string) string {
	_, rest, _ := strings.Cut(script, property)
	return leadingID(strings.TrimLeft(rest, `": `))
}

// stringsAfter returns the strings that a script gives to a property.
func stringsAfter(script, property string) []string {
	var found []string
	for {
		_, rest, ok := strings.Cut(script, property)
		if !ok {
			return found
		}
		script = rest
		if value, isProperty := strings.CutPrefix(strings.TrimPrefix(rest, `"`), ":"); isProperty {
			if text, ok := stringAt(strings.TrimLeft(value, " ")); ok {
				found = append(found, text)
			}
		}
	}
}

// stringAt decodes the string that starts text. One that is not in double quotes is read
// only if it has no escape or substitution.
func stringAt(text string) (value string, ok bool) {
	if strings.HasPrefix(text, "'") || strings.HasPrefix(text, "`") {
		value, _, ok = strings.Cut(text[1:], text[:1])
		return value, ok && !strings.Contains(value, `\`) && !strings.Contains(value, "${")
	}
	ok = strings.HasPrefix(text, `"`) && json.NewDecoder(strings.NewReader(text)).Decode(&value) == nil
	return value, ok
}
