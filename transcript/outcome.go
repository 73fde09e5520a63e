package transcript

// An Outcome is what a host says became of a call.
type Outcome struct {
	// End is how the call ended.
	End Ending
	// Exit is the exit status, if End is [Exited].
	Exit int
	// Job is the host's handle for a command that goes on after its call, or empty.
	Job string
	// Changes are the files that the call changed, or tried to if it ended in an error.
	Changes []FileChange
}

// An Ending is the way in which a call ended.
type Ending uint8

// The endings.
const (
	Unreported  Ending = iota // the host does not say
	Succeeded                 // without an exit status
	Errored                   // without an exit status
	Exited                    // with an exit status
	TimedOut                  // stopped at its time limit
	Interrupted               // stopped by a signal, or by the user
	Running                   // going on in the background
	Declined                  // never run: the user or a policy refused it
	Cancelled                 // never run: the host called it off
)

// A FileChange is one file's part in a call.
type FileChange struct {
	Op   FileOp
	Path string
	// To is the new path of a file that was moved.
	To string
	// Diff is the change as a unified diff, or a new file's text; it may be empty.
	Diff string
}

// A FileOp is what a call does to a file.
type FileOp uint8

// The operations.
const (
	Modify FileOp = iota
	Create
	Delete
	Move
)
