package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// turnFacts are the [Facts] of a request that its turn starts from.
type turnFacts struct {
	RepliedIn, Edits int
	Unlisted         bool
}

// trackTurns divides the conversation at each request, and notes how the work at hand
// stands. The carried turns before message live were over when they were stored.
func (r *record) trackTurns(edits [][]string, live int) {
	most := 0
	for i := range r.Passages {
		if speaker := r.Passages[i].Speaker; speaker == User || speaker == Command {
			most++
		}
	}
	r.Turns = slices.Grow(r.Turns, most)
	repliedIn, edited := make([]int, 0, most), make([]turnFacts, 0, most) // by turn
	for i := range r.Passages {
		p := &r.Passages[i]
		last := len(r.Turns) - 1
		switch {
		case (p.Speaker == User || p.Speaker == Command) && (last < 0 || r.Passages[r.Turns[last].Request].Seq != p.Seq):
			r.Turns = append(r.Turns, Turn{Request: i, Reply: None, Said: None, Calls: p.Facts.Calls})
			repliedIn, edited = append(repliedIn, p.Facts.RepliedIn), append(edited, turnFacts{p.Facts.RepliedIn, p.Facts.Edits, p.Facts.Unlisted})
			p.Facts = Facts{Image: p.Facts.Image, MidTurn: p.Facts.MidTurn}
		case last < 0:
		case p.Speaker == Assistant:
			r.Turns[last].Said, r.Turns[last].Reply = i, None
			if r.givesTurnBack(i, live, repliedIn[last]) {
				r.Turns[last].Reply, repliedIn[last] = i, max(repliedIn[last], p.Seq)
			}
		case p.Speaker == Call || p.Speaker == Plan:
			if !p.Carried {
				r.Turns[last].Calls++
				edited[last].Edits += len(edits[p.Step])
				edited[last].Unlisted = edited[last].Unlisted || r.calls[p.Step].editsUnseen
			}
			if !p.Carried || p.Seq >= live {
				r.Turns[last].Reply = None
			}
		}
	}
	for _, turn := range r.Turns {
		if turn.Reply != None {
			r.Passages[turn.Reply].Facts.ReplyTo = r.Passages[turn.Request].Seq
		}
	}
	r.findLive(live, repliedIn)
	for k, turn := range r.Turns[:r.Live] {
		// Which of a carried turn's texts closed it is known only if the checkpoint said so.
		if request := &r.Passages[turn.Request]; turn.Reply != None && !request.Carried {
			request.Facts.RepliedIn = repliedIn[k]
		} else if request.Carried {
			request.Facts.RepliedIn = edited[k].RepliedIn
		}
	}
	if r.Live > 0 && r.Turns[r.Live-1].Said != None {
		r.Passages[r.Turns[r.Live-1].Said].Facts.Precedes = true
	}
	if latest := r.LatestRequest(); latest != None && !r.Passages[r.Turns[latest].Request].Facts.MidTurn {
		r.Passages[r.Turns[latest].Request].Facts.RepliedIn = repliedIn[latest]
	}
	if len(r.Turns) > 0 {
		r.noteProgress(repliedIn, edited)
	}
}

// noteProgress notes how far the last turn has got. Words typed in mid-turn only add to the
// request before them, so the note stands there.
func (r *record) noteProgress(repliedIn []int, edited []turnFacts) {
	last := len(r.Turns) - 1
	first, progress := last, Facts{UnderWay: true}
	for ; ; first-- {
		progress.Calls, progress.Edits = progress.Calls+r.Turns[first].Calls, progress.Edits+edited[first].Edits
		progress.Unlisted = progress.Unlisted || edited[first].Unlisted
		progress.RepliedIn = max(progress.RepliedIn, repliedIn[first])
		if first == r.Live || !r.Passages[r.Turns[first].Request].Facts.MidTurn {
			break
		}
	}
	facts := &r.Passages[r.Turns[first].Request].Facts
	progress.Unedited = progress.Calls > 0 && progress.Edits == 0 && !progress.Unlisted && len(r.Files) > 0 && !r.didMoreThanCheck(first)
	switch {
	case progress.RepliedIn == 0 && progress.Calls == 0 && r.Turns[last].Said == None && r.Turns[first].Said == None:
		progress = Facts{Waiting: true}
	case !r.worksOn(r.Turns[last], progress.RepliedIn):
		progress = Facts{RepliedIn: progress.RepliedIn}
	}
	progress.Image, progress.MidTurn = facts.Image, facts.MidTurn
	*facts = progress
}

