package atoms

import "math"

// Features are the numbers by which an atom is weighed. [Collect] fills them in.
type Features [numFeatures]float32

type feature uint8

// Counts enter as logarithms, and shares as they are.
const (
	size        feature = iota // tokens
	sizeSquared                // its square, which lets the load of long blocks level off
	distinct                   // words, without fillers and repeats
	age                        // messages since
	turnsSince                 // requests since
	saidSince                  // the assistant's messages since
	isLive                     // it belongs to the work at hand
	isFirstTurn                // … to the first turn
	work                       // calls in its turn
	position                   // blocks before it in its text
	depth                      // the share of its text that lies before it
	siblings                   // blocks in its text
	isLast                     // it ends its text
	isContext                  // it is shown only where another needs it
	isHeading                  // a heading, or a table's
	isItem                     // an item of a list
	isRow                      // a row of a table
	isCode                     // code, or a program's output
	isQuestion                 // it holds a question mark
	hasNumber                  // … a number
	hasBacktick                // … a name marked as code
	hasSlash                   // … a path or a link
	rarity                     // the mean rarity of its words
	echoed                     // the share of its words that later dialogue repeats
	topical                    // … that the latest messages have
	repeats                    // runs of a command, edits of a file
	isFailure                  // a failed call, or a line that reports one
	isTrouble                  // a line that may report one
	isVerdict                  // a check, or a line that counts passes
	isRule                     // it lays down how to work
	isFinished                 // a to-do or a part of a plan that is done
	numFeatures
)

var featureNames = [numFeatures]string{
	"size", "sizeSquared", "words", "age", "turnsSince", "saidSince", "live", "firstTurn", "work", "position", "depth", "siblings", "last",
	"context", "heading", "item", "row", "code", "question", "number", "backtick", "slash", "rarity", "echoed", "topical",
	"repeats", "failure", "trouble", "verdict", "rule", "finished",
}

func (f *Features) flag(which feature, on bool) {
	if on {
		f[which] = 1
	}
}

func (f *Features) has(which feature) bool { return f[which] != 0 }

// Topicality returns the share of an atom's words that the latest messages have too.
func (a *Atom) Topicality() float64 { return float64(a.Features[topical]) }

// Bulks returns the [Atom.Bulk] of each atom.
func (s *Set) Bulks() []float64 {
	bulks := make([]float64, len(s.Atoms))
	for i := range bulks {
		bulks[i] = s.Atoms[i].Bulk()
	}
	return bulks
}

// Bulk returns about the room that an atom takes in a checkpoint, where a usual one has 1.
func (a *Atom) Bulk() float64 {
	const head, usual = 10, 25 // tokens
	return (math.Expm1(float64(a.Features[size])) + head) / usual
}
