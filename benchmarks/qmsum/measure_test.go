package main

import (
	"slices"
	"testing"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/pipeline/passages"
)

func TestRecallCountsTokens(t *testing.T) {
	index := passages.NewIndex([]string{"owls", "bats at dusk", "and a long turn on other things"})
	questions := []question{
		{index: index, query: "bat", gold: map[int]bool{0: true, 1: true}},
		{index: index, query: "zebra", gold: map[int]bool{2: true}},
	}
	if got, err := recalls(t.Context(), questions, 0.5, bm25); err != nil || !slices.Equal(got, []float64{0.75, 0}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDefaultModelKeepsItsRecall(t *testing.T) {
	questions, err := readQuestions(shareddata.Path(t, "qmsum", "val.jsonl.gz"), 1)
	if err != nil {
		t.Fatal(err)
	}
	measure := func(keep method) [families]float64 {
		r, err := recalls(t.Context(), questions, 0.1, keep)
		if err != nil {
			t.Fatal(err)
		}
		mean, _ := means(questions, r, -1)
		return mean
	}
	ours, baseline := measure(structural(passages.DefaultModel())), measure(bm25)
	if ours[spans] < 0.46 || ours[spansUnnamed] < 0.46 {
		t.Errorf("recall is %.3f, and %.3f without names", ours[spans], ours[spansUnnamed])
	}
	for _, f := range []family{shortSpans, rareWords, anyWords, heldOutSentence} {
		if ours[f] < baseline[f] {
			t.Errorf("%s: recall is %.3f, and BM25's is %.3f", familyNames[f], ours[f], baseline[f])
		}
	}
}
