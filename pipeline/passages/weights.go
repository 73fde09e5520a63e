package passages

import "math"

// A Weight names one parameter of the ranking of a conversation.
type Weight int

const (
	// A term loads each block that holds it with e^scale, times powers of the term's
	// rarity and of the block's length.
	loadScale Weight = iota
	loadRarity
	loadLength
	// The foundation under a block is its length to this power.
	groundLength
	// For each term, the score gains this times u/(1 + u), for the displacement u.
	coverageGain

	// The logarithms of the springs' stiffnesses.
	springWithin   // neighbours in a text
	springBetween  // the end of a text, and the start of the next
	springOpenings // the starts of a text and of the next
	springDialogue // like springBetween, passing over calls and their output
	springLead     // a block, and the one that introduces it
	springSimilar  // blocks of dialogue with rare words in common
	springMention  // the same, between dialogue and a call or its output

	// The score gains each of these times its feature. Calls and output are the baseline.
	byUser
	byReply
	byCommentary
	byHost
	ofAge      // messages since
	ofTurns    // requests since
	ofLength   // tokens
	ofEdge     // blocks to the nearer end of its text
	ofCopies   // blocks with the same words
	ofMatch    // it holds a term of the question
	ofBM25     // its score, over the best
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
		"loadScale", "loadRarity", "loadLength", "groundLength", "coverageGain",
		"springWithin", "springBetween", "springOpenings", "springDialogue", "springLead", "springSimilar", "springMention",
		"byUser", "byReply", "byCommentary", "byHost", "ofAge", "ofTurns", "ofLength", "ofEdge", "ofCopies",
		"ofMatch", "ofBM25", "ofShare", "userAsked", "callAsked", "whyAsked", "ageIfAsked",
	}[w]
}

// Weights holds a value for each [Weight].
type Weights [weightCount]float64

// DefaultWeights returns the weights that benchmarks/questions fits and prints.
func DefaultWeights() Weights {
	return Weights{
		loadScale: 3.40, loadRarity: 1.61, loadLength: -0.92, groundLength: 0.66, coverageGain: 2.79,
		springWithin: 0.03, springBetween: 1.79, springOpenings: 1.32, springDialogue: 1.53, springLead: 0.49, springSimilar: 1.35, springMention: 1.45,
		byUser: 2.27, byReply: 2.30, byCommentary: 1.61, byHost: -1.98,
		ofAge: -0.41, ofTurns: -0.59, ofLength: 0.78, ofEdge: -0.58, ofCopies: -1.19, ofMatch: 1.21, ofBM25: -0.22, ofShare: 5.47,
		userAsked: 2.64, callAsked: 1.96, whyAsked: 1.33, ageIfAsked: -0.49,
	}
}

// NeutralWeights returns the weights that a fit starts from and is drawn towards:
// loads in proportion to rarity, springs of 1, and no features.
func NeutralWeights() Weights { return Weights{loadScale: 2, loadRarity: 1, coverageGain: 2} }

// BM25Weights returns the weights that rank by squared BM25 alone.
func BM25Weights() Weights { return Weights{ofBM25: 1}.WithoutSprings() }

// WithoutSprings returns w with the loads alone.
func (w Weights) WithoutSprings() Weights {
	for family := springWithin; family < firstFeature; family++ {
		w[family] = math.Inf(-1)
	}
	return w
}
