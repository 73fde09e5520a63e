package state

import (
	"slices"
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// addStep appends a step for a call, which has no result yet.
func (r *record) addStep(seq int, written transcript.Call) {
	var call callRecord
	call.Call, call.driver = written.Unwrap()
	step := Step{Action: r.tools.action(call.Call), Result: None}
	var shown callText
	switch patch := patchOf(call.Args); {
	case patch != "" && (step.Action == Edit || step.Action == Run || step.Action == Other):
		step.Action = Edit
		call.changes = shown.addPatch(patch)
	case step.Action == Edit:
		call.changes = shown.addEdit(call.Call, r.openFile)
		call.writesWhole = !hasAny(call.Args, oldTextKeys...) && hasAny(call.Args, "content", "contents", "filetext")
	default:
		shown.addArguments(step.Action, call.Args)
	}
	if step.Action == Read {
		step.Paths = values(call.Args, pathKeys)
	}
	step.Parts, step.Lasting, step.Absorbed = shown.parts, step.Action == Act, step.Action == Track || housekeepers[foldName(call.Name)]
	item := Item{Seq: seq, Speaker: Call, Tag: asTag(shortToolName(written.Name)), Text: shown.String(), Facts: Facts{Outcome: NoResult}}
	if step.Action == Propose && item.Text != "" {
		item.Speaker, item.Tag = Plan, ""
	}
	r.stepOf[call.ID] = len(r.Steps)
	step.Call = r.add(item, len(r.Steps))
	r.Steps, r.calls = append(r.Steps, step), append(r.calls, call)
}

var housekeepers = setOf(housekeeping)

// openFile returns the file that an editor with one open file was last given.
func (r *record) openFile() string {
	const reach = 200 // steps
	for _, call := range slices.Backward(r.calls[max(0, len(r.calls)-reach):]) {
		if call.Name == "open" || call.Name == "create" {
			return value(call.Args, pathKeys)
		}
	}
	return ""
}

// A callText is the text by which a call is quoted: the values of its arguments.
type callText struct {
	strings.Builder
	parts []text.Range
}

// add appends a part after a separator, and returns its range.
func (c *callText) add(separator, part string) text.Range {
	if c.Len() > 0 {
		c.WriteString(separator)
	}
	start := c.Len()
	c.WriteString(text.Plain(part))
	r := text.Range{Start: start, End: c.Len()}.Trim(c.String())
	c.parts = append(c.parts, r)
	return r
}

// addArguments adds the arguments that say what a known tool does, or else all of them
// with their keys.
func (c *callText) addArguments(action Action, args []transcript.Arg) {
	var known []string
	separator := "\n"
	switch action {
	case Run:
		known = commandOf(args)
	case Read:
		known = values(args, pathKeys)
	case Search:
		known, separator = slices.Concat(values(args, queryKeys), values(args, pathKeys)), " "
	case Propose:
		known = values(args, []string{"plan"})
	case Ask:
		known = values(args, []string{"question"})
	case Delegate:
		known = slices.Concat(values(args, []string{"description"}), values(args, []string{"prompt", "message"}))
	case Track:
		return
	default:
	}
	for _, part := range known {
		c.add(separator, part)
	}
	if len(known) > 0 || action == Propose {
		return
	}
	for _, arg := range args {
		if arg.Key == "input" && len(args) == 1 {
			c.add("", arg.Value)
		} else {
			c.add(", ", arg.Key+"="+arg.Value)
		}
	}
}

// commandOf returns the script that a call runs, which some hosts give as a list of words.
func commandOf(args []transcript.Arg) []string {
	words := values(args, commandKeys)
	if len(words) == 0 && len(args) > 0 {
		longest := slices.MaxFunc(args, func(a, b transcript.Arg) int { return len(a.Value) - len(b.Value) })
		return []string{longest.Value}
	}
	if script, wraps := shell.InnerScript(words); wraps {
		return []string{script}
	}
	if len(words) < 2 || hasAny(args, "commands") {
		return words
	}
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n;&|<>#") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return []string{strings.Join(words, " ")}
}

// asTag makes a name from the log fit to stand outside a quote.
func asTag(name string) string {
	const longest = 40
	tag := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, text.Head(name, 4*longest)))
	return string(tag[:min(len(tag), longest)])
}
