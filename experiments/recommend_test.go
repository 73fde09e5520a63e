package experiments

import (
	"math"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

// outcome is a setting's size, with the hundredths of the identifiers that it
// keeps in each transcript, and of the requests in all.
type outcome struct {
	budget      int
	threshold   float64
	tokens      int
	identifiers []int
	requests    int
	probes      int // 0 for no labels
}

func resultOf(projects []string, outcomes ...outcome) *Result {
	r := new(Result)
	r.Names, _ = measureNames(nil)
	var settings []Setting
	for _, o := range outcomes {
		cfg := pipeline.DefaultConfig()
		cfg.Budget, cfg.SelectionThreshold = o.budget, &o.threshold
		settings = append(settings, Setting{Config: cfg})
	}
	var trials [][][]Trial
	for t, project := range projects {
		r.Transcripts = append(r.Transcripts, Transcript{Project: project, Cuts: 1})
		var cut []Trial
		for _, o := range outcomes {
			trial := Trial{Tallies: make(ByMeasure[stats.Tally], Custom)}
			trial.observe(retention.Score{
				Probes:      retention.Count{Kept: o.probes, Of: min(o.probes, 1) * 100},
				Identifiers: retention.Count{Kept: o.identifiers[t], Of: 100}, Requests: retention.Count{Kept: o.requests, Of: 100},
				Tokens: o.tokens, SpanTokens: 10000,
			})
			cut = append(cut, trial)
		}
		trials = append(trials, [][]Trial{cut})
	}
	r.summarise(settings, trials)
	return r
}

func TestRecommendMeetsTheTarget(t *testing.T) {
	r := resultOf([]string{""},
		outcome{tokens: 100, identifiers: []int{40}, requests: 90},
		outcome{tokens: 200, identifiers: []int{70}, requests: 90},
		outcome{tokens: 250, identifiers: []int{60}, requests: 90},
		outcome{tokens: 300, identifiers: []int{89}, requests: 50},
		outcome{tokens: 400, identifiers: []int{89}, requests: 90},
		outcome{tokens: 900, identifiers: []int{90}, requests: 90},
	)
	for _, test := range []struct {
		target Target
		tokens float64
		met    bool
	}{
		{Target{}, 900, true}, // 300 loses requests, and 400 is off the front
		{Target{Measure: "Requests"}, 100, true},
		{Target{Compression: 0.026}, 200, true},
		{Target{Retention: 0.6}, 200, true},
		{Target{Retention: 0.95}, 900, false},
		{Target{Tokens: 260}, 200, true},
		{Target{Tokens: 50}, 100, false},
	} {
		rec, err := r.Recommend(test.target)
		if err != nil || rec.Row.Mean(Tokens) != test.tokens || rec.Met != test.met {
			t.Fatalf("%v: got %+v, error %v", test.target, rec, err)
		}
		if len(rec.Front) != 4 && rec.Quality == Retention || !slices.Contains(rec.Front, rec.Row) {
			t.Errorf("%v: %d settings on the front, want those of 100, 200, 300 and 900 tokens", test.target, len(rec.Front))
		}
		if rec.Folds != 0 || rec.HeldOut[Retention].Known() {
			t.Errorf("%v: one transcript was checked on itself", test.target)
		}
	}
	if _, err := r.Recommend(Target{Retention: 0.5, Tokens: 100}); err == nil {
		t.Error("two targets were accepted")
	}
}

func TestLabelsDecideAndNothingIsGivenUpInSilence(t *testing.T) {
	r := resultOf([]string{""},
		outcome{tokens: 1000, identifiers: []int{80}, requests: 90, probes: 70},
		outcome{tokens: 1001, identifiers: []int{75}, requests: 90, probes: 77},
		outcome{tokens: 4000, identifiers: []int{95}, requests: 99, probes: 95},
	)
	for measure, want := range map[string]struct {
		row   int
		gives Sacrifice
	}{
		"":            {1, Sacrifice{Retention, r.Rows[0]}},
		"identifiers": {0, Sacrifice{Probes, r.Rows[1]}},
	} {
		rec, err := r.Recommend(Target{Measure: measure, Tokens: 2000})
		if err != nil || rec.Row != r.Rows[want.row] || !slices.Equal(rec.Sacrifices, []Sacrifice{want.gives}) {
			t.Errorf("by %q: %+v, %v", measure, rec, err)
		}
	}
	if _, err := r.Recommend(Target{Measure: "tokens"}); err == nil {
		t.Error("a size was accepted as a measure of retention")
	}
}

func TestAFewTokensAreNotWorthAnotherMeasure(t *testing.T) {
	r := resultOf([]string{""},
		outcome{tokens: 990, identifiers: []int{80}, requests: 50},
		outcome{tokens: 995, identifiers: []int{80}, requests: 60},
	)
	for tokens, want := range map[int]int{992: 0, 1000: 1} {
		if rec, err := r.Recommend(Target{Tokens: tokens}); err != nil || rec.Row != r.Rows[want] {
			t.Errorf("within %d tokens: %+v, %v", tokens, rec, err)
		}
	}
}

// The second setting wins only through project a. Its two transcripts would vouch
// for each other if they were left out one at a time.
func TestHeldOutEstimateExposesALuckyChoice(t *testing.T) {
	rec, err := resultOf([]string{"a", "a", "b", "c"},
		outcome{tokens: 100, identifiers: []int{50, 50, 50, 50}},
		outcome{tokens: 100, identifiers: []int{100, 100, 40, 40}},
	).Recommend(Target{Tokens: 100})
	if err != nil {
		t.Fatal(err)
	}
	if got := rec.HeldOut[Retention].Mean; math.Abs(got-0.45) > 1e-12 || math.Abs(rec.Row.Mean(Retention)-0.7) > 1e-12 {
		t.Errorf("retention %v, and %v when left out; want 0.7 and 0.45", rec.Row.Mean(Retention), got)
	}
	if !rec.ByProject || rec.Folds != 3 || rec.Agreeing != 2 {
		t.Errorf("%d of %d folds agree, by project: %v", rec.Agreeing, rec.Folds, rec.ByProject)
	}
}

func TestSafeThresholdHoldsAtEveryBudget(t *testing.T) {
	r := resultOf([]string{""},
		outcome{1000, 0, 1000, []int{60}, 80, 0}, outcome{1000, 0.1, 1000, []int{60}, 80, 0}, outcome{1000, 0.2, 900, []int{60}, 80, 0},
		outcome{2000, 0, 2000, []int{90}, 80, 0}, outcome{2000, 0.1, 1500, []int{89}, 80, 0}, outcome{2000, 0.2, 900, []int{89}, 70, 0},
	)
	if got := r.SafeThreshold(r.ThresholdCurves(pipeline.DefaultConfig())); got != 0.1 {
		t.Errorf("got %v, want 0.1", got)
	}
}
