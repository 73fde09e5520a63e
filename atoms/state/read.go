package state

import (
	"cmp"
	"strings"

	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// read appends the passages and steps of messages.
func (r *record) read(messages []transcript.Message) {
	texts := make([]string, len(messages))
	parallel.For(len(messages), func(i int) { texts[i] = text.Plain(messages[i].Text) })
	var reported transcript.Place
	realigned := map[int]string{}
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
					r.addResult(call.ID, result.Message, result.plain)
				}
			}
		case transcript.Result:
			if realigned[i] == "" {
				for k, id := range r.realign(messages[i:]) {
					realigned[i+k] = id
				}
			}
			r.addResult(cmp.Or(realigned[i], m.CallID), m, item.Text)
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
