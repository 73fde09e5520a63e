package pipeline_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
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
		if moreCopies <= copies || fewerOthers > others/2 {
			t.Errorf("%+v: %d copies and %d others, against %d and %d with springs", ablation, moreCopies, fewerOthers, copies, others)
		}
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
	all, some, best, floored := made(0, 0), made(0.2, 0), made(1, 0), made(1, 20)
	if all.Audit.Tokens <= some.Audit.Tokens || some.Audit.Tokens <= best.Audit.Tokens {
		t.Errorf("%d, %d and %d tokens as the threshold rises", all.Audit.Tokens, some.Audit.Tokens, best.Audit.Tokens)
	}
	if added := floored.Audit.Kept - best.Audit.Kept; added < 10 || added > 20 || floored.Audit.Tokens <= best.Audit.Tokens {
		t.Errorf("minKeep 20 adds %d items and %d tokens", added, floored.Audit.Tokens-best.Audit.Tokens)
	}
}
