package main

import (
	"fmt"
	"testing"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/transcript"
)

// interview returns a case in which each answer follows its question, in other words.
func interview(t *testing.T, project int) *labelledCase {
	t.Helper()
	var messages []transcript.Message
	var probes []retention.Probe
	for i := range 12 {
		subject, answer := fmt.Sprintf("kiln%d", i), fmt.Sprintf("Exactly %d degrees.", 900+i+20*project)
		messages = append(messages,
			transcript.Message{Seq: 2*i + 1, Kind: transcript.Request, Text: "How hot is " + subject + "?"},
			transcript.Message{Seq: 2*i + 2, Kind: transcript.Assistant, Text: answer})
		probes = append(probes, retention.Probe{Question: "The heat of " + subject, Evidence: []string{answer}})
	}
	c, err := newCase(project, messages, probes)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCrossValidationCreditsSpringsWhereOnlyTheyCanHelp(t *testing.T) {
	cases := []*labelledCase{interview(t, 0), interview(t, 1)}
	r, err := crossValidate(t.Context(), cases, 2, 130)
	if err != nil {
		t.Fatal(err)
	}
	if with, without := r[solved].labelled.Mean(), r[loadsRefitted].labelled.Mean(); with < 0.9 || without > 0.4 {
		t.Errorf("%.2f answered, and %.2f without springs", with, without)
	}
	if _, err := crossValidate(t.Context(), cases, 3, 130); err == nil {
		t.Error("two repositories make three groups")
	}
}
