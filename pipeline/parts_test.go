package pipeline_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline"
)

func TestTheZeroConfigCompacts(t *testing.T) {
	t.Parallel()
	c, findings := planted(1)
	for _, cfg := range []pipeline.Config{{}, {Budget: 1000}} {
		result := compact(t, &c.Transcript, cfg)
		if audit := result.Audit; audit.Selector != "novelty" || audit.Structure != pipeline.Foundation || cfg.Budget > 0 && audit.Tokens > cfg.Budget {
			t.Errorf("budget %d: %+v", cfg.Budget, audit)
		}
		wantAll(t, result.Text, findings[len(findings)-1])
		wantNone(t, result.Text, "continuum recall", "] names:")
	}
}

// A scalingSolver solves with the matrix times a factor, and so is right only if that is 1.
type scalingSolver struct {
	factor float64
	calls  *atomic.Int32
}

func (s scalingSolver) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	s.calls.Add(1)
	raw := a.RawMatrix()
	values := slices.Clone(raw.Data)
	for i := range values {
		values[i] *= s.factor
	}
	return kkt.Sparse{}.Factor(ctx, sparse.NewCSR(raw.I, raw.J, raw.Indptr, raw.Ind, values))
}

func TestACallersSolverIsUsedAndChecked(t *testing.T) {
	t.Parallel()
	c, _ := planted(1)
	cfg, calls := withBudget(1000), new(atomic.Int32)
	cfg.Solver = "sparse"
	want := compact(t, &c.Transcript, cfg).Text

	cfg.Parts.Solver = scalingSolver{1, calls}
	if got := compact(t, &c.Transcript, cfg).Text; got != want || calls.Load() == 0 {
		t.Errorf("after %d calls of the solver:\n%s", calls.Load(), got)
	}
	cfg.Parts.Solver = scalingSolver{-1, calls}
	wantPlain(t, c, cfg, "")
}

// wantPlain checks that a compaction steps down to plain text, for a reason that holds cause.
func wantPlain(t *testing.T, c *fixture.Conversation, cfg pipeline.Config, cause string) {
	t.Helper()
	result, err := pipeline.Compact(t.Context(), &c.Transcript, cfg)
	if err != nil {
		t.Fatal(err)
	}
	if steps := result.Audit.StepsDown; len(steps) != 1 || steps[0].To != pipeline.RungPlain || !strings.Contains(steps[0].Reason, cause) {
		t.Errorf("steps down %v, want one to plain text for %q", steps, cause)
	}
}

// onlyKind is a selector that scores the atoms of one kind 1, and the others 0.
type onlyKind struct {
	set  *atoms.Set
	kind atoms.Kind
}

func (o onlyKind) Start(_ context.Context, _ *condense.Response, items []condense.Item) (condense.Scorer, error) {
	scores := make(fixedScores, len(items))
	for i, item := range items {
		if o.set.Atoms[item.Node].Kind == o.kind {
			scores[i] = 1
		}
	}
	return scores, nil
}

type fixedScores []float64

func (s fixedScores) Score(i int) float64           { return s[i] }
func (fixedScores) Keep(context.Context, int) error { return nil }
func (fixedScores) Diminishing() bool               { return true }

func TestACallersSelectorDecides(t *testing.T) {
	t.Parallel()
	c, findings := planted(1)
	cfg := pipeline.Config{Budget: 1000}
	span, err := pipeline.Prepare(t.Context(), &c.Transcript, cfg)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Parts.Selector = onlyKind{span.Candidates(), atoms.Output}
	result := compact(t, &c.Transcript, cfg)
	wantAll(t, result.Text, "visiting")
	wantNone(t, result.Text, findings...)
	if audit := result.Audit; audit.Selector != "custom" || !audit.Certificate.SelectionConsistent {
		t.Errorf("%+v", audit)
	}
}

func TestACallersStructureDecidesAndABadOneStepsDown(t *testing.T) {
	t.Parallel()
	c, findings := planted(1)
	cfg := pipeline.Config{Budget: 1000}
	cfg.Parts.Structure = func(set *atoms.Set, loads []float64, shown []int) (*fem.Structure, error) {
		onOutputs := make([]float64, len(loads))
		for i := range set.Atoms {
			if set.Atoms[i].Kind == atoms.Output {
				onOutputs[i] = 1
			}
		}
		return pipeline.OnFoundation(nil)(set, onOutputs, shown)
	}
	result := compact(t, &c.Transcript, cfg)
	wantAll(t, result.Text, "visiting")
	wantNone(t, result.Text, findings...)
	if result.Audit.Structure != "custom" {
		t.Errorf("the audit names the structure %q", result.Audit.Structure)
	}

	cfg.Parts.Structure = func(*atoms.Set, []float64, []int) (*fem.Structure, error) { return fem.New(1), nil }
	wantPlain(t, c, cfg, "a node for each")
	cfg.Parts.Structure = func(*atoms.Set, []float64, []int) (*fem.Structure, error) { return nil, errors.New("out of steel") }
	wantPlain(t, c, cfg, "out of steel")
}

