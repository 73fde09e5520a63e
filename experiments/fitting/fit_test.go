package fitting_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/fitting"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// The sorts of line in a reply. A successor needs those of one sort.
const (
	questions = "Who owns the %s queue?"
	guesses   = "Perhaps the %s queue holds 70 jobs."
	findings  = "The `%s` queue is fixed."
)

// labelled returns a conversation whose reply has lines of every sort, in a random order, and
// a probe for each line of the needed sort.
func labelled(project string, seed uint64, needed string) retention.Source {
	random := rand.New(rand.NewPCG(seed, 0))
	var probes []retention.Probe
	reply := "Here is what there is to say about each of the queues, in no special order.\n"
	for range 90 {
		name := make([]byte, 8)
		for i := range name {
			name[i] = byte('a' + random.IntN(26))
		}
		sort := []string{questions, guesses, findings}[random.IntN(3)]
		line := fmt.Sprintf(sort, name)
		reply += "\n- " + line
		if sort == needed {
			probes = append(probes, retention.Probe{Evidence: []string{line}})
		}
	}
	c := fixture.New().User("Go through the queues.").Work(4).Assistant(reply).
		User("Is the dashboard up again?").Assistant("It is up.").User("Write all of this up for the team, please.")
	cases := []retention.Case{{Past: &c.Transcript, Identifiers: []string{"handleCaseA4"}, Probes: probes}}
	return retention.Source{Name: fmt.Sprint("talk", seed), Project: project, Cases: func() ([]retention.Case, error) { return cases, nil }}
}

func fit(t *testing.T, opts fitting.Options, sources ...retention.Source) *fitting.Result {
	t.Helper()
	result, err := fitting.Fit(t.Context(), sources, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func report(t *testing.T, result *fitting.Result) string {
	t.Helper()
	var b strings.Builder
	if err := result.WriteReport(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestAFitRecoversAPlantedPreference(t *testing.T) {
	t.Parallel()
	var progress []string
	opts := fitting.Options{Budgets: []int{600}, Folds: 2, Progress: func(done, total int) { progress = append(progress, fmt.Sprint(done, "/", total)) }}
	result := fit(t, opts, labelled("shop", 1, questions), labelled("bank", 2, questions), labelled("mail", 3, questions))
	if err := result.Weights.Validate(); err != nil {
		t.Error(err)
	}
	if loads := result.Weights.Loads; loads["question"] < 0.5 || loads["backtick"] >= 0 || loads["number"] >= 0 {
		t.Errorf("question %v, backtick %v, number %v", loads["question"], loads["backtick"], loads["number"])
	}
	if row := result.Rows[0]; row.Probes.Mean < 0.7 || row.OverBase.Mean < 0.3 {
		t.Errorf("held out, it keeps %v of the probes, which is %v more than the defaults", row.Probes.Mean, row.OverBase.Mean)
	}
	if want := []string{"1/3", "2/3", "3/3"}; !slices.Equal(progress, want) {
		t.Errorf("progress %v, want %v", progress, want)
	}
	text := report(t, result)
	for _, part := range slices.Concat([]string{"3 cuts of 3 projects", "2 folds", fmt.Sprintf("%.3f", result.Rows[0].Probes.Mean),
		fmt.Sprintf("%+.3f", result.Weights.Loads["assistant.question"]), string(atoms.Similar)}, atoms.NameFeatures()) {
		if !strings.Contains(text, part) {
			t.Errorf("the report lacks %q:\n%s", part, text)
		}
	}
}

// Each project needs a sort of line that the other does not. A fit that never saw a project
// cannot know its sort; one that saw another of its transcripts does.
func TestAProjectIsHeldOutWhole(t *testing.T) {
	t.Parallel()
	opts := fitting.Options{Budgets: []int{650}, Folds: 2}
	heldOut := func(projects ...string) float64 {
		return fit(t, opts, labelled(projects[0], 1, questions), labelled(projects[1], 2, questions),
			labelled(projects[2], 3, guesses), labelled(projects[3], 4, guesses)).Rows[0].Probes.Mean
	}
	apart, mixed := heldOut("shop", "shop", "bank", "bank"), heldOut("shop", "bank", "shop", "bank")
	t.Logf("apart %.2f, mixed %.2f", apart, mixed)
	if apart > mixed-0.15 {
		t.Errorf("it keeps %.2f of the probes with the projects apart, and %.2f with them mixed", apart, mixed)
	}
}

func TestOneProjectIsFittedWithoutAClaimOfGainAndAlwaysAlike(t *testing.T) {
	t.Parallel()
	sources := []retention.Source{labelled("shop", 1, questions), labelled("shop", 2, questions)}
	result := fit(t, fitting.Options{}, sources...)
	if result.Folds != 1 || len(result.Rows) > 0 || !strings.Contains(report(t, result), "the gain is not known") {
		t.Errorf("%d folds:\n%s", result.Folds, report(t, result))
	}
	if diff := cmp.Diff(result.Weights, fit(t, fitting.Options{}, sources...).Weights); diff != "" {
		t.Error(diff)
	}
}

func TestAProjectWithoutProbesIsInNoFold(t *testing.T) {
	t.Parallel()
	opts := fitting.Options{Budgets: []int{600}, Folds: 2}
	unlabelled := labelled("mail", 3, "")
	cases, _ := unlabelled.Cases()
	cases[0].Identifiers = []string{"dashboard"} // which every checkpoint has
	sources := []retention.Source{labelled("shop", 1, questions), labelled("bank", 2, questions), unlabelled}
	for _, source := range sources[:2] {
		cases, _ := source.Cases()
		cases[0].Identifiers = []string{"neverSaid"}
	}
	if result := fit(t, opts, sources...); result.Projects != 2 || result.Cuts != 3 || result.Rows[0].Identifiers.Mean != 0 {
		t.Errorf("%d projects, %d cuts, and identifiers %v", result.Projects, result.Cuts, result.Rows[0].Identifiers.Mean)
	}
}

func TestABadSetOrSettingIsAnError(t *testing.T) {
	t.Parallel()
	good := labelled("shop", 1, questions)
	unreadable := retention.Source{Cases: func() ([]retention.Case, error) { return nil, errors.New("talk.json: line 3") }}
	empty := retention.Source{Name: "empty talk", Cases: func() ([]retention.Case, error) { return []retention.Case{{Past: &transcript.Transcript{}}}, nil }}
	unfound := labelled("shop", 2, questions)
	cases, _ := unfound.Cases()
	cases[0].Probes = []retention.Probe{{Evidence: []string{"words that nobody said"}}}
	for _, c := range []struct {
		sources []retention.Source
		opts    fitting.Options
		want    string
	}{
		{nil, fitting.Options{}, "no cut has a probe"},
		{[]retention.Source{labelled("shop", 1, "")}, fitting.Options{}, "no cut has a probe"},
		{[]retention.Source{unfound}, fitting.Options{}, "evidence"},
		{[]retention.Source{good, unreadable}, fitting.Options{}, "talk.json: line 3"},
		{[]retention.Source{good, empty}, fitting.Options{}, "empty talk: the conversation has no messages"},
		{[]retention.Source{good}, fitting.Options{Base: &pipeline.Config{Solver: "abacus"}}, "abacus"},
		{[]retention.Source{good}, fitting.Options{Budgets: []int{2000, 0}}, "budgets"},
		{[]retention.Source{good}, fitting.Options{Folds: -1}, "folds"},
	} {
		if _, err := fitting.Fit(t.Context(), c.sources, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fitting.Fit(ctx, []retention.Source{good}, fitting.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
