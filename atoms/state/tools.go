package state

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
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
	Act      Action = "act"      // changes something outside the files, as a payment does
	Other    Action = "other"
)

// knownTools lists tool names by action, in the form that foldName gives.
var knownTools = [...]struct {
	action Action
	names  string
}{
	{Read, "read readfile view viewfile openfile notebookread readtextfile open readmanyfiles readfiles"},
	{Search, `grep glob ls find rg search listdir listdirectory listfiles searchfiles grepsearch filesearch codebasesearch websearch
		webfetch searchfilecontent searchfile searchdir findfile`},
	{Edit, `edit multiedit write writefile editfile createfile applypatch applydiff patch replace strreplace searchreplace replaceinfile
		writetofile notebookedit strreplaceeditor strreplacebasededittool create insert insertcontent editor fileeditor
		deletefile removefile movefile renamefile`},
	{Run, `bash shell sh exec execcommand executecommand executebash runcommand runshellcommand runterminalcmd localshell shellcommand
		terminal powershell pwsh runterminalcommand runcommands bashcommand runinterminal`},
	{Poll, `writestdin bashoutput killshell killbash taskstop taskoutput wait joboutput jobkill readbash writebash stopbash
		readpowershell stoppowershell`},
	{Track, "todowrite writetodos updatetodolist updatetodo managetodolist todo taskcreate taskupdate updateplan"},
	{Propose, "enterplanmode exitplanmode"},
	{Ask, "askuserquestion askuser askfollowupquestion question requestuserinput"},
	{Delegate, "task agent subagent spawnagent waitagent newtask"},
	{Act, ""},
	{Other, "skill think submit enterworktree exitworktree " + housekeeping},
}

// housekeeping lists the tools whose calls say nothing about the work.
const housekeeping = "toolsearch tasklist taskget todoread attemptcompletion goto scrolldown scrollup reportintent"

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

// action tells what a call does from its tool's name, or else from the names of its
// arguments. The receiver comes from [Tools.table].
func (t Tools) action(call transcript.Call) Action {
	name := foldName(call.Name)
	action, known := t[name]
	if !known {
		action, known = t[foldName(shortToolName(call.Name))]
	}
	switch {
	case !known:
		return actionByArguments(call)
	case action == Edit && slices.Contains(call.Args, transcript.Arg{Key: "command", Value: "view"}):
		return Read
	case action == Edit && !editsFile(call):
		return unknownAction(call)
	case action == Run && name == "exec" && hasAny(call.Args, "input"): // a driver that could not be read
		return Other
	case action == Run && hasAny(call.Args, remoteKeys...):
		return Act
	}
	return action
}

// remoteKeys are the arguments that send a call to another system.
var remoteKeys = strings.Fields("repo owner bucket host hostname server container containerid pod device deviceid channel recipient url")

// editsFile reports whether a call of a tool with an editor's name edits a file here. One
// that names no file works on the open one, unless it is a server's.
func editsFile(call transcript.Call) bool {
	if from, _ := movedPaths(call); from != "" || patchOf(call.Args) != "" {
		return true
	}
	hasText := hasAny(call.Args, newTextKeys...) || hasAny(call.Args, "text")
	isLocal := !hasAny(call.Args, remoteKeys...)
	return isLocal && (hasAny(call.Args, pathKeys...) || hasText && shortToolName(call.Name) == call.Name)
}

var sendingVerbs = text.NewVocabulary("send upload post publish email share")

// actionByArguments tells what a call of a tool that is not known does.
func actionByArguments(call transcript.Call) Action {
	words := strings.Join(nameWords(shortToolName(call.Name)), " ")
	switch {
	case len(call.Args) > 0 && strings.HasPrefix(call.Args[0].Key, "todos."):
		return Track
	case hasAny(call.Args, remoteKeys...) || sendingVerbs.In(words):
	case hasAny(call.Args, pathKeys...) && hasAny(call.Args, newTextKeys...):
		return Edit
	case hasAny(call.Args, commandKeys...):
		return Run
	case hasAny(call.Args, "question") && text.ContainsAny(words, "user", "human"):
		return Ask
	}
	return unknownAction(call)
}

// shortToolName drops the server's prefix from a name such as mcp__db__query.
func shortToolName(name string) string {
	if i := strings.LastIndex(name, "__"); i >= 0 && i+2 < len(name) {
		return name[i+2:]
	}
	return name
}
