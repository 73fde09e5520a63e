package passages

import (
	"errors"
	"fmt"
	"math"
	"strings"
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

func rank(t *testing.T, blocks []Block, question string, w Weights) []float64 {
	t.Helper()
	c, err := NewConversation(blocks)
	if err != nil {
		t.Fatal(err)
	}
	chances, err := c.Rank(t.Context(), c.Ask(question), w)
	if err != nil || math.Abs(floats.Sum(chances)-1) > 1e-9 {
		t.Fatalf("the chances add up to %v, error %v", floats.Sum(chances), err)
	}
	return chances
}

// place returns how many blocks rank above the given one.
func place(t *testing.T, blocks []Block, question string, w Weights, block int) int {
	t.Helper()
	chances := rank(t, blocks, question, w)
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

func TestBlocksWithRareWordsInCommonAreJoinedAcrossTheConversation(t *testing.T) {
	const question = "What explains the overfiring of the kiln?"
	for family, block := range map[Weight]int{springSimilar: 4, springMention: 5} {
		blocks, _ := workshop(Block{Text: "The thermocouple drifts, which explains the kiln's overfiring.", Message: 50, Speaker: Reply})
		blocks[block].Text = "Ordered a platinum thermocouple, as ours drifts."
		w := DefaultWeights()
		with := rank(t, blocks, question, w)
		w[family] = math.Inf(-1)
		without := rank(t, blocks, question, w)
		const unrelated = 20
		if gain := with[block] / with[unrelated] / (without[block] / without[unrelated]); gain < 1.3 {
			t.Errorf("%v raises its chance %.1f times", family, gain)
		}
	}
}

func TestBeingNearEveryTermBeatsBeingNearOneTwice(t *testing.T) {
	blocks, _ := workshop()
	const nearBoth, nearOne = 20, 60
	for i, text := range map[int]string{nearBoth - 1: "cobalt", nearBoth + 1: "lustre", nearOne - 1: "cobalt", nearOne + 1: "cobalt", 1: "lustre", 3: "lustre"} {
		blocks[i].Text = text
	}
	w := DefaultWeights()
	w[ofAge] = 0
	if both, one := place(t, blocks, "cobalt lustre", w, nearBoth), place(t, blocks, "cobalt lustre", w, nearOne); both >= one {
		t.Errorf("%d blocks rank above the one near both terms, and %d above the other", both, one)
	}
}

// shelves returns a question that names the workshop's first n shelves.
func shelves(n int) string {
	var question strings.Builder
	for i := range n {
		fmt.Fprintf(&question, "shelf%d ", i)
	}
	return question.String()
}

func TestEveryTermOfALongQuestionCounts(t *testing.T) {
	blocks, _ := workshop()
	for asked := mostCases; asked < mostCases+8; asked++ {
		last := 2 * asked // the block of the shelf that is added
		with, without := rank(t, blocks, shelves(asked+1), DefaultWeights()), rank(t, blocks, shelves(asked), DefaultWeights())
		if with[last] < 1.3*without[last] {
			t.Errorf("shelf %d has the chance %.3g, and %.3g if it is not named", asked, with[last], without[last])
		}
	}
}

func TestAQuestionAboutTheUserNeedsNoMatch(t *testing.T) {
	blocks, first := workshop(Block{Text: "Glaze the teapots.", Message: 50, Speaker: User})
	if above := place(t, blocks, "What does the user want?", DefaultWeights(), first); above > 0 {
		t.Errorf("%d blocks rank above the request", above)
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
		Block{Text: "call run command: dust shelf5 glaze", Message: 51, Speaker: Call},
		Block{Text: "moved 3 jars", Message: 52, Speaker: Host})
	c, err := NewConversation(blocks)
	if err != nil {
		t.Fatal(err)
	}
	questions := []Labelled{
		{c.Ask("Why did the user want the glaze last?"), []int{first + 1}},
		{c.Ask("Which command dusted?"), []int{first + 4, 2}},
		{c.Ask(shelves(mostCases + 3)), []int{first}},
	}
	w := NeutralWeights()
	_, gradients, err := c.Loss(t.Context(), questions, w)
	if err != nil {
		t.Fatal(err)
	}
	var gradient Weights
	for _, g := range gradients {
		floats.Add(gradient[:], g[:])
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
