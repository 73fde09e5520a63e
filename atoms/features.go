package atoms

// Features are the numbers by which an atom is weighed. [Collect] fills them in.
type Features [numFeatures]float32

type feature uint8

// Counts enter as logarithms, and shares as they are.
const (
	size        feature = iota // tokens
	age                        // messages since
	turnsSince                 // requests since
	saidSince                  // the assistant's messages since
	isLive                     // it belongs to the work at hand
	isPrevious                 // … to the turn before that
	isFirstTurn                // … to the first turn
	work                       // calls in its turn
	position                   // blocks before it in its text
	siblings                   // blocks in its text
	isLast                     // it ends its text
	isHeading                  // a heading, or a table's
	isItem                     // an item of a list
	isRow                      // a row of a table
	isCode                     // code, or a program's output
	isQuestion                 // it holds a question mark
	isBold                     // it holds bold text
	hasNumber                  // it holds a number
	hasNames                   // identifiers and paths in it
	symbols                    // the share of it that is not letters and blanks
	rarity                     // the mean rarity of its words
	fresh                      // the share of its words that no earlier text has
	echoed                     // … that later dialogue repeats
	asked                      // … that the user has used, elsewhere
	topical                    // … that the latest messages have
	repeats                    // runs of a command, edits of a file
	isFailure                  // a failed call, or a line that reports one
	isVerdict                  // a check, or a line that counts passes
	isRule                     // it lays down how to work
	isFinished                 // it lies in a part of a plan that is done
	isNarration                // it announces the next action
	saysWhy                    // cue words for a cause
	saysChoice                 // … a decision
	saysOpen                   // … what is left
	saysDone                   // … what is finished
	saysNot                    // … a negation
	saysDoubt                  // … a guess
	numFeatures
)

var featureNames = [numFeatures]string{
	"size", "age", "turnsSince", "saidSince", "live", "previousTurn", "firstTurn", "work", "position", "siblings", "last",
	"heading", "item", "row", "code", "question", "bold", "number", "names", "symbols", "rarity", "fresh", "echoed", "asked", "topical",
	"repeats", "failure", "verdict", "rule", "finished", "narration", "why", "choice", "open", "done", "negation", "doubt",
}

func (f *Features) flag(which feature, on bool) {
	if on {
		f[which] = 1
	}
}

func (f *Features) has(which feature) bool { return f[which] != 0 }

// Topicality returns the share of an atom's words that the latest messages have too.
func (a *Atom) Topicality() float64 { return float64(a.Features[topical]) }
