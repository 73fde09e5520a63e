package atoms

import (
	"sort"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/tokens"
)

// A turn is a request and the work that followed it.
type turn struct {
	request int // passage
	// reply is the passage of the assistant's message that ended the turn, or none.
	reply int
	// answeredIn is the message of that reply, which an earlier checkpoint may
	// know without quoting it; 0 if there was none.
	answeredIn int
	// pausedIn is the last reply after which the host, not the user, set off more work.
	pausedIn     int
	calls, edits int
	// atom is the first atom of the request, or none.
	atom int
}

// The notes on a request.
const (
	noteAnswered   = "answered in "
	noteUnanswered = "not answered yet"
)

// findTurns divides the conversation at each request, and notes which requests
// still lack a reply.
func (x *extraction) findTurns() {
	requests := 0
	for i := range x.Passages {
		if x.Passages[i].Speaker == User {
			requests++
		}
	}
	x.turns = make([]turn, 0, requests)
	for i := range x.Passages {
		p := &x.Passages[i]
		if p.Speaker == User {
			t := turn{request: i, reply: none, atom: none, calls: countIn(p.Note, "call"), edits: countIn(p.Note, "edit")}
			if seq, ok := strings.CutPrefix(p.Note, noteAnswered); ok {
				t.answeredIn, _ = strconv.Atoi(leadingWord(seq))
			} else if i < x.firstPassage && p.Note == "" {
				t.answeredIn = p.Seq
			}
			x.turns, p.Note = append(x.turns, t), ""
			continue
		}
		if len(x.turns) == 0 {
			continue
		}
		switch t := &x.turns[len(x.turns)-1]; {
		case i < x.firstPassage:
			if p.Speaker == Assistant && (p.Seq == t.answeredIn || x.earlier.entries[i].Section == Intent) {
				t.reply = i
			}
		case p.Speaker == Host:
			t.pausedIn = max(t.pausedIn, t.answeredIn)
		case p.Speaker == Assistant && !announcesWork(p.Text):
			t.reply, t.answeredIn = i, p.Seq
		case p.Speaker == Assistant, p.Speaker == Call:
			t.reply, t.answeredIn = none, 0
		}
	}
	for i := x.firstStep; i < len(x.steps); i++ {
		if st, at := &x.steps[i], x.turnAt(x.Passages[x.steps[i].first].Seq); at != none {
			x.turns[at].calls++
			if st.state == finished {
				x.turns[at].edits += len(x.changesOf(i))
			}
		}
	}
	x.noteOpenRequests()
}

// announcesWork reports whether a message only says what is about to be done.
func announcesWork(text string) bool {
	const longest = 200
	return announces(text) || len(text) < longest && readCues(text, nil)&cueNarration != 0 &&
		!strings.ContainsAny(text, "?？") && !strings.Contains(strings.ToLower(text), "let me know")
}

// noteOpenRequests notes the state of the live request, and of the task that it
// continues. An older request without a reply of its own was often dealt with in
// passing, so nothing is said of it.
func (x *extraction) noteOpenRequests() {
	for i := max(0, x.task()); i < len(x.turns); i++ {
		t := x.turns[i]
		note := &x.Passages[t.request].Note
		switch {
		case t.answeredIn > 0:
			*note = noteAnswered + strconv.Itoa(t.answeredIn)
		case t.pausedIn > 0:
			*note = noteAnswered + strconv.Itoa(t.pausedIn) + ", then the host prompted more work"
		case t.calls > 0:
			*note = noteUnanswered + ", " + count(t.calls, "call") + " and " + count(t.edits, "edit") + " since"
		default:
			*note = noteUnanswered
		}
	}
}

// task returns the turn of the live request, or of the unanswered one that a run of
// go-aheads keeps alive.
func (x *extraction) task() int {
	task := len(x.turns) - 1
	for task > 0 && x.isGoAhead(x.turns[task]) && x.approves(x.turns[task]) && x.turns[task-1].answeredIn == 0 {
		task--
	}
	return task
}

// turnAt returns the turn that message seq belongs to, or none before the first.
func (x *extraction) turnAt(seq int) int {
	return sort.Search(len(x.turns), func(i int) bool { return x.Passages[x.turns[i].request].Seq > seq }) - 1
}

// isGoAhead reports whether a request only points at something said before, as
// "ok", "continue" or "the second one" do.
func (x *extraction) isGoAhead(t turn) bool {
	const tiny, short = 4, 10 // tokens
	size := tokens.Estimate(prefix(x.Passages[t.request].Text, 2*short))
	return size <= tiny || size <= short && x.approves(t)
}

func (x *extraction) approves(t turn) bool {
	return readCues(prefix(x.Passages[t.request].Text, blockTokens), nil)&cueApproval != 0
}

// isRefusal reports whether a request opens by turning down what was proposed.
func (x *extraction) isRefusal(t turn) bool {
	return firstWordCues(x.Passages[t.request].Text)&cueRefusal != 0
}

// LiveRequest returns the latest request, if there is one.
func (s *Set) LiveRequest() (Passage, bool) {
	if turns := s.x.turns; len(turns) > 0 {
		return s.Passages[turns[len(turns)-1].request], true
	}
	return Passage{}, false
}
