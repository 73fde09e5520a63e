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
		loadPower: 1.97, responseGain: 1.96, responseFloor: -5.38,
		springWithin: -0.06, springBetween: 0.30, springOpenings: -0.15, springDialogue: 0.85, springLead: -1.24, springSimilar: 0.08,
		byUser: 3.06, byReply: 3.68, byCommentary: 2.53, byHost: -1.54,
		ofAge: -0.62, ofLength: 0.98, ofSize: -0.31, ofEdge: -0.56, ofCopies: -0.95, ofShare: 7.20,
		userAsked: 4.67, callAsked: 2.94, whyAsked: 1.67, ageIfAsked: -0.66,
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
