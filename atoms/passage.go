package atoms

import "strings"

// Cut marks text that a quote leaves out.
const Cut = "…"

// A Speaker says whose words a passage holds, or which computed fact.
type Speaker uint8

// The speakers. Those from File on label computed facts, not quotes.
const (
	User      Speaker = iota // a person
	Assistant                // the model's prose
	Call                     // an argument of a tool call
	Output                   // the result of a tool call
	Host                     // text that the host injected
	Summary                  // a host's summary of earlier messages
	Todo                     // an item that the model put in a to-do tool
	Plan                     // a plan that the model put forward
	File                     // a file, and what happened to it
	Names                    // a list of names that the messages mention
	Directory                // the latest working directory
	Branch                   // the latest version-control branch
	Root                     // the folder that shortened paths start from
	Remark                   // a count of what is left out, or of what never happened
)

var speakerLabels = [...]string{
	"user", "assistant", "call", "output", "host", "summary", "to-do", "plan",
	"file", "names", "directory", "branch", "root", "note",
}

// String returns the label under which a checkpoint shows s.
func (s Speaker) String() string { return speakerLabels[s] }

// SpeakerOf returns the speaker that has the given label.
func SpeakerOf(label string) (Speaker, bool) {
	for s, known := range speakerLabels {
		if known == label {
			return Speaker(s), true
		}
	}
	return 0, false
}

// IsFact reports whether s labels a computed fact.
func (s Speaker) IsFact() bool { return s >= File }

// A Passage is one quotable text, or one computed fact.
type Passage struct {
	// Seq is the number of the cited message.
	Seq     int
	Speaker Speaker
	// Tag qualifies the speaker: the tool of a call, or the id of a to-do. It
	// has no spaces.
	Tag string
	// Note holds the facts computed about the passage, such as "exit 1". It is
	// one line without parentheses.
	Note string
	Text string
}

// addNote appends a fact to the note of p.
func (p *Passage) addNote(fact string) {
	fact = strings.Map(func(r rune) rune {
		if r == '(' || r == ')' || r == '\n' {
			return ' '
		}
		return r
	}, fact)
	if p.Note != "" && fact != "" {
		p.Note += ", "
	}
	p.Note += fact
}

// A Span is the bytes from Start up to End of one passage of a [Set].
type Span struct{ Passage, Start, End int }

// Contains reports whether other lies within s.
func (s Span) Contains(other Span) bool {
	return s.Passage == other.Passage && s.Start <= other.Start && other.End <= s.End
}
