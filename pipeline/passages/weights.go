package passages

import "math"

// A Weight names one parameter of the ranking of a conversation.
type Weight int

const (
	// A block's load is its BM25 score, over the best, to this power.
	loadPower Weight = iota
	// The score starts as gain · ln(u/peak + e^floor), for the displacement u.
	responseGain
	responseFloor

	// The logarithms of the springs' stiffnesses, on a foundation of 1.
	springWithin   // neighbours in a text
	springBetween  // the end of a text, and the start of the next
	springOpenings // the starts of a text and of the next
	springDialogue // like springBetween, passing over calls and their output
	springLead     // a block, and the one that introduces it
	springSimilar  // blocks of dialogue with rare words in common

	// The score gains each of these times its feature. Calls and output are the baseline.
	byUser
	byReply
	byCommentary
	byHost
	ofAge      // messages since
	ofLength   // tokens
	ofSize     // blocks in its text
	ofEdge     // blocks to the nearer end of its text
	ofCopies   // blocks with the same words
	ofShare    // its share of the question, cubed
	userAsked  // the user speaks, and the question is about the user
	callAsked  // a call, and the question is about a command
	whyAsked   // the assistant speaks, and the question is why
	ageIfAsked // age, if the question is about the latest

	weightCount
	firstFeature = byUser
)

// String returns the name of the constant.
func (w Weight) String() string {
	return [weightCount]string{
		"loadPower", "responseGain", "responseFloor",
		"springWithin", "springBetween", "springOpenings", "springDialogue", "springLead", "springSimilar",
		"byUser", "byReply", "byCommentary", "byHost", "ofAge", "ofLength", "ofSize", "ofEdge", "ofCopies", "ofShare",
		"userAsked", "callAsked", "whyAsked", "ageIfAsked",
	}[w]
}

// Weights holds a value for each [Weight].
type Weights [weightCount]float64

// DefaultWeights returns the weights that benchmarks/questions fits and prints.
func DefaultWeights() Weights {
	return Weights{
		loadPower: 2.31, responseGain: 1.88, responseFloor: -6.46,
		springWithin: -0.15, springBetween: 0.32, springOpenings: -0.09, springDialogue: 0.96, springLead: -0.84, springSimilar: 0.29,
		byUser: 3.21, byReply: 3.79, byCommentary: 2.70, byHost: -1.57,
		ofAge: -0.68, ofLength: 0.94, ofSize: -0.25, ofEdge: -0.58, ofCopies: -1.17, ofShare: 3.95,
		userAsked: 4.58, callAsked: 3.06, whyAsked: 1.94, ageIfAsked: -0.65,
	}
}

// NeutralWeights returns the weights that a fit starts from and is drawn towards:
// squared BM25, soft springs, and no features.
func NeutralWeights() Weights {
	w := Weights{loadPower: 2, responseGain: 1, responseFloor: -4}
	w.setSprings(-1.5)
	return w
}

// WithoutSprings returns w with the loads alone.
func (w Weights) WithoutSprings() Weights {
	w.setSprings(math.Inf(-1))
	return w
}

func (w *Weights) setSprings(value float64) {
	for family := springWithin; family < firstFeature; family++ {
		w[family] = value
	}
}
