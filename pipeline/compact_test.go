package pipeline_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

func TestEverySampleCompactsUnderEveryStructureSelectorAndSolver(t *testing.T) {
	names, _ := fs.Glob(sample.FS(), "*.json")
	for _, name := range names {
		data, _ := fs.ReadFile(sample.FS(), name)
		source, err := transcript.Parse(data, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, structure := range []string{pipeline.Foundation, pipeline.Reference} {
			for i, selector := range []string{"threshold", "coverage", "energy", ""} {
				cfg := withBudget(1500)
				cfg.Structure, cfg.Selector, cfg.Solver = structure, selector, []string{"sparse", "cg", "dense"}[i%3]
				if audit := compact(t, source, cfg).Audit; audit.Solve.Solver != cfg.Solver || !audit.Certificate.SelectionConsistent || !audit.Certificate.CondensationExact {
					t.Errorf("%s, %s, %s: %+v", name, structure, selector, audit)
				}
			}
		}
	}
}

func TestRealLogsCompactAndVerify(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "native"), "*.gz"))
	for _, path := range paths {
		source, err := transcript.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if source.Requests() > 0 {
			compact(t, source, withBudget(2000))
			compact(t, source, pipeline.DefaultConfig())
		}
	}
}

func TestTheThresholdShrinksTheKeptSetAndMinKeepIsItsFloor(t *testing.T) {
	for _, structure := range []string{pipeline.Foundation, pipeline.Reference} {
		kept := func(threshold float64, minKeep int) int {
			cfg := withBudget(6000)
			cfg.Structure, cfg.SelectionThreshold, cfg.MinKeep = structure, &threshold, minKeep
			return compact(t, session(t), cfg).Audit.Kept
		}
		low, middle, high := kept(0, 0), kept(0.9, 0), kept(1, 0)
		if low <= middle || middle < high {
			t.Errorf("%s keeps %d, %d and %d as the threshold rises", structure, low, middle, high)
		}
		if floor := kept(1, 70); floor < 70 || floor <= high {
			t.Errorf("%s keeps %d with minKeep 70, and %d without", structure, floor, high)
		}
	}
}

func TestTermWeightZeroDropsBareNames(t *testing.T) {
	cfg := withBudget(4000)
	wantAll(t, compact(t, session(t), cfg).Text, "] names:")
	cfg.TermWeight = 0
	wantNone(t, compact(t, session(t), cfg).Text, "] names:")
}

func TestConcurrentCallsGiveTheSameBytes(t *testing.T) {
	source, cfg := session(t), withBudget(2500)
	want := compact(t, source, cfg)
	span, err := pipeline.Prepare(t.Context(), source, cfg)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			got, err := span.Compact(t.Context(), cfg)
			if i%2 == 0 {
				got, err = pipeline.Compact(t.Context(), source, cfg)
			}
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	group.Wait()
}

func TestTheVerbatimBlockHoldsRequestsAndIsNotRepeated(t *testing.T) {
	source := session(t)
	result := compact(t, source, pipeline.DefaultConfig())
	if !result.Audit.Certificate.UserMessagesVerbatim {
		t.Error("not every request is whole")
	}
	said := map[int]bool{}
	for _, e := range entries(t, result.Text) {
		if e.Speaker == state.Assistant && said[e.Seq] {
			t.Errorf("message %d is shown twice", e.Seq)
		}
		said[e.Seq] = said[e.Seq] || e.Speaker == state.Assistant
	}
	cfg := pipeline.DefaultConfig()
	cfg.VerbatimTokens = 0
	if off := compact(t, source, cfg); result.Audit.Tokens < 15000 || off.Audit.Tokens > 6000 {
		t.Errorf("%d tokens with the block, and %d without", result.Audit.Tokens, off.Audit.Tokens)
	}
}

func TestSupportsBeyondTheirShareAreDemotedAndCounted(t *testing.T) {
	c := fixture.New()
	for name := range strings.FieldsSeq("alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa") {
		c.User("Never restart the " + name + " cluster during business hours, whatever the pager says.").Work(2)
	}
	if audit := compact(t, &c.Transcript, withBudget(500)).Audit; audit.DemotedSupports == 0 || audit.Supports < 3 {
		t.Errorf("%d supports, %d demoted", audit.Supports, audit.DemotedSupports)
	}
	if audit := compact(t, &c.Transcript, pipeline.DefaultConfig()).Audit; audit.DemotedSupports != 0 {
		t.Errorf("%d demoted with room for all", audit.DemotedSupports)
	}
}

func TestImagesAreTheNewestWithoutDuplicates(t *testing.T) {
	c := fixture.New().User("Match these mock-ups.").Work(8)
	for _, key := range []string{"a", "b", "c", "b"} {
		c.Add(transcript.Message{Kind: transcript.Request, Text: "and this", Images: []transcript.Image{{Key: key}}})
	}
	cfg := withBudget(800)
	cfg.MaxRetainedImages = 2
	if diff := cmp.Diff([]transcript.Image{{Key: "b"}, {Key: "c"}}, compact(t, &c.Transcript, cfg).Images); diff != "" {
		t.Error(diff)
	}
}

