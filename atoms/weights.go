package atoms

// Weights holds every number that ranks one item against another.
//
// An atom's load is its size times its importance, so that a long and a short
// atom of equal importance are worth the same per token.
type Weights struct {
	// The importance of text, by what it is, before age and cues.
	Request, Reply, Prose, Step, Report, State float64
	// Cue multiplies the importance of a decision, a cause or open work, and
	// divides that of narration, pasted logs and rejected proposals.
	Cue float64
	// Overlap is the importance gained by text made of the live request's terms.
	Overlap float64
	// AgeDecay and TurnDecay are the exponents by which importance falls with the
	// number of messages and of user turns since.
	AgeDecay, TurnDecay float64

	// A term's mentions count by who made them; tool output counts 1.
	UserMention, CallMention, ProseMention float64
	// MentionDecay is the exponent by which a mention fades with age.
	MentionDecay float64
	// Dilution is the exponent by which a mention, or a block of prose, counts
	// less in a long text.
	Dilution float64
	// Saturation is the sum of mentions at which a term has half of its full load.
	Saturation float64
	// TermLoad is the full load of a name, as a share of the largest that an atom
	// can have. It trades identifiers against prose. WordLoad is the same for a plain word.
	TermLoad, WordLoad float64

	// Springs gives the stiffness of each family; a ground spring has 1.
	Springs map[Family]float64
	// Shares caps each tier but the open one, as a share of the index's budget.
	Shares [TierOpen]float64
	// SupportShare caps the supports likewise.
	SupportShare float64
	// NameShare is the share of the budget that the bare names on offer would fill.
	// Some of them end up in quotes instead.
	NameShare float64
}

// DefaultWeights returns the weights that Continuum uses.
func DefaultWeights() Weights {
	return Weights{
		Request: 1, Reply: 0.5, Prose: 0.45, Step: 0.4, Report: 0.3, State: 0.8,
		Cue: 2.5, Overlap: 1, AgeDecay: 0.5, TurnDecay: 0.5,

		UserMention: 3, CallMention: 3, ProseMention: 2, MentionDecay: 0.8,
		Dilution: 0.15, Saturation: 0.7, TermLoad: 0.035, WordLoad: 0.002,

		Springs: map[Family]float64{
			TermSprings: 0.01, MessageSprings: 0.01, NeighbourSprings: 0.02, ProposalSprings: 0.05,
			AnswerSprings: 0.04, ResultSprings: 0.01, FixSprings: 0.1, HeadingSprings: 0.08, FileSprings: 0.3,
		},
		Shares: [TierOpen]float64{
			TierNow: 0.20, TierUser: 0.17, TierOpenWork: 0.08, TierChecks: 0.07, TierFiles: 0.07, TierWorkspace: 0.05,
		},
		SupportShare: 0.45, NameShare: 0.35,
	}
}
