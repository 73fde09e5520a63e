package experiments_test

// These examples use only public packages: a test in package internal also runs this file
// as a module of its own.

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"sync/atomic"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func session() *transcript.Transcript {
	return must(transcript.ReadFile("../internal/sample/session.json"))
}

// compactWith compacts a sample conversation to 2,000 tokens.
func compactWith(parts pipeline.Parts) *pipeline.Result {
	return must(pipeline.Compact(context.Background(), session(), pipeline.Config{Budget: 2000, Parts: parts}))
}

// sweepWith sweeps two thresholds at that size, on the whole of the same conversation.
func sweepWith(parts pipeline.Parts, measures ...experiments.CustomMeasure) *experiments.Result {
	sweep := experiments.Sweep{
		Base:          pipeline.Config{Parts: parts},
		Grid:          experiments.Grid{Budgets: []int{2000}, Thresholds: []float64{0, 0.9}, MinKeeps: []int{0}},
		Measures:      measures,
		SkipAblations: true,
	}
	cases := func() ([]retention.Case, error) { return []retention.Case{{Past: session()}}, nil }
	return must(sweep.Run(context.Background(), []retention.Source{{Name: "session", Cases: cases}}))
}

// counted is a solver that counts its factorizations.
type counted struct{ calls *atomic.Int64 }

func (c counted) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	c.calls.Add(1)
	return kkt.Sparse{}.Factor(ctx, a)
}

func Example_ownSolver() {
	solver := counted{new(atomic.Int64)}
	parts := pipeline.Parts{Solver: solver}

	compactWith(parts)
	fmt.Println("used to compact:", solver.calls.Swap(0) > 0)
	sweepWith(parts)
	fmt.Println("used to sweep:", solver.calls.Load() > 0)
	// Output:
	// used to compact: true
	// used to sweep: true
}

// shortest is a selector that prefers cheap items.
type shortest struct{ items []condense.Item }

func (shortest) Start(_ context.Context, _ *condense.Response, items []condense.Item) (condense.Scorer, error) {
	return shortest{items}, nil
}
func (s shortest) Score(i int) float64           { return 1 / (1 + s.items[i].Cost) }
func (shortest) Keep(context.Context, int) error { return nil }
func (shortest) Diminishing() bool               { return true }

func Example_ownSelector() {
	parts := pipeline.Parts{Selector: shortest{}}

	own, usual := compactWith(parts).Audit, compactWith(pipeline.Parts{}).Audit
	fmt.Println("more items:", own.Kept > usual.Kept, "certified:", own.Certificate.SelectionConsistent)
	rows := sweepWith(parts).Select(experiments.Candidate)
	fmt.Println(rows[0].Config.SelectorName(), "obeys the threshold:", rows[1].Mean(experiments.Kept) < rows[0].Mean(experiments.Kept))
	// Output:
	// more items: true certified: true
	// custom obeys the threshold: true
}

// chain is a structure that joins each atom to the next, so that picks spread out.
func chain(_ *atoms.Set, loads []float64, shown []int) (*fem.Structure, error) {
	s := fem.New(len(loads))
	for node, load := range loads {
		s.Ground(node, 1)
		s.Load(node, load)
		s.Spring(node, max(node-1, 0), 5)
	}
	for _, node := range shown {
		s.Support(node, 0)
	}
	return s, nil
}

func Example_ownStructure() {
	parts := pipeline.Parts{Structure: chain}

	own := compactWith(parts)
	fmt.Println("another checkpoint:", own.Text != compactWith(pipeline.Parts{}).Text)
	row := sweepWith(parts).Select(experiments.Candidate)[0]
	fmt.Println(row.Config.StructureName(), "failed:", row.Failed)
	// Output:
	// another checkpoint: true
	// custom failed: 0
}

const marker = "status 401"

// alarms is an extractor that offers, at a high load, the first line of each output that has a marker.
func alarms(s *state.State) (found []atoms.Atom) {
	for p, passage := range s.Passages {
		at := strings.Index(passage.Text, marker)
		if passage.Speaker != state.Output || at < 0 {
			continue
		}
		span := state.Span{Passage: p}
		rest, _, _ := strings.Cut(passage.Text[at:], "\n")
		span.Start, span.End = strings.LastIndexByte(passage.Text[:at], '\n')+1, at+len(rest)
		found = append(found, atoms.Atom{Section: layout.Timeline(s, passage.Seq), Spans: []state.Span{span}, Load: 10})
	}
	return found
}

// hasMarker is a measure: whether a checkpoint has the marker, if its conversation does.
var hasMarker = experiments.CustomMeasure{Name: "marker", Score: func(c retention.Case, checkpoint string) float64 {
	for _, m := range c.Past.Messages {
		if strings.Contains(m.Text, marker) {
			return float64(min(strings.Count(checkpoint, marker), 1))
		}
	}
	return math.NaN()
}}

func Example_ownExtractor() {
	parts := pipeline.Parts{Extractors: []atoms.Extractor{alarms}}

	fmt.Println("with:", strings.Contains(compactWith(parts).Text, marker))
	fmt.Println("without:", strings.Contains(compactWith(pipeline.Parts{}).Text, marker))
	result := sweepWith(parts, hasMarker)
	fmt.Println("in a sweep:", result.Select(experiments.Candidate)[0].Mean(experiments.Custom))
	// Output:
	// with: true
	// without: false
	// in a sweep: 1
}

func Example_ownMeasure() {
	brevity := experiments.CustomMeasure{Name: "brevity", Score: func(_ retention.Case, checkpoint string) float64 {
		return 100 / float64(100+strings.Count(checkpoint, "\n"))
	}}

	advice := must(sweepWith(pipeline.Parts{}, brevity).Recommend(experiments.Target{Measure: "brevity"}))
	fmt.Println(advice.Target, "have the threshold", advice.Row.Config.Threshold())
	// Output: the smallest checkpoints within 0.01 of the best in brevity have the threshold 0.9
}