func TestABrokenStructureStepsDownToPlainText(t *testing.T) {
	cfg := withBudget(2000)
	cfg.Parts.Structure = pipeline.OnFoundation(map[atoms.Family]float64{atoms.Similar: math.Inf(1)})
	source := session(t)
	result, err := pipeline.Compact(t.Context(), source, cfg)
	if err != nil {
		t.Fatal(err)
	}
	if steps := result.Audit.StepsDown; len(steps) != 1 || steps[0].To != pipeline.RungPlain || result.Audit.Certificate.StructureChecks != nil {
		t.Errorf("audit %+v", result.Audit)
	}
	if certificate, err := checkpoint.Verify(result.Text, source.Messages, nil); err != nil || certificate.Err() != nil {
		t.Error(err, certificate.Err())
	}
	wantAll(t, result.Text, "never change the journal record format", "git status --short")
}

func TestRefusalsAreTyped(t *testing.T) {
	off := pipeline.DefaultConfig()
	off.Mode = pipeline.ModeOff
	for reason, c := range map[pipeline.RefusalReason]struct {
		source *transcript.Transcript
		cfg    pipeline.Config
	}{
		pipeline.Off:            {session(t), off},
		pipeline.BudgetTooSmall: {session(t), withBudget(5)},
		pipeline.CannotShrink:   {&fixture.New().User("Hi").Assistant("Hello.").Transcript, pipeline.DefaultConfig()},
		pipeline.NothingToDo:    {&fixture.New().Say(transcript.System, "Be brief.").Transcript, pipeline.DefaultConfig()},
		pipeline.NoNextStep:     {&fixture.New().Result("stray output").Transcript, pipeline.DefaultConfig()},
	} {
		_, err := pipeline.Compact(t.Context(), c.source, c.cfg)
		wantRefusal(t, err, reason)
	}
}

func TestCancellationAndASolversLimitAreErrors(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pipeline.Compact(ctx, session(t), withBudget(2000)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	cfg := withBudget(2000)
	cfg.Solver = "dense"
	long := fixture.New()
	for i := range 4000 {
		long.User(fmt.Sprint("Audit account ", i)).Assistant("It is in order.")
	}
	if _, err := pipeline.Compact(t.Context(), &long.Transcript, cfg); !errors.Is(err, kkt.ErrTooLarge) {
		t.Errorf("too large for dense: %v", err)
	}
}

func TestConfigErrorsNameTheKey(t *testing.T) {
	for input, key := range map[string]string{
		`{"minkep": 3}`: "minkep", `{"minKeep": -1}`: "minKeep", `{"minKeep": "8"}`: "minKeep", `{"selectionThreshold": 1.5}`: "selectionThreshold",
		`{"solver": "qr"}`: "solver", `{"tools": {"sh": "walk"}}`: "tools", "{\n\"budget\": ,}": "line 2", "": "line 1", "{} {}": "line 1", "[]": "configuration",
	} {
		_, err := pipeline.ParseConfig([]byte(input))
		if got, ok := errors.AsType[*pipeline.ConfigError](err); !ok || got.Key != key {
			t.Errorf("%s: got %v, want an error for %s", input, err, key)
		}
	}
}

func TestConfigSurvivesJSON(t *testing.T) {
	want, threshold := withBudget(1234), 0.0
	want.SelectionThreshold, want.RecallTool, want.Tools = &threshold, false, state.Tools{"sandbox": state.Run}
	data, _ := json.Marshal(want)
	got, err := pipeline.ParseConfig(data)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestExplainAgreesWithTheAudit(t *testing.T) {
	cfg := withBudget(2000)
	span, err := pipeline.Prepare(t.Context(), session(t), cfg)
	if err != nil {
		t.Fatal(err)
	}
	explanation, err := span.Explain(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	kept := 0
	for _, item := range explanation.Items {
		if item.Kept() {
			kept++
		}
		if item.Displacement < -1e-9 || item.Load > 0 && item.Displacement == 0 {
			t.Errorf("displacement out of place: %+v", item)
		}
	}
	if audit := compact(t, session(t), cfg).Audit; kept != audit.Kept || len(explanation.Items) != audit.Candidates {
		t.Errorf("explained %d of %d, kept %d of %d", kept, len(explanation.Items), audit.Kept, audit.Candidates)
	}
}

// Checkpoints that users have stored must open in every later release.
func TestAStoredVersion1CheckpointIsCarried(t *testing.T) {
	stored, err := os.ReadFile("testdata/v1.md")
	if err != nil {
		t.Fatal(err)
	}
	result := compact(t, &after(string(stored)).Work(30).Transcript, withBudget(4000))
	wantAll(t, result.Text, "[111] user", "never change the journal record format", "to-do (open): Add the ferry_paused_hosts gauge", "(latest run, exit 2)")
	if len(result.Audit.Warnings) > 0 {
		t.Error(result.Audit.Warnings)
	}
}

func BenchmarkCompact(b *testing.B) {
	source := session(b)
	for b.Loop() {
		if _, err := pipeline.Compact(b.Context(), source, pipeline.DefaultConfig()); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAFocusLeavesTheRules(t *testing.T) {
	cfg := withBudget(1000)
	cfg.Focus = "why was Lease too slow?"
	wantAll(t, strings.ToLower(compact(t, session(t), cfg).Text), "never change the journal record format")
}

func TestAConfigurationHoldsWeights(t *testing.T) {
	cfg, err := pipeline.ParseConfig([]byte(`{"budget": 1500, "weights": {"loads": {"age": 3}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if compact(t, session(t), cfg).Text == compact(t, session(t), withBudget(1500)).Text {
		t.Error("the weights change nothing")
	}
	if _, err := pipeline.ParseConfig([]byte(`{"weights": {"loads": {"aeg": 3}}}`)); err == nil {
		t.Error("an unknown coefficient is accepted")
	}
}