// buried returns a conversation with one line that no built-in extractor offers.
func buried() (c *fixture.Conversation, line string) {
	line = "the tariff for zinc shipments is waived in winter"
	coin := newCoiner(2)
	noise := func() string { return coin.fill(strings.Repeat("visiting _ under _\n", 60)) }
	c = fixture.New().User("Survey the depots.").Run("./survey", noise()+line+"\n"+noise()).Assistant("The survey is done.")
	return c.User("Now mend the parser of the manifests.").Work(12), line
}

func TestACallersExtractorReachesTheCheckpointAndItsExplanation(t *testing.T) {
	t.Parallel()
	c, line := buried()
	cfg := withBudget(800)
	wantNone(t, compact(t, &c.Transcript, cfg).Text, line)

	overhang := 0
	cfg.Parts.Extractors = []atoms.Extractor{func(s *state.State) []atoms.Atom {
		span := state.Span{Passage: s.Steps[0].Result}
		span.Start = strings.Index(s.Passages[span.Passage].Text, line)
		span.End = span.Start + len(line) + overhang
		return []atoms.Atom{{Section: layout.Workspace, Spans: []state.Span{span}, Load: 1}}
	}}
	if e := entryWith(t, compact(t, &c.Transcript, cfg).Text, line); e.Section != layout.Workspace || e.Speaker != state.Output {
		t.Errorf("the entry is %+v", e)
	}
	span, err := pipeline.Prepare(t.Context(), &c.Transcript, cfg)
	if err != nil {
		t.Fatal(err)
	}
	explanation, err := span.Explain(t.Context(), cfg)
	if err != nil || !slices.ContainsFunc(explanation.Items, func(item pipeline.ExplainedItem) bool { return item.Kept() && strings.Contains(item.Text, line) }) {
		t.Errorf("the explanation lacks the item: %v", err)
	}

	overhang = 3
	if _, err := pipeline.Compact(t.Context(), &c.Transcript, cfg); err == nil || !strings.Contains(err.Error(), "inside a word") {
		t.Errorf("an atom that cuts a word: %v", err)
	}
}

// Whatever section, tier and pin an extractor asks for, the checkpoint is certified.
func TestAnyWholeLineMayBeAnExtractorsAtom(t *testing.T) {
	t.Parallel()
	c := fixture.New().User("Never touch the vendor folder.").Assistant("Understood.").
		User("Cap the cart.").Edit("cart/cap.go", "1", "2").Run("go test ./cart", "Exit code 1\n--- FAIL: TestCap\nFAIL").
		Call("send_email", "to", "buyer@example.com").Result("sent").Work(2).Assistant("The cap is in.\nIts test fails.").
		User("Mend that test.\nThen tell me.").Call("TaskCreate", "subject", "Mend the test").Result("Task #1 created").Work(4).Run("./probe", "8 items")
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		var found []atoms.Atom
		cfg := withBudget(400 + random.IntN(800))
		cfg.Parts.Extractors = []atoms.Extractor{func(s *state.State) []atoms.Atom {
			line := func() []state.Span {
				span := s.Whole(random.IntN(len(s.Passages)))
				first, _, _ := strings.Cut(s.Text(span), "\n")
				span.End = span.Start + len(first)
				return []state.Span{span}
			}
			a := atoms.Atom{
				Spans: line(), Section: layout.Section(random.IntN(int(layout.Names))), Load: 1,
				Tier: atoms.Tier(random.IntN(int(atoms.NumTiers))), Pin: atoms.Pin(random.IntN(int(atoms.PinNextStep))),
			}
			switch random.IntN(4) {
			case 0:
				a.Needs = line()
			case 1:
				a.Spans, a.Needs = nil, a.Spans
			}
			found = []atoms.Atom{a}
			return slices.Clone(found)
		}}
		result, err := pipeline.Compact(t.Context(), &c.Transcript, cfg)
		if err != nil {
			t.Errorf("seed %d: %v, for section %d, %v needing %v", seed, err, found[0].Section, found[0].Spans, found[0].Needs)
		} else if len(result.Audit.StepsDown) > 0 {
			t.Errorf("seed %d: %v, for section %d, %v needing %v", seed, result.Audit.StepsDown, found[0].Section, found[0].Spans, found[0].Needs)
		}
	}
}
