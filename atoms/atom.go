package atoms

// An Atom is one candidate for a checkpoint: a quote, a fact or a bare name.
type Atom struct {
	// Spans are what the atom shows, such as a command and its error lines. A
	// bare name has none.
	Spans []Span
	// Context is shown along with the atom and shared with others, such as the
	// heading of a list.
	Context []Span
	// Terms are indices into [Set.Terms]. A bare name is its first term.
	Terms []int
	// Load is the atom's importance times its size, apart from its terms.
	Load float64
	// Overlap, from 0 to 1, measures the terms shared with the next step.
	Overlap float64
	// Size is the estimated number of tokens in Spans, or in the name.
	Size    float64
	Section Section
	Tier    Tier
	Pin     Pin
}

// IsName reports whether a is a bare name.
func (a *Atom) IsName() bool { return len(a.Spans) == 0 }

// A Section is a part of a checkpoint.
type Section uint8

// The sections, in the order in which a checkpoint shows them.
const (
	NextStep Section = iota
	Intent
	CriticalContext
	PendingJobs
	CurrentWork
	ErrorsAndFixes
	FilesAndCode
	Concepts
	Anchors
	CarriedAnchors
	Verbatim
	NumSections
)

var sectionTitles = [NumSections]string{
	"Next Step", "Primary Request and Intent", "Critical Context", "Pending Jobs", "Current Work",
	"Errors and Fixes", "Files and Code", "Key Technical Concepts", "Verbatim Anchors",
	"Carried Anchors (older)", "Recent Messages (verbatim)",
}

// String returns the heading of s.
func (s Section) String() string { return sectionTitles[s] }

// A Tier is a class of atoms with its own share of the budget.
type Tier uint8

// The tiers, in the order in which they are filled. The last is open: it takes
// whatever budget is left.
const (
	TierNow Tier = iota
	TierUser
	TierOpenWork
	TierChecks
	TierFiles
	TierWorkspace
	TierOpen
)

var tierNames = [...]string{"now", "user", "open work", "checks", "files", "workspace", "open"}

// String returns the name of t.
func (t Tier) String() string { return tierNames[t] }

// A Pin asks for an atom to be a support. When supports exceed their share of
// the budget, those with the lowest pin are demoted first.
type Pin uint8

// The pins, from none to the one that is never demoted.
const (
	Unpinned    Pin = iota
	PinLongRule     // a rule inside a long message, which may be a paste
	PinAnchor       // an exact value that must not be retyped
	PinOpenLoop     // an open to-do, or a failure with no later pass
	PinState        // the last call, and the assistant's latest words
	PinRule         // a standing rule, or its repeal
	PinFrame        // the directory and branch, and the rest of a short live request
	PinNextStep     // the start of the next step
)

// A Family is a kind of spring.
type Family string

// The families of springs.
const (
	TermSprings      Family = "term"      // an atom and each term that it mentions
	MessageSprings   Family = "message"   // the atoms of one message
	NeighbourSprings Family = "neighbour" // consecutive blocks of one text
	ProposalSprings  Family = "proposal"  // a request and the reply that it responds to
	AnswerSprings    Family = "answer"    // a request and the reply that ends its turn
	ResultSprings    Family = "result"    // a call and the rest of its output or change
	FixSprings       Family = "fix"       // a failure and what the assistant said next
	HeadingSprings   Family = "heading"   // the items under one heading
	FileSprings      Family = "file"      // a file and the names in it
)

// Families lists every family of springs.
func Families() []Family {
	return []Family{
		TermSprings, MessageSprings, NeighbourSprings, ProposalSprings, AnswerSprings,
		ResultSprings, FixSprings, HeadingSprings, FileSprings,
	}
}

// A Link relates two atoms, by their indices in [Set.Atoms]. B depends on A: it
// answers, follows or details it.
type Link struct {
	Family Family
	A, B   int
}