// didMoreThanCheck reports whether a call since the start of a turn has edited any file, even a temporary one, or
// has run anything but checks and commands that only look.
func (r *record) didMoreThanCheck(turn int) bool {
	for _, step := range slices.Backward(r.Steps) {
		if step.Call < r.Turns[turn].Request {
			break
		}
		if step.Action == Edit || step.Action == Run && !step.IsCheck && !step.Script.OnlyLooks() {
			return true
		}
	}
	return false
}

// worksOn reports whether a turn has gone on since its last reply, or has had none.
func (r *record) worksOn(turn Turn, repliedIn int) bool {
	steps := len(r.Steps)
	calledSince := steps > 0 && r.Passages[r.Steps[steps-1].Call].Seq > repliedIn
	return repliedIn < r.Passages[turn.Request].Seq || calledSince || turn.Said != None && r.Passages[turn.Said].Seq > repliedIn
}

// findLive finds the first turn of the work at hand.
func (r *record) findLive(carriedLive int, repliedIn []int) {
	const longestRun = 8 // turns
	r.Live = max(0, len(r.Turns)-1)
	for r.Live > 0 && len(r.Turns)-r.Live < longestRun {
		before, request := r.Turns[r.Live-1], &r.Passages[r.Turns[r.Live-1].Request]
		wasOver := request.Carried && request.Seq < carriedLive
		hasEnded := before.Reply != None || request.Carried && repliedIn[r.Live-1] > 0
		if wasOver || hasEnded && !r.Passages[r.Turns[r.Live].Request].Facts.MidTurn {
			return
		}
		r.Live--
	}
}

// givesTurnBack reports whether the assistant stopped after a passage of its own, and not
// only to announce what it does next.
func (r *record) givesTurnBack(passage, live, repliedIn int) bool {
	p := &r.Passages[passage]
	if p.Carried {
		return p.Seq < live || p.Seq == repliedIn
	}
	if next := passage + 1; next < len(r.Passages) && r.Passages[next].Seq >= p.Seq {
		if speaker := r.Passages[next].Speaker; speaker == Call || speaker == Plan || speaker == Assistant {
			return false
		}
	}
	return !r.interim[passage] && !announces(p.Text)
}

// Announcements open a sentence that says what is about to be done.
var Announcements = text.NewVocabulary(`let_me let's i'll i_will i'm now_i now_let now_let's now_i'll next_i next_i'll first_i
	checking running looking reading starting 让我 讓我 我来 我來 我先 先看 接着 接著 接下`)

// announces reports whether a message only says what is about to be done.
func announces(message string) bool {
	const longest = 240 // bytes
	message = strings.TrimSpace(message)
	if strings.HasSuffix(message, ":") || strings.HasSuffix(message, "：") {
		return true
	}
	if len(message) > longest {
		return false
	}
	lastSentence := message[strings.LastIndex(strings.TrimRight(message, "."), ". ")+1:]
	if !Announcements.Opens(lastSentence) || Acknowledgements.Opens(message) {
		return false
	}
	return !text.ContainsAny(strings.ToLower(message), "?", "？", "let me know")
}

// Acknowledgements open a reply that takes note of an instruction.
var Acknowledgements = text.NewVocabulary(`understood noted got_it will_do acknowledged agreed roger i_understand i_won't duly
	明白 收到 了解 知道 记住 記住 承知 알겠 entendido compris verstanden понял`)
