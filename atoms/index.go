package atoms

import (
	"math"
	"strings"
)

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
	// Finding mentions is most of the work, and needs no order. Counting them does.
	const batch = 256
	found := make([][]mention, batch)
	for end := len(x.Passages); end > 0; end -= batch {
		inParallel(min(batch, end), func(k int) { found[k] = x.appendMentions(found[k][:0], end-1-k) })
		for k := range min(batch, end) {
			i, home := end-1-k, none
			if path, ok := fileOf[i]; ok && isPath(path) {
				home = x.intern(x.relative(path), PathTerm, &x.Passages[i])
			}
			x.countMentions(i, found[k], home)
		}
	}
	x.markAdded()
	x.joinPaths()
}

// appendMentions appends the mentions in a passage. The middle of a long, old output is
// passed over: it holds nothing that would outrank other names.
func (x *extraction) appendMentions(found []mention, passage int) []mention {
	p, size := &x.Passages[passage], 96<<10
	if p.Speaker == Output && x.Last-p.Seq > currentWindow {
		size = 12 << 10
	}
	if p.Speaker == Call && strings.Trim(p.Text, "0123456789") == "" { // a limit or a timeout
		return found
	}
	for _, window := range x.windows(passage, size) {
		for m := range mentions(x.Text(window)) {
			found = append(found, mention{window.Start + m.start, window.Start + m.end, m.kind})
		}
	}
	return found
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

// countMentions counts the mentions in a passage, which is text of the file home, if any.
func (x *extraction) countMentions(passage int, found []mention, home int) {
	p, text := &x.Passages[passage], x.Passages[passage].Text
	weight := 0.0
	lineHome, lineEnd := none, 0
	for _, m := range found {
		t := x.intern(x.termText(text, m), m.kind, p)
		if t == none {
			continue
		}
		if weight == 0 { // a mention in a long text is less likely to have been the point of it
			const usual = 1 << 10 // bytes
			weight = x.mentionWeight(p) * math.Pow(1+float64(len(p.Text))/usual, -x.w.Dilution)
		}
		term := &x.Terms[t]
		term.mention(passage, weight)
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
