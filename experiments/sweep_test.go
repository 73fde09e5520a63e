package experiments_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/pipeline"
)

func Example() {
	sources, err := retention.Open(sample.FS(), 2) // or os.DirFS("logs")
	if err != nil {
		fmt.Println(err)
		return
	}
	sweep := experiments.Sweep{
		Base:          pipeline.DefaultConfig(),
		Grid:          experiments.Grid{Budgets: []int{500, 3000}, Thresholds: []float64{0.01, 0.5}, MinKeeps: []int{8}},
		SkipAblations: true,
	}
	result, err := sweep.Run(context.Background(), sources)
	if err != nil {
		fmt.Println(err)
		return
	}
	advice, err := result.Recommend(experiments.Target{Tokens: 500})
	fmt.Println(result.Cuts(), "cuts; budget", advice.Row.Config.Budget, err)
	// Output: 8 cuts; budget 500 <nil>
}

func bundled(t *testing.T) []retention.Source {
	t.Helper()
	sources, err := retention.Open(sample.FS(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func smallSweep(budgets ...int) experiments.Sweep {
	grid := experiments.Grid{Budgets: budgets, Thresholds: []float64{0, 0.5}, MinKeeps: []int{0}}
	return experiments.Sweep{Base: pipeline.DefaultConfig(), Grid: grid}
}

func TestRowsMatchSeparateCompactions(t *testing.T) {
	sources := bundled(t)[:2]
	result, err := smallSweep(1500).Run(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	control := result.Select(experiments.Control)[0]
	for _, row := range result.Select(experiments.Candidate, experiments.Ablation) {
		var tokens, retained float64
		for _, source := range sources {
			cases, _ := source.Cases()
			compacted, err := pipeline.Compact(t.Context(), cases[0].Past, row.Config)
			if err != nil {
				t.Fatal(err)
			}
			names := retention.NewScorer(cases[0]).Score(compacted.Text).Identifiers
			tokens += float64(retention.NewScorer(cases[0]).Score(compacted.Text).Tokens) / 2
			retained += float64(names.Kept) / float64(names.Of) / 2
		}
		if row.Mean(experiments.Tokens) != tokens || math.Abs(row.Mean(experiments.Retention)-retained) > 1e-12 {
			t.Errorf("%s: %v, want %v tokens and retention %v", row.Method, row.Estimates, tokens, retained)
		}
		if change := row.Changes[experiments.Tokens].Mean; row.Role == experiments.Ablation && change != tokens-control.Mean(experiments.Tokens) {
			t.Errorf("%s: a change of %v tokens", row.Method, change)
		}
	}
	if loose, tight := result.Rows[0], result.Rows[1]; tight.Mean(experiments.Kept) >= loose.Mean(experiments.Kept) {
		t.Error("a higher threshold kept as many items")
	}
}

func TestComparisonsLeaveOutACallersParts(t *testing.T) {
	rowsWith := func(parts pipeline.Parts) []*experiments.Row {
		sweep := smallSweep(1500)
		sweep.Base.Parts, sweep.SkipAblations = parts, true
		result, err := sweep.Run(t.Context(), bundled(t)[3:])
		if err != nil {
			t.Fatal(err)
		}
		return result.Select(experiments.Default, experiments.Current)
	}
	own, usual := rowsWith(pipeline.Parts{Selector: shortest{}, Extractors: []atoms.Extractor{alarms}}), rowsWith(pipeline.Parts{})
	if own[0].Mean(experiments.Tokens) != usual[0].Mean(experiments.Tokens) || own[1].Mean(experiments.Kept) == usual[1].Mean(experiments.Kept) {
		t.Errorf("with the parts %v and %v, without them %v and %v", own[0].Estimates, own[1].Estimates, usual[0].Estimates, usual[1].Estimates)
	}
}

func TestARefusalKeepsNothingAndHasNoSize(t *testing.T) {
	result, err := smallSweep(5).Run(t.Context(), bundled(t)[:1])
	if err != nil {
		t.Fatal(err)
	}
	if row := result.Rows[0]; row.Failed != 1 || row.Mean(experiments.Retention) != 0 || row.Estimates[experiments.Tokens].Known() {
		t.Errorf("%d failed, estimates %v", row.Failed, row.Estimates)
	}
	_, err = result.Recommend(experiments.Target{})
	if _, ok := errors.AsType[*pipeline.Refusal](err); !ok {
		t.Errorf("a recommendation among refusals gave %v", err)
	}
}

func TestUnreadableSourcesAreSkipped(t *testing.T) {
	torn := errors.New("torn")
	broken := retention.Source{Cases: func() ([]retention.Case, error) { return nil, torn }}
	var heard []error
	var progress []int
	sweep := smallSweep(500)
	sweep.OnSkip = func(err error) { heard = append(heard, err) }
	sweep.OnProgress = func(done, _ int) { progress = append(progress, done) }
	result, err := sweep.Run(t.Context(), []retention.Source{broken, bundled(t)[0]})
	if err != nil || result.Cuts() != 1 || !slices.Equal(heard, []error{torn}) || !slices.Equal(result.Skipped, heard) || !slices.Equal(progress, []int{1, 2}) {
		t.Errorf("error %v, skipped %v, progress %v", err, heard, progress)
	}
	if _, err := sweep.Run(t.Context(), []retention.Source{broken}); !errors.Is(err, experiments.ErrNoTranscripts) {
		t.Errorf("nothing readable gave %v", err)
	}
}

func TestCancellationStopsTheSweep(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	sweep := smallSweep(500)
	sweep.OnProgress = func(int, int) { cancel() }
	if result, err := sweep.Run(ctx, bundled(t)); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("result %v, error %v", result, err)
	}
}

// The wanted figures are those published with the set, from another implementation.
func TestBaselinesMatchThePublishedFigures(t *testing.T) {
	sources, err := retention.Open(os.DirFS(shareddata.Path(t, "retention")), 0)
	if err != nil {
		t.Fatal(err)
	}
	sweep := smallSweep(2000)
	sweep.SkipAblations = true
	result, err := sweep.Run(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	var got [][2]float64
	for _, row := range result.Select(experiments.Baseline)[:2] {
		got = append(got, [2]float64{row.Mean(experiments.Retention), row.Mean(experiments.Probes)})
	}
	near := cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 0.01 })
	if diff := cmp.Diff([][2]float64{{0.41, 0.36}, {0.50, 0.52}}, got, near); diff != "" {
		t.Error(diff)
	}
}
