package secrets

import (
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// OfMessages returns the filter of a conversation. It learns from the texts and
// the calls' arguments, and from their keys, as in {"password": "…"}.
func OfMessages(messages []transcript.Message) *Filter {
	texts := make([]string, 0, 2*len(messages))
	for i := range messages {
		texts = append(texts, messages[i].Text)
		for _, call := range messages[i].Calls {
			for _, arg := range call.Args {
				texts = append(texts, arg.Value)
				if text, ok := asCredential(arg); ok {
					texts = append(texts, text)
				}
			}
		}
	}
	return NewFilter(texts)
}

// RedactArg is [Filter.Redact] for the value of an argument, whose key may give it away.
func (f *Filter) RedactArg(arg transcript.Arg) string {
	if text, ok := asCredential(arg); ok && f != nil {
		return strings.TrimSuffix(strings.TrimPrefix(f.Redact(text), arg.Key+`: "`), `"`)
	}
	return f.Redact(arg.Value)
}

// asCredential returns arg as a line of YAML, if its key says that it is a credential.
func asCredential(arg transcript.Arg) (string, bool) {
	if c, _ := nextCue(arg.Key, 0); c == nil {
		return "", false
	}
	text := arg.Key + `: "` + arg.Value + `"`
	return text, len(Find(text)) > len(Find(arg.Value))
}
