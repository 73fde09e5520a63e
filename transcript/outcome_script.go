package transcript

import (
	"encoding/json"
	"strings"
)

// PatchStart opens a patch in the format of Codex's apply_patch.
const PatchStart = "*** Begin Patch"

// Unwrap returns the call that c stands for, if it is JavaScript that drives one of the
// host's tools, as Codex's code mode writes it. Any other call is returned as it is.
// Only arguments that the script spells out as strings are found.
func (c Call) Unwrap() Call {
	if len(c.Args) != 1 || c.Args[0].Key != "input" || !strings.Contains(c.Args[0].Value, "tools.") {
		return c
	}
	script := c.Args[0].Value
	inner := Call{ID: c.ID, Name: c.Name}
	commands := stringsAfter(script, "cmd")
	switch patchAt := strings.Index(script, `"`+PatchStart); {
	case len(commands) == 0 && patchAt >= 0 && strings.Count(script, "tools.") == 1:
		if patch, ok := stringAt(script[patchAt:]); ok {
			inner.Args = []Arg{{"patch", patch}}
		}
	case len(commands) > 0 && patchAt < 0:
		inner.Args = []Arg{{"cmd", strings.Join(commands, "\n")}}
		if folders := stringsAfter(script, "workdir"); len(folders) > 0 {
			inner.Args = append(inner.Args, Arg{"workdir", folders[0]})
		}
	case strings.Contains(script, "tools.write_stdin("):
		_, job, _ := strings.Cut(script, "session_id")
		inner.Name, inner.Args = "write_stdin", []Arg{{"session_id", leadingID(strings.TrimLeft(job, `": `))}}
	}
	if inner.Args == nil {
		return c
	}
	return inner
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
		value, isProperty := strings.CutPrefix(strings.TrimPrefix(rest, `"`), ":")
		if text, ok := stringAt(strings.TrimLeft(value, " ")); ok && isProperty {
			found = append(found, text)
		}
	}
}

// stringAt decodes the string in double quotes that starts text.
func stringAt(text string) (value string, ok bool) {
	ok = strings.HasPrefix(text, `"`) && json.NewDecoder(strings.NewReader(text)).Decode(&value) == nil
	return value, ok
}
