package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// Options adjust [Build]. The zero value is valid.
type Options struct {
	// Earlier is the checkpoint that the messages follow, or nil.
	Earlier *Earlier
	Tools   Tools
}

// Build returns the state after messages. It depends only on its arguments.
func Build(messages []transcript.Message, opts Options) *State {
	r := record{
		State: &State{}, tools: opts.Tools.table(),
		stepOf: map[string]int{}, jobs: map[string]int{}, early: map[string]earlyResult{}, interim: map[int]bool{},
	}
	seed := r.carry(opts.Earlier)
	r.read(messages)
	r.parseScripts()

	place := r.trackPlace(seed.place)
	edits := r.trackFiles(seed)
	r.trackChecks(edits)
	r.trackTodos(seed.todos)
	r.trackTurns(edits, seed.live)
	r.countRuns()
	r.dropBanners()
	r.markStale()
	r.addPlace(place)
	return r.State
}

// A record is a state whose passages and steps have been read, with what the messages say
// beyond them. Each track method replays it for one subject.
type record struct {
	*State
	tools Tools
	// calls has an element for each step.
	calls  []callRecord
	stepOf map[string]int // by the call's id
	jobs   map[string]int // the step that is running under each handle
	// early has the results whose calls have not been seen, by the call's id.
	early map[string]earlyResult
	// sightings are the changes of place that the host reported.
	sightings []sighting
	// interim marks the passages that the host called commentary.
	interim map[int]bool
}

// A callRecord is what only the making of a state needs of a step.
type callRecord struct {
	transcript.Call
	// changes are the edits that a call tried, by the host's record or by its arguments.
	changes []transcript.FileChange
	// statusHidden reports that a failure of the command would not show.
	statusHidden bool
	// switches reports that the command went over to another branch.
	switches bool
	carried  bool
}

type sighting struct {
	seq int
	transcript.Place
}

// read appends the passages and steps of messages.
func (r *record) read(messages []transcript.Message) {
	texts := make([]string, len(messages))
	parallel.For(len(messages), func(i int) { texts[i] = text.Plain(messages[i].Text) })
	r.Passages = slices.Grow(r.Passages, len(messages)*3/2)
	var reported transcript.Place
	for i := range messages {
		m := &messages[i]
		r.Last = m.Seq
		if m.Place != nil && *m.Place != reported { // hosts repeat it, but only a change is news
			r.sightings = append(r.sightings, sighting{m.Seq, changedPlace(reported, *m.Place)})
			reported = *m.Place
		}
		item := Item{Seq: m.Seq, Text: texts[i]}
		switch m.Kind {
		case transcript.Request:
			item.Speaker, item.Facts = User, Facts{Image: len(m.Images) > 0, MidTurn: m.MidTurn}
			r.addSaid(item)
		case transcript.Summary:
			item.Speaker = Summary
			r.addSaid(item)
		case transcript.Assistant:
			item.Speaker = Assistant
			if r.addSaid(item) && m.Interim {
				r.interim[len(r.Passages)-1] = true
			}
			for _, call := range m.Calls {
				r.addStep(m.Seq, call)
				if result, isEarly := r.early[call.ID]; isEarly {
					r.addResult(result.Message, result.plain)
				}
			}
		case transcript.Result:
			r.addResult(m, item.Text)
		case transcript.System, transcript.Injected:
			r.addNotice(m, item.Text, isAnswered(messages[i+1:]))
		}
	}
}

// addSaid adds an item unless it is blank, and reports whether it did.
func (r *record) addSaid(item Item) bool {
	said := item.Facts.Image || strings.TrimSpace(item.Text) != ""
	if said {
		r.add(item, None)
	}
	return said
}

// isAnswered reports whether the assistant speaks next, after the host has.
func isAnswered(later []transcript.Message) bool {
	const reach = 8
	for _, m := range later[:min(len(later), reach)] {
		if m.Kind != transcript.System && m.Kind != transcript.Injected {
			return m.Kind == transcript.Assistant
		}
		if strings.HasPrefix(m.Text, "<local-command-") { // the host dealt with it
			return false
		}
	}
	return false
}

func (r *record) addNotice(m *transcript.Message, plain string, answered bool) {
	notice := transcript.ReadNotice(m, plain)
	body := text.Range{Start: notice.Start, End: notice.Stop}.Trim(plain)
	switch notice.Kind {
	case transcript.Boilerplate:
		return
	case transcript.SlashCommand:
		if answered {
			r.addSaid(Item{Seq: m.Seq, Speaker: Command, Text: body.Of(plain)})
		}
		return
	case transcript.JobEnded:
		r.endJob(m.CallID, notice.Outcome)
	default:
	}
	passage := r.add(Item{Seq: m.Seq, Speaker: Host, Text: plain}, None)
	r.Notices = append(r.Notices, Notice{notice.Kind, Span{passage, body}})
}

// parseScripts parses the commands, and marks those that change the world outside. A status
// of 0 goes unsaid where it is not that of all the work, as after a pipe into tail.
func (r *record) parseScripts() {
	parallel.For(len(r.Steps), func(i int) {
		if step := &r.Steps[i]; step.Action == Run {
			step.Script = shell.Parse(r.Passages[step.Call].Text)
			step.Lasting = step.Lasting || publishes(step.Script)
			isMasked := slices.ContainsFunc(step.Script.Commands, func(c shell.Command) bool { return !c.Decisive && !c.OnlyLooks() })
			if facts := &r.Passages[step.Call].Facts; facts.Outcome == Exited && facts.Exit == 0 && (isMasked || step.Script.OnlyLooks()) {
				facts.Outcome = Returned
			}
		}
	})
}

// countRuns notes, on the last run of each command, how often it ran.
func (r *record) countRuns() {
	type run struct{ dir, command string }
	latest := map[run]*Facts{}
	for i := range r.Steps {
		step := &r.Steps[i]
		call := &r.Passages[step.Call]
		if step.Action != Run || !r.ran(i) {
			continue
		}
		key := run{call.Facts.Dir, call.Text}
		if before := latest[key]; before != nil {
			call.Facts.Times, before.Times = max(before.Times, 1)+max(call.Facts.Times, 1), 0
		}
		latest[key] = &call.Facts
	}
}
