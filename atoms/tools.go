package atoms

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// An Action is what a tool does.
type Action string

// The actions.
const (
	Read     Action = "read"     // shows a file
	Search   Action = "search"   // finds files, lines or pages
	Edit     Action = "edit"     // changes a file
	Run      Action = "run"      // runs a command
	Poll     Action = "poll"     // reads more output of a running command
	Track    Action = "plan"     // keeps a to-do list
	Propose  Action = "propose"  // puts a plan up for approval
	Ask      Action = "ask"      // asks the user
	Delegate Action = "delegate" // has another agent work and report
	Other    Action = "other"
)

// knownTools lists tool names by action, in the form that foldName gives.
var knownTools = [...]struct {
	action Action
	names  string
}{
	{Read, "read readfile view viewfile openfile notebookread readtextfile"},
	{Search, "grep glob ls find rg search listdir listdirectory listfiles searchfiles grepsearch filesearch codebasesearch websearch webfetch toolsearch"},
	{Edit, "edit multiedit write writefile editfile createfile applypatch applydiff patch replace strreplace searchreplace replaceinfile writetofile notebookedit strreplaceeditor strreplacebasededittool"},
	{Run, "bash shell sh exec execcommand executecommand executebash runcommand runshellcommand runterminalcmd localshell shellcommand terminal powershell pwsh"},
	{Poll, "writestdin bashoutput killshell killbash taskstop"},
	{Track, "todowrite writetodos updatetodolist todo taskcreate taskupdate updateplan"},
	{Propose, "enterplanmode exitplanmode"},
	{Ask, "askuserquestion askuser askfollowupquestion question requestuserinput"},
	{Delegate, "task agent subagent taskoutput spawnagent waitagent"},
	{Other, ""},
}

// Tools extends or overrides the built-in table of tools. Names match without
// regard to letter case, "_" and "-".
type Tools map[string]Action

// Validate returns an error if t names an action that does not exist, or one tool twice.
func (t Tools) Validate() error {
	var actions []string
	for _, known := range knownTools {
		actions = append(actions, string(known.action))
	}
	spelling := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if !slices.Contains(actions, string(t[name])) {
			return fmt.Errorf("unknown action %q for %s; want one of %s", t[name], name, strings.Join(actions, ", "))
		}
		if other, twice := spelling[foldName(name)]; twice {
			return fmt.Errorf("%s and %s name the same tool", other, name)
		}
		spelling[foldName(name)] = name
	}
	return nil
}

// table returns the built-in tools with t laid over them, by folded name.
func (t Tools) table() Tools {
	table := Tools{}
	for _, known := range knownTools {
		for name := range strings.FieldsSeq(known.names) {
			table[name] = known.action
		}
	}
	for name, action := range t {
		table[foldName(name)] = action
	}
	return table
}

// action tells what a call does from its tool's name, or else from the names of
// its arguments. The receiver comes from [Tools.table].
func (t Tools) action(call transcript.Call) Action {
	action, known := t[foldName(call.Name)]
	if !known {
		action, known = t[foldName(shortToolName(call.Name))]
	}
	has := func(keys []string) bool { return findArg(call.Args, keys) >= 0 }
	switch {
	case action == Edit && slices.Contains(call.Args, transcript.Arg{Key: "command", Value: "view"}):
		return Read
	case known:
		return action
	case has(pathKeys) && has(newTextKeys):
		return Edit
	case has(commandKeys):
		return Run
	case has(todoListKeys):
		return Track
	case has(questionsKeys) && (strings.Contains(foldName(call.Name), "ask") || strings.Contains(foldName(call.Name), "user")):
		return Ask
	}
	return Other
}

// The names that tools give their arguments, folded.
var (
	pathKeys      = []string{"filepath", "path", "file", "filename", "targetfile", "notebookpath", "absolutepath"}
	newTextKeys   = []string{"newstring", "newtext", "newstr", "content", "contents", "filetext", "newsource", "replacement", "codeedit", "diff"}
	oldTextKeys   = []string{"oldstring", "oldtext", "oldstr"}
	commandKeys   = []string{"command", "cmd"}
	subjectKeys   = []string{"pattern", "query", "title", "skill", "plan"}
	folderKeys    = []string{"workdir", "cwd"}
	sessionKeys   = []string{"sessionid", "bashid", "shellid", "taskid"}
	todoListKeys  = []string{"todos"}
	questionsKeys = []string{"questions"}
)

// findArg returns the index of the longest argument that has one of the keys in
// its dotted path, or -1.
func findArg(args []transcript.Arg, keys []string) int {
	best := -1
	for i, arg := range args {
		if hasKey(arg, keys) && (best < 0 || len(arg.Value) > len(args[best].Value)) {
			best = i
		}
	}
	return best
}

func hasKey(arg transcript.Arg, keys []string) bool {
	for part := range strings.SplitSeq(arg.Key, ".") {
		if slices.ContainsFunc(keys, func(key string) bool { return foldsTo(part, key) }) {
			return true
		}
	}
	return false
}

// shortToolName drops the server's prefix from a name such as mcp__db__query.
func shortToolName(name string) string {
	if i := strings.LastIndex(name, "__"); i >= 0 && i+2 < len(name) {
		return name[i+2:]
	}
	return name
}

func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// foldsTo reports whether foldName(name) == folded for an ASCII name, without
// allocating.
func foldsTo(name, folded string) bool {
	for _, c := range []byte(name) {
		if c == '_' || c == '-' {
			continue
		}
		if folded == "" || c|0x20 != folded[0] {
			return false
		}
		folded = folded[1:]
	}
	return folded == ""
}
