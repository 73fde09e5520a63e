package retention

import (
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// Case is a transcript cut at one point, with what a successor will need.
type Case struct {
	// Past holds the messages before the cut.
	Past *transcript.Transcript
	// Identifiers are the names from the past that the agent went on to use.
	Identifiers []string
	// Probes are labelled facts. An unlabelled case has none.
	Probes []Probe
}

// Probe is a fact that a successor must know. It is kept if any span of its
// evidence is quoted.
type Probe struct {
	Question string   `json:"question"`
	Evidence []string `json:"evidence"`
}

// Count is a number of things kept out of a number wanted.
type Count struct{ Kept, Of int }

// Score is the measure of one checkpoint against one case.
type Score struct {
	Identifiers, Requests, Probes Count
	// Tokens and SpanTokens are the estimated sizes of the checkpoint and of
	// the messages that it stands for, system prompts apart.
	Tokens, SpanTokens int
}

// Scorer scores any number of checkpoints against one case. It is safe for
// concurrent use.
type Scorer struct {
	// Each wanted thing is a list of spellings, of which any one will do.
	identifiers, requests, probes [][]string
	spanTokens                    int
}

// NewScorer prepares the measures of c.
func NewScorer(c Case) *Scorer {
	s := new(Scorer)
	for _, name := range c.Identifiers {
		s.identifiers = append(s.identifiers, []string{name})
	}
	for _, probe := range c.Probes {
		spans := make([]string, len(probe.Evidence))
		for i, span := range probe.Evidence {
			spans[i] = letters(span)
		}
		s.probes = append(s.probes, spans)
	}
	for _, m := range c.Past.Messages {
		s.spanTokens += spanTokens(m)
		if m.Kind != transcript.Request {
			continue
		}
		if words := letters(m.Text); words != "" {
			s.requests = append(s.requests, []string{words})
		}
	}
	return s
}

// Score measures a checkpoint. The empty text keeps nothing.
func (s *Scorer) Score(text string) Score {
	plain := letters(text)
	return Score{
		Identifiers: count(s.identifiers, text),
		Requests:    count(s.requests, plain),
		Probes:      count(s.probes, plain),
		Tokens:      tokens.Counter(tokens.Floor).Whole(text),
		SpanTokens:  s.spanTokens,
	}
}

func count(wanted [][]string, text string) Count {
	c := Count{Of: len(wanted)}
	for _, spellings := range wanted {
		for _, spelling := range spellings {
			if spelling != "" && strings.Contains(text, spelling) {
				c.Kept++
				break
			}
		}
	}
	return c
}

// Body returns a message's text followed by the arguments of its calls. Those
// that are bare numbers are left out: a timeout or a limit recurs from habit, not
// because the agent remembers it.
func Body(m transcript.Message) string {
	parts := []string{m.Text}
	for _, call := range m.Calls {
		for _, arg := range call.Args {
			if strings.Trim(arg.Value, "-.0123456789") != "" {
				parts = append(parts, arg.Value)
			}
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// spanTokens returns what a message adds to the span that a checkpoint replaces.
func spanTokens(m transcript.Message) int {
	if m.Kind == transcript.System {
		return 0
	}
	return tokens.Counter(tokens.Floor).Whole(Body(m))
}

// letters drops what a renderer may change: spacing, punctuation, and the
// escapes \n and \t.
func letters(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	var previous rune
	for _, r := range text {
		switch {
		case previous == '\\' && (r == 'n' || r == 't'):
		case isAlphanumeric(r):
			out.WriteByte(byte(r))
		case r > unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsNumber(r)):
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}
