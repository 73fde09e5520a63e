package atoms

import (
	"math"
	"strings"
)

// A TermKind is a class of terms.
type TermKind uint8

// The kinds of term. All but words are names, which can be shown on their own.
const (
	WordTerm   TermKind = iota // a content word, or a pair of CJK characters
	SymbolTerm                 // a name made of several words, such as maxRetries
	IDTerm                     // a hash, a ticket or a long number
	PathTerm                   // a file, relative to [Set.Root] where it lies below it
)

// A Term is something that atoms mention, and that need not be said twice.
type Term struct {
	Text string
	// Seq is the message of the latest mention. If only an earlier checkpoint
	// knows the term, Carried is set and the mention is in Seq or before it.
	Seq int
	// Home is the term of the file that declares or contains this one, or -1.
	Home int
	// Atoms is the number of atoms that mention the term.
	Atoms   int
	Kind    TermKind
	Carried bool
	// Declared reports that Home is where the name is declared, not just used.
	Declared bool
	// Added reports that an edit declared the name in its home.
	Added bool
	// Changed reports that the agent changed the file that this path names, or tried to.
	Changed bool

	spoken   bool // the user or the model used it, not just a tool or a file
	listed   bool // a longer path stands for it
	mentions float64
	// passage and repeats count the mentions in the passage being read.
	passage, repeats int32
	// suffixes are the terms of the shorter forms of a path.
	suffixes []int
}

// TermLoad returns the load of term t, from 0 to 1.
func (s *Set) TermLoad(t int) float64 {
	term, w := &s.Terms[t], &s.x.w
	full := w.TermLoad
	switch {
	case term.Kind == WordTerm:
		full = w.WordLoad
	case term.Kind == IDTerm && !term.spoken: // mostly sizes, times and cache keys
		return 0
	}
	return full * term.mentions / (term.mentions + w.Saturation)
}

// Lookup returns the term that has the given text.
func (s *Set) Lookup(text string) (*Term, bool) {
	t, ok := s.x.termOf[text]
	if !ok {
		return nil, false
	}
	return &s.Terms[t], true
}

// AppendNames appends the terms of the names in span.
func (s *Set) AppendNames(terms []int, span Span) []int {
	text := s.Text(span)
	for m := range mentions(text) {
		if t, ok := s.x.termOf[s.x.termText(text, m)]; ok {
			terms = append(append(terms, t), s.Terms[t].suffixes...)
		}
	}
	return terms
}

// mention counts one use of t. Repeats within a passage count less and less.
func (t *Term) mention(passage int, weight float64) {
	if t.passage != int32(passage) {
		t.passage, t.repeats = int32(passage), 0
	}
	t.repeats++
	t.mentions += weight / float64(t.repeats) / float64(t.repeats)
}

func (x *extraction) mentionWeight(p *Passage) float64 {
	weight := x.w.ProseMention
	switch p.Speaker {
	case Output, Host:
		weight = 1
	case User:
		weight = x.w.UserMention
	case Call:
		weight = x.w.CallMention
	default:
	}
	const offset = 3 // keeps the last message from outweighing the few before it
	return weight * math.Pow(float64(x.Last-p.Seq+offset)/offset, -x.w.MentionDecay)
}

// The index is built newest first, so these bounds drop the oldest terms of a huge span.
const mostNames, mostTerms = 40_000, 60_000

// intern returns the term of text, first seen in p, or none if there are too many.
func (x *extraction) intern(text string, kind TermKind, p *Passage) int {
	t, ok := x.termOf[text]
	if ok {
		return t
	}
	if len(x.Terms) >= mostTerms || kind != WordTerm && len(x.Terms) >= mostNames {
		return none
	}
	x.termOf[text] = len(x.Terms)
	x.Terms = append(x.Terms, Term{Text: text, Kind: kind, Seq: p.Seq, Carried: p.Speaker.IsFact(), Home: none, passage: none})
	return len(x.Terms) - 1
}

// termText returns the form under which a mention is indexed.
func (x *extraction) termText(text string, m mention) string {
	name := text[m.start:m.end]
	if m.kind != PathTerm {
		return name
	}
	if strings.HasSuffix(text[:m.start], Cut) { // shortened by an earlier checkpoint
		return strings.TrimPrefix(name, "/")
	}
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") { // the sides of a diff
		return name[2:]
	}
	for strings.HasPrefix(name, "../") { // relative to some other file
		name = name[len("../"):]
	}
	return x.relative(strings.TrimLeft(name, "-@"))
}

// inRoot is relative for a path that may be the root itself, which gives "".
func (x *extraction) inRoot(path string) string {
	if path == x.Root {
		return ""
	}
	return x.relative(path)
}

// relative returns path without the root or a leading "./".
func (x *extraction) relative(path string) string {
	if rest, ok := strings.CutPrefix(path, x.Root); ok && x.Root != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return strings.TrimPrefix(path, "./")
}
