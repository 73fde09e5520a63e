package pipeline_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
)

const refrain = "the ledger stalled because its pool was capped at 512 connections"

// repetitive returns a conversation whose replies keep coming back to one finding, and the
// findings that are each said once.
func repetitive() (c *fixture.Conversation, once []string) {
	c, coin := fixture.New(), newCoiner(1)
	c.User("Find out what is wrong with the ledger.").Work(6)
	reply := "Here is all that has come to light about the ledger so far, in no special order.\n"
	for range 20 {
		reply += "\n- Remember: " + refrain + "."
	}
	for range 10 {
		once = append(once, coin.fill("The _ _ because _ _ # _."))
		reply += "\n- " + once[len(once)-1]
	}
	return c.Assistant(reply).User(strings.Repeat("Write up what has been learned about all this for the team. ", 3)), once
}

func TestWithoutSpringsRepetitionCrowdsOutWhatIsSaidOnce(t *testing.T) {
	t.Parallel()
	c, once := repetitive()
	kept := func(ablation pipeline.Ablation) (copies, others int) {
		cfg := withBudget(550)
		cfg.Ablation = ablation
		got := compact(t, &c.Transcript, cfg).Text
		return strings.Count(got, refrain), countIn(got, once)
	}
	copies, others := kept(pipeline.Ablation{})
	if copies == 0 || copies > others || others < len(once)-1 {
		t.Errorf("with springs: %d copies, and %d of the %d other findings", copies, others, len(once))
	}
	for _, ablation := range []pipeline.Ablation{{NoSolve: true}, {Without: atoms.Families()}} {
		moreCopies, fewerOthers := kept(ablation)
		if moreCopies < 3*copies || fewerOthers >= others {
			t.Errorf("%+v: %d copies and %d others, against %d and %d with springs", ablation, moreCopies, fewerOthers, copies, others)
		}
	}
}

func TestAnAtomSharesInTheWorthOfItsLikes(t *testing.T) {
	t.Parallel()
	set := &atoms.Set{Atoms: make([]atoms.Atom, 4), Links: func() []atoms.Link { return []atoms.Link{{Family: atoms.Similar, A: 0, B: 1, Stiffness: 0.5}} }}
	loads := []float64{0.4, 0.01, 0.01, 0.4}
	worthWith := func(shown ...int) []float64 {
		structure, err := pipeline.OnFoundation(atoms.DefaultWeights().Springs)(set, loads, shown)
		if err != nil {
			t.Fatal(err)
		}
		system, err := structure.Assemble()
		if err != nil {
			t.Fatal(err)
		}
		response, err := condense.Solve(t.Context(), system, nil)
		if err != nil {
			t.Fatal(err)
		}
		return pipeline.Worth(response)
	}
	free, held := worthWith(), worthWith(0)
	if free[0] >= loads[0] || free[1] < 3*loads[1] || !floats.EqualApprox(free[2:], loads[2:], 1e-12) {
		t.Errorf("the loads %v are worth %v", loads, free)
	}
	if math.Abs(held[0]-loads[0]) > 1e-12 || held[1] <= free[1] {
		t.Errorf("with the first atom shown they are worth %v, and without %v", held, free)
	}
}

func TestThresholdAndMinKeepActOnTheText(t *testing.T) {
	t.Parallel()
	c, _ := planted(1)
	span, err := pipeline.Prepare(t.Context(), &c.Transcript, pipeline.DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	made := func(threshold float64, minKeep int) *pipeline.Result {
		cfg := withBudget(2000)
		cfg.VerbatimTokens, cfg.SelectionThreshold, cfg.MinKeep = 0, &threshold, minKeep
		result, err := span.Compact(t.Context(), cfg)
		if err != nil {
			t.Fatal(err)
		}
		wantAll(t, result.Text, "Write up what has been learned")
		return result
	}
	all, some, best, floored := made(0, 0), made(0.05, 0), made(1, 0), made(1, 20)
	if all.Audit.Tokens <= some.Audit.Tokens || some.Audit.Tokens <= best.Audit.Tokens {
		t.Errorf("%d, %d and %d tokens as the threshold rises", all.Audit.Tokens, some.Audit.Tokens, best.Audit.Tokens)
	}
	if added := floored.Audit.Kept - best.Audit.Kept; added < 10 || added > 20 || floored.Audit.Tokens <= best.Audit.Tokens {
		t.Errorf("minKeep 20 adds %d items and %d tokens", added, floored.Audit.Tokens-best.Audit.Tokens)
	}
}

func TestAStructureThatPinsMoreThanFitsStillGivesACheckpoint(t *testing.T) {
	t.Parallel()
	c, _ := repetitive()
	cfg := withBudget(300)
	cfg.Parts.Structure = func(set *atoms.Set, loads []float64, _ []int) (*fem.Structure, error) {
		var every []int
		for atom := 0; atom < len(loads); atom += 2 {
			every = append(every, atom)
		}
		return pipeline.OnFoundation(nil)(set, loads, every)
	}
	if audit := compact(t, &c.Transcript, cfg).Audit; len(audit.StepsDown) > 0 {
		t.Errorf("it steps down: %+v", audit.StepsDown)
	}
}
