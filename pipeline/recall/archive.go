package recall

import (
	"fmt"
	"strings"
	"sync"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

// Options say how an [Archive] shows its conversation.
type Options struct {
	// ShowSecrets leaves credentials in the text. By default they are hidden before
	// any search, so that no query can probe for them either.
	ShowSecrets bool
}

// An Archive is a conversation, ready for any number of queries. It is safe for
// concurrent use.
type Archive struct {
	messages []transcript.Message
	tools    map[string]string // by call ID
	filter   *secrets.Filter
	// ranking is built for the first question about the whole conversation.
	ranking func() (*ranking, error)
}

// NewArchive returns the archive of messages, which must not change while it is in use.
func NewArchive(messages []transcript.Message, options Options) *Archive {
	a := &Archive{messages: messages, tools: map[string]string{}}
	for i := range messages {
		for _, call := range messages[i].Calls {
			a.tools[call.ID] = call.Name
		}
	}
	if !options.ShowSecrets {
		a.filter = secrets.OfMessages(messages)
	}
	a.ranking = sync.OnceValues(func() (*ranking, error) { return a.newRanking(messages) })
	return a
}

// heading returns the line that cites m and names its speaker.
func (a *Archive) heading(m *transcript.Message, note string) string {
	speaker := m.Kind.String()
	switch m.Kind {
	case transcript.Request:
		speaker = "user"
	case transcript.Injected:
		speaker = "host"
	case transcript.Result:
		speaker = "tool output"
		if name := a.tools[m.CallID]; name != "" {
			speaker += " of " + name
		}
		if m.Failed {
			speaker += ", failed"
		}
	default:
	}
	if len(m.Images) > 0 {
		speaker += fmt.Sprintf(", with %d image(s)", len(m.Images))
	}
	return fmt.Sprintf("[#%d %s%s]\n", m.Seq, speaker, note)
}

// A body is the text of a message, then each call with its arguments.
type body struct {
	text string
	// calls holds the offset of each call.
	calls []int
}

func (a *Archive) body(m *transcript.Message) body {
	said := a.filter.Redact(m.Text)
	if len(m.Calls) == 0 {
		return body{text: said}
	}
	var text strings.Builder
	text.WriteString(said)
	calls := make([]int, len(m.Calls))
	for i, call := range m.Calls {
		if text.Len() > 0 {
			text.WriteByte('\n')
		}
		calls[i] = text.Len()
		text.WriteString("call " + call.Name)
		for _, arg := range call.Args {
			text.WriteString("\n" + arg.Key + ": ")
			text.WriteString(a.filter.RedactArg(arg))
		}
	}
	return body{text.String(), calls}
}

// searchable returns the part of m's body that a search reads. That leaves out what
// is only recall's own traffic: in a live log, a query would always find itself.
func (a *Archive) searchable(m *transcript.Message) body {
	isRecall := func(tool string) bool { return strings.HasSuffix(tool, ToolName) }
	if m.Kind == transcript.Result && isRecall(a.tools[m.CallID]) {
		return body{}
	}
	b := a.body(m)
	for n := len(b.calls); n > 0 && isRecall(m.Calls[n-1].Name); n-- {
		b = body{b.text[:b.calls[n-1]], b.calls[:n-1]}
	}
	return b
}
