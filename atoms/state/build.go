package state

import "github.com/structural-compression/continuum/transcript"

// Options adjust [Build]. The zero value is valid.
type Options struct {
	// Earlier is the checkpoint that the messages follow, or nil.
	Earlier *Earlier
	Tools   Tools
}

// Build returns the state after messages. It depends only on its arguments.
func Build(messages []transcript.Message, opts Options) *State {
	r := newRecord(messages, opts.Tools)
	seed := r.carry(opts.Earlier)
	r.read(messages)
	r.parseScripts()
	r.dropBanners()
	r.gatherOutputs()

	place := r.trackPlace(seed.place)
	edits := r.trackFiles(seed)
	r.trackChecks(edits)
	r.trackTodos(seed.todos)
	r.trackTurns(edits, seed.live)
	r.findUnrun()
	r.countRuns()
	r.markStale()
	r.stopWaiting()
	for i := range r.Steps {
		r.Passages[r.Steps[i].Call].Facts.Lasting = r.Steps[i].Lasting
	}
	r.addPlace(place)
	return r.State
}

// A record is a state whose passages and steps have been read, with what the messages say
// beyond them. Each track method replays it for one subject.
type record struct {
	*State
	tools Tools
	// calls has an element for each step.
	calls  []callRecord
	stepOf map[string]int // by the call's id
	jobs   map[string]int // the step that is running under each handle
	// cells has the driver that is running under each handle.
	cells map[string]transcript.Driver
	// early has the results whose calls have not been seen, by the call's id.
	early map[string]earlyResult
	// unexplained counts the passages before each result without a call that reports a commit or a push.
	unexplained []int
	// sightings are the changes of place that the host reported.
	sightings []sighting
	// sample is a path as the host spells it, or "".
	sample string
	// interim marks the passages that the host called commentary.
	interim map[int]bool
}

// A callRecord is what only the making of a state needs of a step.
type callRecord struct {
	transcript.Call
	// changes are the edits that a call tried, by the host's record or by its arguments.
	changes []transcript.FileChange
	// writesWhole reports that an edit gives the whole text of its file.
	writesWhole bool

	// driver is the script through which the call was made, which may hide its status.
	driver transcript.Driver
	// printed is all that a command printed, and earlier its parts before the last poll.
	printed string
	earlier []string
	// isEncoded reports that its result has the output in JSON.
	isEncoded bool
	// exitedZero reports that the host gave the status 0, even if that goes unsaid.
	exitedZero bool
	// isSilent reports that the command prints nothing when all goes well.
	isSilent bool
	// folder is where the host says that the shell is afterwards, or "".
	folder string
	// lostIn is as in [place], when the call was made.
	lostIn int
	// switches reports that the command went over to another branch.
	switches bool
	// editsUnseen reports that it probably changed files that it does not spell out.
	editsUnseen bool
	carried     bool
}

func newRecord(messages []transcript.Message, tools Tools) *record {
	calls := 0
	for i := range messages {
		calls += len(messages[i].Calls)
	}
	return &record{
		State: &State{Passages: make([]Passage, 0, len(messages)*5/4+calls), Steps: make([]Step, 0, calls)},
		tools: tools.table(), calls: make([]callRecord, 0, calls), stepOf: make(map[string]int, calls),
		jobs: map[string]int{}, cells: map[string]transcript.Driver{}, early: map[string]earlyResult{}, interim: map[int]bool{},
	}
}
