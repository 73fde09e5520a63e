package condense_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/kkt"
)

type referenceInput struct {
	Items []struct {
		SourceUnit, Kind int
		Load             float64
	}
	Supports  []int
	Threshold float64
	MinKeep   int
}

type referenceOutput struct {
	Components                    [][]int
	Pinned, Kept                  []int
	Displacements, Multipliers    []float64
	ReducedStiffness              [][]float64
	ReducedLoad                   []float64
	MinKeptScore, MaxDroppedScore float64
}

func runReference(t *testing.T, in referenceInput, solver kkt.Solver) referenceOutput {
	items := make([]fem.Item, len(in.Items))
	for i, item := range in.Items {
		items[i] = fem.Item{Unit: item.SourceUnit, Kind: item.Kind, Load: item.Load}
	}
	s := fem.Reference(items, in.Supports)
	result := must(condense.Reduce(t.Context(), s, nil, condense.Options{
		Selector: condense.Threshold{}, Budget: condense.Unlimited,
		Threshold: in.Threshold, MinKeep: in.MinKeep, CountSupports: true,
	}, solver))(t)
	condensed := must(condense.Onto(t.Context(), result.Response.System, result.Nodes(), solver))(t)

	out := referenceOutput{
		Components:    s.Components(),
		Kept:          result.Kept,
		Displacements: result.Response.U[:len(items)],
		Multipliers:   result.Response.Lambda,
		ReducedLoad:   must(condensed.Load(t.Context()))(t),
	}
	for _, support := range result.Response.System.Supports {
		out.Pinned = append(out.Pinned, support.Node)
	}
	stiffness := must(condensed.Stiffness(t.Context()))(t)
	for i := range result.Kept {
		out.ReducedStiffness = append(out.ReducedStiffness, mat.Row(nil, i, stiffness))
	}
	var kept []float64
	for _, d := range result.Decisions {
		if d.Kept() {
			kept = append(kept, d.Score)
		} else {
			out.MaxDroppedScore = max(out.MaxDroppedScore, d.Score)
		}
	}
	out.MinKeptScore = slices.Min(kept)
	return out
}

func checkEverySolver(t *testing.T, label string, data []byte) {
	var golden struct {
		Input  referenceInput
		Output referenceOutput
	}
	if err := json.Unmarshal(data, &golden); err != nil {
		t.Fatal(err)
	}
	for _, name := range kkt.Names() {
		t.Run(label+"/"+name, func(t *testing.T) {
			got := runReference(t, golden.Input, must(kkt.ByName(name))(t))
			if diff := cmp.Diff(golden.Output, got, cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReferenceMatchesTheOriginal(t *testing.T) {
	paths := must(filepath.Glob(filepath.Join(shareddata.Path(t, "golden"), "*.json")))(t)
	if len(paths) == 0 {
		t.Fatal("no golden cases")
	}
	for _, path := range paths {
		checkEverySolver(t, filepath.Base(path), must(os.ReadFile(path))(t))
	}
}

// Three items in a chain of stiffness 0.5, and one alone. The chain's springs
// carry 0.75 and 0.25, and two in series have stiffness 0.25.
func TestReferenceMatchesAWorkedCase(t *testing.T) {
	checkEverySolver(t, "chain", []byte(`{
		"input": {
			"items": [
				{"sourceUnit": 0, "kind": 0, "load": 1}, {"sourceUnit": 1, "kind": 1, "load": 0.5},
				{"sourceUnit": 2, "kind": 2, "load": 0.25}, {"sourceUnit": 9, "kind": 3, "load": 0.1}],
			"supports": [0], "threshold": 0.9, "minKeep": 3},
		"output": {
			"components": [[0, 1, 2], [3]], "pinned": [0, 3], "kept": [0, 2, 3],
			"displacements": [1, 2.5, 3, 1], "multipliers": [1.75, 0.1],
			"reducedStiffness": [[0.25, -0.25, 0], [-0.25, 0.25, 0], [0, 0, 0]],
			"reducedLoad": [1.25, 0.5, 0.1], "minKeptScore": 1, "maxDroppedScore": 2.5}}`))
}
