package fitting_test

import (
	"context"
	"fmt"
	"log"

	"github.com/structural-compression/continuum/experiments/fitting"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// The labels here say that a successor needs the open question, and not the other lines.
func ExampleFit() {
	past := &transcript.Transcript{Messages: []transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Go through the queues."},
		{Seq: 2, Kind: transcript.Assistant, Text: "- The mail queue is empty.\n- Who owns the refund queue?\n- The print queue is short."},
		{Seq: 3, Kind: transcript.Request, Text: "Write this up for the team."},
	}}
	cut := retention.Case{Past: past, Probes: []retention.Probe{{Evidence: []string{"Who owns the refund queue"}}}}
	// For a folder with a cases.json, retention.Open returns the sources.
	sources := []retention.Source{{Name: "queues", Cases: func() ([]retention.Case, error) { return []retention.Case{cut}, nil }}}

	result, err := fitting.Fit(context.Background(), sources, fitting.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cfg := pipeline.DefaultConfig()
	cfg.Weights = &result.Weights
	fmt.Println("questions weigh more:", cfg.Weights.Loads["question"] > 0)
	// Output: questions weigh more: true
}
