package passages

import (
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/internal/parallel"
)

// A Speaker is the source of a block.
type Speaker uint8

// The speakers.
const (
	Output     Speaker = iota // what a tool returned
	Call                      // a tool's name and arguments
	User                      // what a person typed
	Reply                     // the assistant's text in a message without calls
	Commentary                // its text beside calls, and an earlier summary
	Host                      // a system prompt, or text that the host injected
)

func (s Speaker) inDialogue() bool { return s == User || s == Reply || s == Commentary }

// A Block is a sentence or a few lines of a conversation. Neighbouring blocks with
// the same Message and Speaker make up one text.
type Block struct {
	Text    string
	Message int // its number, which grows with time
	Speaker Speaker
	// Lead is how many blocks earlier the one stands that introduces this, such as
	// its heading. It is 0 if there is none.
	Lead int
}

// A Conversation holds blocks, ready for any number of questions. It is safe for
// concurrent use.
type Conversation struct {
	index   *Index
	springs []spring
	// traits holds the features that do not depend on the question, by block.
	traits []traits
}

// traits are what is known of a block. The numbers are logarithms.
type traits struct {
	speaker                          Speaker
	age, turns, length, edge, copies float64
}

// typicalTokens is the length of a block that its traits count from.
const typicalTokens = 20

// NewConversation indexes blocks, which are in their original order.
func NewConversation(blocks []Block) (*Conversation, error) {
	texts, newest := make([]string, len(blocks)), math.MinInt
	for i, b := range blocks {
		if b.Lead < 0 || b.Lead > i || b.Speaker > Host {
			return nil, fmt.Errorf("block %d has the lead %d and the speaker %d, of which one is out of range", i, b.Lead, b.Speaker)
		}
		texts[i], newest = b.Text, max(newest, b.Message)
	}
	c := &Conversation{index: NewIndex(texts), traits: make([]traits, len(blocks))}
	copies := c.index.copies()
	starts := textStarts(blocks)
	logOf := smallLogs()
	requests := 0 // after the text in hand
	for t, start := range slices.Backward(starts[:len(starts)-1]) {
		end := starts[t+1]
		age, turns := math.Log1p(float64(newest)-float64(blocks[start].Message)), logOf(1+requests)
		for i := start; i < end; i++ {
			c.traits[i] = traits{
				speaker: blocks[i].Speaker,
				age:     age,
				turns:   turns,
				length:  logOf(int(c.index.costs[i])) - logOf(typicalTokens),
				edge:    logOf(1 + min(i-start, end-1-i)),
				copies:  logOf(int(copies[i])),
			}
		}
		if blocks[start].Speaker == User {
			requests++
		}
	}
	c.springs = append(structuralSprings(blocks, starts), similarSprings(blocks, c.index.rootSets())...)
	return c, nil
}

// smallLogs returns the natural logarithm for counts, with the small ones in a table.
func smallLogs() func(int) float64 {
	var table [128]float64
	for n := range table {
		table[n] = math.Log(float64(n))
	}
	return func(n int) float64 {
		if n < len(table) {
			return table[n]
		}
		return math.Log(float64(n))
	}
}

// similarSprings joins dialogue to what is most like it, in dialogue and in the tools' text.
func similarSprings(blocks []Block, roots rootSets) []spring {
	said := func(i int) bool { return blocks[i].Speaker.inDialogue() }
	ofTool := func(i int) bool { return blocks[i].Speaker == Call || blocks[i].Speaker == Output }
	families := []likeness{
		{family: springSimilar, from: said, to: said, neighbours: 3},
		{family: springMention, from: said, to: ofTool, neighbours: 1},
	}
	springs := make([][]spring, len(families))
	parallel.Each(len(families), func(k int) { springs[k] = families[k].springs(roots) })
	return slices.Concat(springs...)
}

// textStarts returns the first block of each text, and then the number of blocks.
func textStarts(blocks []Block) (starts []int) {
	for i, b := range blocks {
		if i == 0 || b.Message != blocks[i-1].Message || b.Speaker != blocks[i-1].Speaker {
			starts = append(starts, i)
		}
	}
	return append(starts, len(blocks))
}

// A spring joins two blocks. Its stiffness is its strength times that of its family.
type spring struct {
	a, b     int
	family   Weight
	strength float64
}

// structuralSprings joins the blocks by their places alone.
func structuralSprings(blocks []Block, starts []int) []spring {
	springs := make([]spring, 0, 2*len(blocks))
	join := func(a, b int, family Weight) { springs = append(springs, spring{a, b, family, 1}) }
	lastSaid := -1
	for t, start := range starts[:len(starts)-1] {
		if t > 0 {
			join(start-1, start, springBetween)
			join(starts[t-1], start, springOpenings)
		}
		for i := start; i < starts[t+1]; i++ {
			if i > start {
				join(i-1, i, springWithin)
			}
			if lead := blocks[i].Lead; lead > 0 {
				join(i-lead, i, springLead)
			}
		}
		if blocks[start].Speaker.inDialogue() {
			if lastSaid >= 0 {
				join(lastSaid, start, springDialogue)
			}
			lastSaid = starts[t+1] - 1
		}
	}
	return springs
}
