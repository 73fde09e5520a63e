package atoms

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// Earlier is a checkpoint whose own messages are no longer at hand. Its entries
// compete again, under their first citations.
type Earlier struct {
	// Last is the number of the last message that it covers.
	Last    int
	Entries []Entry
}

// carriedState is what an earlier checkpoint passes on to the extractors.
type carriedState struct {
	// entries[i] is the entry behind passage i.
	entries []Entry
	todos   []todo
	files   []fileRecord
	root    string
	// omittedFiles counts the changed files that it left out, which may be changed again.
	omittedFiles int
	// shortened reports that it had cut some requests short.
	shortened bool
}

// readEarlier turns the entries of an earlier checkpoint into passages, and seeds
// the state that later messages update.
func (x *extraction) readEarlier(earlier *Earlier) {
	if earlier == nil {
		return
	}
	x.Last, x.totals.checked = earlier.Last, true
	type placed struct {
		Entry
		order int // an output keeps its place after its call
	}
	var entries []placed
	for i, e := range earlier.Entries {
		switch order := e.Seq; e.Speaker {
		case Remark:
			x.readRemark(e.Text)
		case Directory, Branch, Root:
			x.readPlace(e)
		default:
			if i > 0 && answers(e, earlier.Entries[i-1]) {
				order = earlier.Entries[i-1].Seq
			}
			entries = append(entries, placed{e, order})
		}
	}
	slices.SortStableFunc(entries, func(a, b placed) int { return a.order - b.order })
	for i, e := range entries {
		x.earlier.entries = append(x.earlier.entries, e.Entry)
		x.Passages = append(x.Passages, e.Passage)
		x.readEntry(i)
	}
	x.firstPassage = len(x.Passages)
}

// answers reports whether an entry is the output of the call in the entry before.
func answers(e, before Entry) bool {
	const mostParallel = 20
	return e.Speaker == Output && before.Speaker == Call && e.Section == before.Section && e.Seq-before.Seq <= mostParallel
}

func (x *extraction) readRemark(text string) {
	x.totals.requests += countIn(text, omittedRequest)
	x.totals.todos += countIn(text, omittedTodo)
	x.totals.done += countIn(text, omittedDone)
	x.earlier.omittedFiles += countIn(text, omittedFile)
	x.earlier.shortened = x.earlier.shortened || countIn(text, shortenedRequest) > 0
	x.totals.checked = x.totals.checked && text != remarkUnchecked
}

func (x *extraction) readPlace(e Entry) {
	switch e.Speaker {
	case Directory:
		x.notePlace(e.Seq, e.Text, "")
	case Branch:
		x.notePlace(e.Seq, "", e.Text)
	default:
	}
	if e.Speaker == Root || e.Note == noteRoot {
		x.place.root = Passage{Seq: e.Seq, Text: view(e.Text)}
		x.earlier.root = x.place.root.Text
	}
}

// readEntry seeds the state for carried passage i.
func (x *extraction) readEntry(i int) {
	e, todos := x.earlier.entries[i], x.earlier.todos
	switch {
	case e.Speaker == Todo && e.Note != "":
		x.earlier.todos = append(x.earlier.todos, todo{id: e.Tag, state: e.Note, title: i, details: none, touched: i})
	case e.Speaker == Todo:
		if at := slices.IndexFunc(todos, func(item todo) bool { return item.id == e.Tag }); at >= 0 {
			todos[at].details = i
		}
	case e.Speaker == File && e.Note != "":
		r := fileRecord{seq: e.Seq, step: none, applied: countIn(e.Note, "edit")}
		r.path, _, _ = strings.Cut(view(e.Text), NamesMark)
		for fact := range strings.SplitSeq(e.Note, ", ") {
			if strings.HasPrefix(fact, "last ") {
				r.last = fact
			} else if !strings.HasSuffix(fact, count(r.applied, "edit")) {
				r.origin = fact
			}
		}
		x.earlier.files = append(x.earlier.files, r)
	case e.Speaker == Call:
		x.steps = append(x.steps, carriedStep(e, i))
	case i > 0 && answers(e, x.earlier.entries[i-1]):
		x.steps[len(x.steps)-1].result = i
	}
}

