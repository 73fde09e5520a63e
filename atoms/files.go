package atoms

import (
	"slices"
	"strings"
)

// The marks in a file's entry: its names follow NamesMark, and AddedMark precedes
// each that an edit declared.
const (
	NamesMark = " — "
	AddedMark = "+"
)

// A fileRecord sums up the changes to one file.
type fileRecord struct {
	path string
	// seq and step are those of the last attempt; step is none if it is carried.
	seq, step int
	applied   int // edits since the file was created, deleted or reverted
	// origin is the last of those three that happened to it, or "".
	origin string
	// last says what became of the last attempt, unless it was simply applied.
	last string
}

// extractFiles adds a fact for each file that the agent changed or tried to, and lets
// its last change compete as prose does.
func (x *extraction) extractFiles() {
	const mostShown = 2000
	records := x.earlier.files
	indexOf := map[string]int{}
	for i, r := range records {
		indexOf[r.path] = i
	}
	for _, c := range x.changes {
		path := strings.Join(strings.Fields(strings.ReplaceAll(x.relative(c.path), NamesMark, " ")), " ")
		i, ok := indexOf[path]
		if !ok {
			i, indexOf[path] = len(records), len(records)
			records = append(records, fileRecord{path: path})
		}
		records[i].update(&x.steps[c.step], c, x.Passages[x.steps[c.step].first].Seq)
	}
	records = slices.DeleteFunc(records, func(r fileRecord) bool { return r.path == "" })
	slices.SortStableFunc(records, func(a, b fileRecord) int { return a.seq - b.seq })
	x.totals.files = len(records) + x.earlier.omittedFiles
	records = records[max(0, len(records)-mostShown):]
	for i, r := range records {
		fact := Passage{Seq: r.seq, Speaker: File, Text: r.path}
		fact.addNote(r.origin)
		if r.applied > 0 && r.origin != "" {
			fact.addNote("then " + count(r.applied, "edit"))
		} else if r.applied > 0 {
			fact.addNote(count(r.applied, "edit"))
		}
		fact.addNote(r.last)
		importance := x.w.State * x.recency(r.seq)
		if r.origin == noteDeleted || isAbsolute(r.path) { // gone, or scratch outside the project
			importance /= x.w.Cue
		}
		x.addFact(fact, FilesAndCode, TierFiles, Unpinned, importance)
		if r.step != none && !x.taken[x.steps[r.step].mainArg()] && len(records)-i <= recentSteps {
			x.addStep(r.step, stepStyle{section: FilesAndCode, tier: TierOpen, importance: x.w.Step * x.recency(r.seq), brief: true})
		}
		if term, ok := x.Lookup(r.path); ok {
			term.Changed = true
		}
	}
}

func (r *fileRecord) update(st *step, c change, seq int) {
	r.seq, r.step, r.last = seq, c.step, ""
	switch {
	case st.state == finished && c.fate != "":
		r.origin, r.applied = c.fate, 0
	case st.state == finished && r.origin == noteDeleted:
		r.origin = noteCreated
	case st.state == finished:
		r.applied++
	case st.state == failed && st.action == Run: // any part of the command may have failed
		r.last = "last touched by a command that failed"
	default:
		r.last = "last edit: " + st.status()
	}
}

// markAdded marks the names that applied edits declared.
func (x *extraction) markAdded() {
	for _, c := range x.changes {
		if c.text.End == 0 || x.steps[c.step].state != finished {
			continue
		}
		home, known := x.termOf[x.relative(c.path)]
		if !known {
			continue
		}
		text := prefix(x.Text(c.text), proseBytes)
		isPatch := x.steps[c.step].path == ""
		for m := range mentions(text) {
			name := text[m.start:m.end]
			if m.kind != SymbolTerm || !isDeclared(text[:m.start]) || strings.Contains(x.Text(c.removed), name) {
				continue
			}
			if isPatch && text[strings.LastIndexByte(text[:m.start], '\n')+1] != '+' {
				continue
			}
			if term, ok := x.Lookup(name); ok {
				term.Added, term.Declared, term.Home = true, true, home
			}
		}
	}
}
