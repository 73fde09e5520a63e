package transcript

// Kind says who a message is from, which its role alone does not: hosts put
// tool output, reminders and summaries in the user's role.
type Kind uint8

// The kinds of message.
const (
	System    Kind = iota // a system or developer prompt
	Request               // words that a person typed
	Injected              // text that the host put in the user's role
	Summary               // an earlier compaction: a checkpoint or a host's prose
	Assistant             // the model's text and tool calls
	Result                // the output of one tool call
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	names := [...]string{"system", "request", "injected", "summary", "assistant", "result"}
	if int(k) >= len(names) {
		return "unknown"
	}
	return names[k]
}

// Message is the unit that a checkpoint cites. A record that mixes kinds, such
// as tool results followed by typed text, becomes several messages.
type Message struct {
	// Seq is the citation number. Readers count from 1.
	Seq  int
	Kind Kind
	// Failed reports that the host marked a Result as an error.
	Failed bool
	// Interim reports that the host marked an Assistant's text as commentary on
	// work under way, and so not as an answer.
	Interim bool
	// MidTurn reports that a Request was typed while the agent was working.
	MidTurn bool
	// ID is the host's name for the record that held the message, or empty.
	ID string
	// Text is valid UTF-8. It leaves out the model's reasoning.
	Text string
	// Calls are the tool calls of an Assistant message.
	Calls []Call
	// CallID names the call that a Result answers, or that an Injected notice reports on.
	CallID string
	// Outcome is what the host's structured records say of that call, or nil.
	Outcome *Outcome
	// Images are the pictures that the message carries.
	Images []Image
	// Place is where the host says the agent was working, or nil.
	Place *Place
}

// Call is one use of a tool.
type Call struct {
	// ID is never empty and is unique in the transcript. It is the host's own
	// unless the host gave none or used it before.
	ID, Name string
	// Args holds the scalar leaves of the arguments, decoded and in order.
	// Arguments that are not a JSON object are one Arg with the key "input".
	Args []Arg
	// JSON is the arguments as the source has them, an object or a string, or empty.
	JSON string
}

// Arg is one leaf of a call's arguments. Key is its dotted path, such as
// "todos.0.status".
type Arg struct{ Key, Value string }

// Image is a picture in a message.
type Image struct {
	// Key is equal for equal pictures.
	Key string
	// Block is the image as a JSON content block of the source format.
	Block string
}

// Place is a working directory and a version-control branch; either may be empty.
type Place struct{ Dir, Branch string }
