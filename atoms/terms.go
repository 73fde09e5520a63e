package atoms

import (
	"math"
	"slices"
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

// relative returns path without the root or a leading "./".
func (x *extraction) relative(path string) string {
	if rest, ok := strings.CutPrefix(path, x.Root); ok && x.Root != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return strings.TrimPrefix(path, "./")
}

// indexTerms counts the mentions of every name, newest first.
func (x *extraction) indexTerms() {
	const termsPerPassage = 6 // a guess that saves most of the regrowing
	expected := min(termsPerPassage*len(x.Passages), mostNames/4)
	x.termOf, x.Terms = make(map[string]int, expected), make([]Term, 0, expected)
	fileOf := map[int]string{}
	for i := range x.steps {
		if st := &x.steps[i]; st.path != "" && st.action != Edit && st.state == finished {
			fileOf[st.result] = st.path
		}
	}
	for _, c := range x.changes {
		if x.steps[c.step].path != "" && c.text.End > 0 {
			fileOf[c.text.Passage] = c.path
		}
	}
	for i := range slices.Backward(x.Passages) {
		p := &x.Passages[i]
		if p.Speaker == Call && strings.Trim(p.Text, "0123456789") == "" { // a limit or a timeout
			continue
		}
		home := none
		if path, ok := fileOf[i]; ok && isPath(path) {
			home = x.intern(x.relative(path), PathTerm, p)
		}
		for _, window := range x.windows(i, x.scanSize(p)) {
			x.indexSpan(window, home)
		}
	}
	x.markAdded()
	x.joinPaths()
}

// scanSize is the number of bytes of p in which names are looked for. The middle
// of a long, old output holds nothing that would outrank other names.
func (x *extraction) scanSize(p *Passage) int {
	const recent = 40 // messages
	if p.Speaker == Output && x.Last-p.Seq > recent {
		return 12 << 10
	}
	return 96 << 10
}

// windows returns a passage whole, or its start and its end if it has more than
// size bytes.
func (x *extraction) windows(passage, size int) []Span {
	text := x.Passages[passage].Text
	if len(text) <= size {
		return []Span{{passage, 0, len(text)}}
	}
	headEnd := tailStart(text[:size*3/4], min(size/8, 256))
	return []Span{{passage, 0, headEnd}, {passage, tailStart(text, size/4), len(text)}}
}

// indexSpan counts the names in span, which is text of the file home, if any.
func (x *extraction) indexSpan(span Span, home int) {
	p, text := &x.Passages[span.Passage], x.Text(span)
	weight := 0.0
	lineHome, lineEnd := none, 0
	for m := range mentions(text) {
		t := x.intern(x.termText(text, m), m.kind, p)
		if t == none {
			continue
		}
		if weight == 0 { // a mention in a long text is less likely to have been the point of it
			const usual = 1 << 10 // bytes
			weight = x.mentionWeight(p) * math.Pow(1+float64(len(p.Text))/usual, -x.w.Dilution)
		}
		term := &x.Terms[t]
		term.mention(span.Passage, weight)
		term.spoken = term.spoken || p.Speaker != Output && p.Speaker != Host && (m.kind != IDTerm || home == none)
		if m.kind == PathTerm && (m.start == 0 || text[m.start-1] == '\n') && (p.Speaker == File || strings.HasPrefix(text[m.end:], ":")) {
			lineHome, lineEnd = t, m.start+len(lineAt(text, m.start)) // a line of search results
		}
		file := home
		if m.start < lineEnd {
			file = lineHome
		}
		if m.kind != SymbolTerm || file == none || term.Declared {
			continue
		}
		term.Added = p.Speaker == File && strings.HasSuffix(text[:m.start], AddedMark)
		if term.Declared = p.Speaker == File || isDeclared(text[:m.start]); term.Declared || term.Home == none {
			term.Home = file
		}
	}
}

// joinPaths lets each path stand for its shorter forms, such as its base name.
// A shorter form is not shown on its own, unless it is the one in common use.
func (x *extraction) joinPaths() {
	heir := map[int]int{}
	for t := range x.Terms {
		term := &x.Terms[t]
		for rest := term.Text; term.Kind == PathTerm && strings.Contains(rest, "/"); {
			_, rest, _ = strings.Cut(rest, "/")
			short, ok := x.termOf[rest]
			if !ok {
				continue
			}
			term.suffixes = append(term.suffixes, short)
			nested := term.Text[0] != '/' && term.Text[0] != '.' && term.Text[0] != '~'
			if best, ok := heir[short]; nested && (!ok || term.mentions > x.Terms[best].mentions) {
				heir[short] = t
			}
		}
	}
	for short, long := range heir {
		x.Terms[short].listed = x.Terms[long].mentions > x.Terms[short].mentions/10
	}
}
