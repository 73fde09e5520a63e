package recall

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/pipeline/passages"
	"github.com/structural-compression/continuum/transcript"
)

// A ranking holds messages as the blocks that a question is put to.
type ranking struct {
	blocks       []passages.Block
	places       []place // by block
	conversation *passages.Conversation
}

// A place is where a block stands in the body of its message.
type place struct {
	message *transcript.Message
	body    string
	text.Range
}

func (a *Archive) newRanking(messages []transcript.Message) (*ranking, error) {
	parts := make([]ranking, len(messages))
	parallel.For(len(messages), func(i int) { parts[i] = cut(&messages[i], a.searchable(&messages[i])) })
	total := 0
	for _, part := range parts {
		total += len(part.blocks)
	}
	r := &ranking{blocks: make([]passages.Block, 0, total), places: make([]place, 0, total)}
	for _, part := range parts {
		r.blocks, r.places = append(r.blocks, part.blocks...), append(r.places, part.places...)
	}
	var err error
	r.conversation, err = passages.NewConversation(r.blocks)
	return r, err
}

// cut returns the blocks of one message.
func cut(m *transcript.Message, b body) (r ranking) {
	bounds := slices.Concat(b.calls, []int{len(b.text)})
	said := text.Range{End: bounds[0]}
	if speaker := speakerOf(m); speaker == passages.Output {
		r.add(m, b.text, speaker, lineRuns(b.text, said))
	} else {
		r.add(m, b.text, speaker, text.Blocks(b.text, said))
	}
	for call, end := range bounds[1:] {
		r.add(m, b.text, passages.Call, lineRuns(b.text, text.Range{Start: bounds[call], End: end}))
	}
	return r
}

func (r *ranking) add(m *transcript.Message, body string, speaker passages.Speaker, blocks []text.Block) {
	r.blocks, r.places = slices.Grow(r.blocks, len(blocks)), slices.Grow(r.places, len(blocks))
	for i, b := range blocks {
		// Indentation has a meaning, in code and in the columns of git status.
		if before := strings.TrimRight(body[:b.Start], " \t"); before == "" || strings.HasSuffix(before, "\n") {
			b.Start = len(before)
		}
		block := passages.Block{Text: b.Of(body), Message: m.Seq, Speaker: speaker}
		if b.Lead != text.None {
			block.Lead = i - b.Lead
		}
		r.blocks, r.places = append(r.blocks, block), append(r.places, place{m, body, b.Range})
	}
}

func speakerOf(m *transcript.Message) passages.Speaker {
	switch {
	case m.Kind == transcript.Request:
		return passages.User
	case m.Kind == transcript.Assistant && len(m.Calls) == 0 && !m.Interim:
		return passages.Reply
	case m.Kind == transcript.Assistant, m.Kind == transcript.Summary:
		return passages.Commentary
	case m.CallID != "", m.Kind == transcript.Result: // a notice about a call is its output too
		return passages.Output
	}
	return passages.Host
}

// lineRuns splits a program's output into runs of lines, each about a sentence long.
func lineRuns(s string, r text.Range) (runs []text.Block) {
	const longest = 160 // bytes, unless one line has more
	for _, line := range text.Lines(s, r) {
		if last := len(runs) - 1; last >= 0 && line.End-runs[last].Start <= longest {
			runs[last].End = line.End
		} else {
			runs = append(runs, text.Block{Range: line.Range, Lead: text.None})
		}
	}
	return runs
}
