package state

// An Item is a text of the conversation, or a computed fact, with its citation.
type Item struct {
	// Seq is the number of the cited message.
	Seq     int
	Speaker Speaker
	// Tag is the tool of a call, or the id of a to-do. It has no spaces.
	Tag   string
	Text  string
	Facts Facts
}

// A Speaker says whose words an item holds, or which computed fact.
type Speaker uint8

// The speakers. Those from File on are computed facts, not quotes.
const (
	User      Speaker = iota // a person
	Command                  // a slash command that a person invoked
	Assistant                // the model's prose
	Call                     // the arguments of a tool call
	Output                   // the result of a tool call
	Host                     // text that the host injected
	Summary                  // a host's summary of earlier messages
	Todo                     // an item that the model put in a to-do tool
	Plan                     // a plan that the model put forward
	File                     // the path of a changed file
	Commit                   // a commit, as git reported it
	Directory                // the latest working directory
	Branch                   // the latest version-control branch
	Root                     // the folder that relative paths start from
)

// IsFact reports whether s is a computed fact.
func (s Speaker) IsFact() bool { return s >= File }

// Facts are what is known about an item. A zero field says nothing.
type Facts struct {
	// Of a request: it came with a picture, or while the agent was working.
	Image, MidTurn bool
	// RepliedIn is the last message in which the assistant gave the turn back.
	RepliedIn int
	// Waiting reports that nothing has followed the latest request. UnderWay reports that
	// something has, and the turn has not ended; Calls counts its calls.
	Waiting, UnderWay bool
	Calls             int
	// Unedited reports that those calls show no edit, in a conversation that has changed files.
	Unedited bool

	// ReplyTo is the request that a reply closes.
	ReplyTo int
	// Precedes reports that a reply is the last before the work at hand.
	Precedes bool
	// Typed reports that an output holds what the user answered through a tool.
	Typed bool

	// Outcome is how a call ended, with its Exit status or the handle of its Job.
	Outcome Outcome
	Exit    int
	Job     string
	// Dir is where a command ran, a commit was made or a branch was seen, if not in the root.
	Dir string
	// Lasting reports that a call changes something outside the files, or tried to.
	Lasting bool
	// Latest reports that no later call runs the same check, or one that is related.
	Latest bool
	// Switched reports that the branch was changed after a check.
	Switched bool
	// RelatedIn is the latest call that runs a failed check's tool in another way, or that probably ran a check again.
	RelatedIn int
	// Times counts the runs of a command that ran more than once with the same text.
	Times int
	// Edits counts the confirmed changes to a file, in a turn, or in a check's folder since.
	Edits int
	// Unlisted reports that there may be more than the log spells out: edits beyond those counted, or commits after this one.
	Unlisted bool

	// Progress is that of a to-do. Dated reports that its list was last touched in an earlier turn.
	Progress Progress
	Dated    bool

	// Fate is what became of a file or the root as a whole; From is a file's path before a move.
	Fate Fate
	From string
	// Reported says that a file is known only from git status.
	Reported bool
	// Attempt is the outcome of a file's last edit, if that was not applied.
	Attempt Outcome
	// Saved is how far a file or a commit has got in version control.
	Saved Saved

	// IsRoot reports that the directory is also the root.
	IsRoot bool
}

// An Outcome is how a call ended.
type Outcome uint8

// The outcomes.
const (
	Returned    Outcome = iota // with a result that shows neither success nor failure
	NoResult                   // the log ends first
	Applied                    // an edit whose result confirms it
	Unconfirmed                // there is no evidence that it took effect
	DryRun
	NeverRan
	Failed // without an exit status
	Exited
	TimedOut
	Interrupted
	Background // no end has been seen
	Declined
	Approved // a plan
)

// Progress is the state of a to-do.
type Progress uint8

// The states of a to-do.
const (
	Open Progress = iota + 1
	Started
	Done
)

// A Fate is what became of a file as a whole.
type Fate uint8

// The fates.
const (
	Created Fate = iota + 1
	Deleted
	Reverted
)

// Saved says how far a change has got in version control.
type Saved uint8

// The stages. Uncommitted and Unpushed mean that nothing in the log could have done so.
const (
	Uncommitted Saved = iota + 1
	Staged
	Stashed
	Committed
	Unpushed
	Pushed
)

// Counts are numbers of the things that a checkpoint must show, or own up to leaving out.
type Counts struct{ Requests, OpenTodos, Files, Actions int }
