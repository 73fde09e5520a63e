package experiments

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline"
)

func ExampleParseValues() {
	fmt.Println(ParseValues[float64]("0.5, 0:0.3:0.1"))
	fmt.Println(ParseValues[int]("500:5000:x2,1000"))
	// Output:
	// [0 0.1 0.2 0.3 0.5] <nil>
	// [500 1000 2000 4000] <nil>
}

func TestBadLists(t *testing.T) {
	for list, want := range map[string]string{
		"":        "not a number",
		"1,NaN":   "not a number",
		"1:2":     "FROM:TO:STEP",
		"1.5":     "not a whole number",
		"5:1:1":   "does not rise",
		"1:5:0":   "does not rise",
		"0:8:x2":  "does not rise",
		"1:1e9:1": "more than 10000",
	} {
		if _, err := ParseValues[int](list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", list, err, want)
		}
	}
}

func TestSettingsAreEveryCombination(t *testing.T) {
	base := pipeline.DefaultConfig()
	base.Solver = "cg"
	settings, err := Grid{Budgets: []int{900, 500}, MinKeeps: []int{1, 2}, Structures: []string{pipeline.Foundation, pipeline.Reference}}.Settings(base)
	distinct, fine := map[string]bool{}, map[string]int{}
	for _, cfg := range settings {
		distinct[fmt.Sprint(cfg.Structure, cfg.Budget, cfg.MinKeep, cfg.Threshold())] = true
		if cfg.Threshold() >= 0.8 {
			fine[cfg.Structure]++
		}
	}
	if len(settings) != 2*2*2*9 || len(distinct) != len(settings) || settings[0].Solver != "cg" {
		t.Fatalf("%d settings, %d distinct, error %v", len(settings), len(distinct), err)
	}
	if fine[pipeline.Foundation] != 0 || fine[pipeline.Reference] == 0 {
		t.Errorf("thresholds from 0.8 up, by structure: %v", fine)
	}
}

func TestBadGrids(t *testing.T) {
	for key, grid := range map[string]Grid{
		"budget":             {Budgets: []int{500, 0}},
		"selectionThreshold": {Thresholds: []float64{2}},
		"selector":           {Selectors: []string{"best"}},
		"grid":               {MinKeeps: make([]int, 9999), Thresholds: make([]float64, 9999)},
	} {
		_, err := grid.Settings(pipeline.DefaultConfig())
		if bad, ok := errors.AsType[*pipeline.ConfigError](err); !ok || bad.Key != key {
			t.Errorf("error %v, want one about %s", err, key)
		}
	}
}