// carriedStep rebuilds a step from its entry. A check needs its outcome back, so that a
// later run can replace it, and a running command its handle, so that a poll can end it.
func carriedStep(e Entry, passage int) step {
	st := step{action: Other, args: []transcript.Arg{{Key: "command"}}, first: passage, result: none, exit: noExit, state: finished, polled: e.Seq}
	for fact := range strings.SplitSeq(e.Note, ", ") {
		if code, ok := strings.CutPrefix(fact, "exit "); ok {
			st.exit, _ = strconv.Atoi(code)
		}
		if session, ok := strings.CutPrefix(fact, noteRunning); ok {
			st.state, st.session = running, session
		}
		for _, state := range []outcome{noResult, failed} {
			if fact == (&step{state: state, exit: noExit}).status() {
				st.state = state
			}
		}
	}
	if st.exit != 0 && st.exit != noExit {
		st.state = failed
	}
	if st.state == running || strings.HasPrefix(e.Note, noteLatestRun) {
		st.action, st.shell, st.editsSince = Run, parseScript(e.Text), countIn(e.Note, "edit")
	}
	return st
}

// rebaseCarried gives the carried paths their old root back, if the root has moved.
func (x *extraction) rebaseCarried() {
	old := x.earlier.root
	if old == "" || old == x.Root {
		return
	}
	for i := range x.firstPassage {
		switch p := &x.Passages[i]; p.Speaker {
		case User, Names:
		case File:
			if !isAbsolute(p.Text) {
				p.Text = old + "/" + p.Text
			}
		default:
			p.Text = strings.ReplaceAll(p.Text, Cut+"/", old+"/")
		}
	}
	for i, r := range x.earlier.files {
		x.earlier.files[i].path = x.relative(within(old, r.path))
	}
}

// releaseAnchors gives no atom to the anchors that have been carried once. They remain
// passages, so that a model can cite them anew.
func (x *extraction) releaseAnchors() {
	for i, e := range x.earlier.entries {
		x.taken[i] = e.Section == CarriedAnchors
	}
}

// extractCarried adds the calls, outputs and anchors of an earlier checkpoint.
// Its other entries go through the extractors of their kind.
func (x *extraction) extractCarried() {
	checks := map[int]bool{}
	for _, st := range x.steps[:x.firstStep] {
		if st.action == Run { // shown by now, or replaced by a later run
			checks[st.first], checks[st.result] = true, true
		}
	}
	entries := x.earlier.entries
	for i, e := range entries {
		quoted := e.Speaker == Call || e.Speaker == Output
		if x.taken[i] || checks[i] || !quoted && e.Section != Anchors && (!e.Pinned || e.Section != PendingJobs || e.Speaker != Assistant) {
			continue
		}
		spans := []Span{x.opening(i, 4*blockTokens)}
		if i+1 < len(entries) && answers(entries[i+1], e) {
			spans = append(spans, x.opening(i+1, 4*blockTokens))
		}
		switch recency := x.recency(e.Seq); e.Section {
		case Anchors:
			x.addQuote(CarriedAnchors, TierWorkspace, PinAnchor, x.w.State, spans...)
		case Intent:
			x.addQuote(Intent, TierUser, Unpinned, x.w.Request*x.turnRecency(e.Seq), spans...)
		case PendingJobs:
			x.addQuote(PendingJobs, TierOpenWork, Unpinned, x.w.State*recency, spans...)
		case CriticalContext, FilesAndCode:
			x.addQuote(e.Section, TierOpen, Unpinned, x.w.State*recency, spans...)
		default:
			x.addQuote(CurrentWork, TierOpen, Unpinned, x.w.Step*recency/x.w.Cue, spans...)
		}
	}
}
