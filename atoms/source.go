package atoms

import (
	"slices"
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

// A pendingResult is the result of a step, before its text has been viewed.
type pendingResult struct {
	step, passage int
	flagged       bool
}

// readMessages appends the passages of messages and pairs calls with results.
func (x *extraction) readMessages(messages []transcript.Message, tools Tools) {
	var results []pendingResult
	var reported transcript.Place
	stepOf := map[string]int{}
	room := len(messages) + len(messages)/8 + 64 // for facts too
	for i := range messages {
		for _, call := range messages[i].Calls {
			room += len(call.Args)
		}
	}
	x.Passages = slices.Grow(x.Passages, room)
	x.firstStep = len(x.steps)
	add := func(m *transcript.Message, speaker Speaker) {
		p := Passage{Seq: m.Seq, Speaker: speaker, Text: m.Text}
		if speaker == User && len(m.Images) > 0 {
			p.Tag = "with-image"
		}
		if speaker == Output || p.Tag != "" || strings.TrimSpace(m.Text) != "" {
			x.Passages = append(x.Passages, p)
		}
	}
	for i := range messages {
		m := &messages[i]
		x.Last = m.Seq
		if m.Place != nil { // hosts repeat it on every message, but only a change is news
			if m.Place.Dir != reported.Dir {
				x.notePlace(m.Seq, m.Place.Dir, "")
			}
			if m.Place.Branch != reported.Branch {
				x.notePlace(m.Seq, "", m.Place.Branch)
			}
			reported = *m.Place
		}
		switch m.Kind {
		case transcript.System:
			if isUserAction(m.Text) { // some converters give these the system's role
				add(m, Host)
			}
		case transcript.Request:
			add(m, User)
		case transcript.Injected:
			add(m, Host)
		case transcript.Summary:
			add(m, Summary)
			x.totals.checked = x.totals.checked || m.Text != ""
		case transcript.Assistant:
			add(m, Assistant)
			for _, call := range m.Calls {
				stepOf[call.ID] = len(x.steps)
				x.addCall(m.Seq, call, tools.action(call))
			}
		case transcript.Result:
			if s, ok := stepOf[m.CallID]; ok {
				results = append(results, pendingResult{s, len(x.Passages), m.Failed})
			}
			add(m, Output)
		}
	}
	viewAll(x.Passages)
	x.settleSteps(results)
	for i := x.firstStep; i < len(x.steps); i++ {
		x.describe(&x.steps[i])
	}
	x.callOf = slices.Repeat([]int32{none}, len(x.Passages))
	for _, st := range x.steps {
		if st.result != none {
			x.callOf[st.result] = int32(st.first + len(st.args) - 1)
		}
	}
}

// addCall appends a step, and a passage for each of its arguments.
func (x *extraction) addCall(seq int, call transcript.Call, action Action) {
	st := step{action: action, args: call.Args, first: len(x.Passages), result: none, exit: noExit}
	if len(st.args) == 0 {
		st.args = []transcript.Arg{{}}
	}
	tool := asTag(shortToolName(call.Name))
	for _, arg := range st.args {
		x.Passages = append(x.Passages, Passage{Seq: seq, Speaker: Call, Tag: tool, Text: withoutSecret(arg)})
	}
	x.steps = append(x.steps, st)
}

// withoutSecret returns the value of arg, or a mark if its key gives it away as
// a credential, as in {"password": "..."}.
func withoutSecret(arg transcript.Arg) string {
	const enough = 128 // tokens of the value to judge it by
	value := prefix(arg.Value, enough)
	// A value that gives itself away is left to view, which keeps the text around it.
	if found := secrets.Find(arg.Key + "=" + value); len(found) > 0 && found[0][0] <= len(arg.Key)+1 && len(secrets.Find(value)) < len(found) {
		return secrets.Mark
	}
	return arg.Value
}

// settleSteps gives each step its outcome. A poll that ends a session settles
// the command that started it.
func (x *extraction) settleSteps(results []pendingResult) {
	starter := map[string]int{}
	for i, st := range x.steps[:x.firstStep] {
		if st.state == running {
			starter[st.session] = i
		}
	}
	for _, r := range results {
		st, text := &x.steps[r.step], x.Passages[r.passage].Text
		if id := st.arg(sessionKeys); st.action == Poll && id != none {
			if s, ok := starter[x.Passages[id].Text]; ok {
				started := &x.steps[s]
				before := *started
				started.settle(r.passage, text, r.flagged)
				if strings.TrimSpace(text[started.body:]) == "" {
					started.result, started.body = before.result, before.body
				}
				st.state, started.polled = finished, x.Passages[r.passage].Seq
				continue
			}
		}
		if st.settle(r.passage, text, r.flagged); st.state == running {
			starter[st.session], st.polled = r.step, x.Passages[r.passage].Seq
		}
	}
	for i := range x.Passages { // a host may announce the end of a background command itself
		if p := &x.Passages[i]; p.Speaker == Host {
			_, id, _ := strings.Cut(prefix(p.Text, blockTokens), "<task-id>")
			if s, ok := starter[leadingWord(id)]; ok {
				x.steps[s].state = finished
			}
		}
	}
	for _, s := range starter {
		if st := &x.steps[s]; s < x.firstStep && st.state != running {
			x.Passages[st.first].Note = st.status()
		}
	}
}

// describe parses a step's command or path, and notes its outcome.
func (x *extraction) describe(st *step) {
	main := &x.Passages[st.mainArg()]
	switch {
	case st.action == Run && strings.Contains(main.Text, patchStart):
		st.action = Edit
	case st.action == Run:
		st.shell = parseScript(main.Text)
		st.path = st.shell.fileShown()
	case st.action == Read || st.action == Edit:
		if p := st.arg(pathKeys); p != none {
			st.path = x.Passages[p].Text
		}
	}
	if st.action != Edit {
		main.addNote(st.status())
	}
}

// asTag makes a name from the log fit to stand outside a quote.
func asTag(name string) string {
	const longest = 40
	tag := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, view(name)))
	return string(tag[:min(len(tag), longest)])
}
