package pipeline_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

func TestTheNumberOfCoresDoesNotChangeTheBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	source, cfg := session(t), withBudget(2500)
	want := compact(t, source, cfg).Text
	runtime.GOMAXPROCS(7)
	if diff := cmp.Diff(want, compact(t, source, cfg).Text); diff != "" {
		t.Error(diff)
	}
}

func TestEveryEntryWasKeptByARoundOrIsNeededByOneThatWas(t *testing.T) {
	t.Parallel()
	span, err := pipeline.Prepare(t.Context(), session(t), pipeline.DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	type citation struct {
		seq     int
		speaker state.Speaker
	}
	set := span.Candidates()
	for _, budget := range []int{600, 3000, 9000} {
		explanation, err := span.Explain(t.Context(), withBudget(budget))
		if err != nil {
			t.Fatal(err)
		}
		chosen, names := map[citation]bool{}, []string{}
		for _, item := range explanation.Items {
			switch {
			case !item.Kept():
			case item.Atom < 0:
				names = append(names, item.Text)
			default:
				for _, atom := range append([]int{item.Atom}, set.Requires[item.Atom]...) {
					for _, shown := range set.Atoms[atom].Spans {
						p := &set.Passages[shown.Passage]
						chosen[citation{p.Seq, p.Speaker}] = true
					}
				}
			}
		}
		result, err := span.Compact(t.Context(), withBudget(budget))
		if err != nil {
			t.Fatal(err)
		}
		doc, _, err := checkpoint.Parse(result.Text)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range doc.Entries {
			if !chosen[citation{e.Seq, e.Speaker}] {
				t.Errorf("budget %d: no round chose %+v", budget, e)
			}
		}
		if slices.Sort(names); !slices.Equal(names, doc.Names.Names) {
			t.Errorf("budget %d: the names are %v, and the round kept %v", budget, doc.Names.Names, names)
		}
	}
}
