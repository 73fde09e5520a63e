package passages

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// workshop returns a conversation of unrelated chores with the given blocks in its middle.
func workshop(middle ...Block) (blocks []Block, first int) {
	chores := func(from int) {
		for i := from; i < from+20; i++ {
			blocks = append(blocks,
				Block{Text: fmt.Sprintf("Sorted shelf%d and dusted crate%d thoroughly.", i, i), Message: 2 * i, Speaker: Reply},
				Block{Text: fmt.Sprintf("moved %d jars", i), Message: 2*i + 1, Speaker: Output})
		}
	}
	chores(0)
	first = len(blocks)
	blocks = append(blocks, middle...)
	chores(30)
	return blocks, first
}

// place returns how many blocks rank above the given one.
func place(t *testing.T, blocks []Block, question string, w Weights, block int) int {
	t.Helper()
	c, err := NewConversation(blocks)
	if err != nil {
		t.Fatal(err)
	}
	chances, err := c.Rank(t.Context(), c.Ask(question), w)
	if err != nil || math.Abs(floats.Sum(chances)-1) > 1e-9 {
		t.Fatalf("the chances add up to %v, error %v", floats.Sum(chances), err)
	}
	return floats.Count(func(chance float64) bool { return chance > chances[block] }, chances)
}

func TestSpringsFindAnAnswerThatSharesNoWord(t *testing.T) {
	blocks, first := workshop(
		Block{Text: "Which glaze suits the teapots?", Message: 50, Speaker: User},
		Block{Text: "call read path: notes.txt", Message: 51, Speaker: Call},
		Block{Text: "three pages", Message: 52, Speaker: Output},
		Block{Text: "Celadon, since it never crazes.", Message: 53, Speaker: Reply})
	const question = "What glaze was chosen for the teapots?"
	with, without := place(t, blocks, question, DefaultWeights(), first+3), place(t, blocks, question, DefaultWeights().WithoutSprings(), first+3)
	if with > 1 || without < 20 {
		t.Errorf("%d blocks rank above the answer, and %d without springs", with, without)
	}
}

func TestSimilarBlocksAreJoinedAcrossTheConversation(t *testing.T) {
	blocks, _ := workshop(Block{Text: "The thermocouple drifts, which explains the overfiring.", Message: 50, Speaker: Reply})
	blocks[4].Text = "Ordered a platinum thermocouple, as ours drifts."
	w := DefaultWeights()
	with := place(t, blocks, "What caused the overfiring?", w, 4)
	w[springSimilar] = math.Inf(-1)
	if without := place(t, blocks, "What caused the overfiring?", w, 4); 2*with > without {
		t.Errorf("%d blocks rank above it, and %d without those springs", with, without)
	}
}

func TestAGoodMatchInOldOutputBeatsRecentTalk(t *testing.T) {
	blocks, _ := workshop()
	blocks[3].Text = "controller listening on port 8443"
	if above := place(t, blocks, "Which port is the controller listening on?", DefaultWeights(), 3); above > 2 {
		t.Errorf("%d blocks rank above it", above)
	}
}

func TestRankRefusesWhatItCannotUse(t *testing.T) {
	blocks, _ := workshop()
	for _, given := range [][]Block{nil, blocks} {
		if _, err := Rank(t.Context(), given, "zebras"); !errors.Is(err, ErrNoMatch) {
			t.Errorf("no match: %v", err)
		}
	}
	if _, err := Rank(t.Context(), []Block{{Text: "a", Lead: 1}}, "a"); err == nil {
		t.Error("a lead before the first block is accepted")
	}
}

func TestGradientAgreesWithFiniteDifferences(t *testing.T) {
	blocks, first := workshop(
		Block{Text: "Dust the glaze shelf5 last:", Message: 50, Speaker: User},
		Block{Text: "the glaze is wet", Message: 50, Speaker: User, Lead: 1},
		Block{Text: "and it smears", Message: 50, Speaker: User, Lead: 2},
		Block{Text: "Dusting the wet glaze now.", Message: 51, Speaker: Commentary},
		Block{Text: "call run command: dust", Message: 51, Speaker: Call},
		Block{Text: "moved 3 jars", Message: 52, Speaker: Host})
	c, err := NewConversation(blocks)
	if err != nil {
		t.Fatal(err)
	}
	questions := []Labelled{{c.Ask("Why did the user want the glaze last?"), []int{first + 1}}, {c.Ask("Which command dusted?"), []int{first + 4, 2}}}
	w := NeutralWeights()
	_, gradient, err := c.Loss(t.Context(), questions, w)
	if err != nil {
		t.Fatal(err)
	}
	for k := range weightCount {
		const h = 1e-5
		up, down := w, w
		up[k] += h
		down[k] -= h
		high, _, _ := c.Loss(t.Context(), questions, up)
		low, _, _ := c.Loss(t.Context(), questions, down)
		if want := (high - low) / (2 * h); math.Abs(gradient[k]-want) > 1e-6 || want == 0 {
			t.Errorf("%v: got %v, want %v", k, gradient[k], want)
		}
	}
}
