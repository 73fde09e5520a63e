// Package llm asks a language model which parts of a conversation matter.
//
// An [Extractor] returns the model's [Reply] to [Instruction], and [Parse] reads
// it as claims. A claim is only the model's word: its quote must be found in the
// conversation before anything is published.
package llm

import (
	"context"

	"github.com/structural-compression/continuum/transcript"
)

// An Extractor gets a model's answer to Instruction for a conversation.
type Extractor interface {
	Extract(ctx context.Context, t *transcript.Transcript) (Reply, error)
}

var (
	_ Extractor = (*Client)(nil)
	_ Extractor = Reply{}
)

// Reply is what a model answered.
type Reply struct {
	// Text is the answer as it came.
	Text string
	// FinishReason is the provider's word for why the answer ended, such as
	// "stop", "length" or "tool_calls". It is empty if unknown.
	FinishReason string
	// Reasoned reports that the model sent reasoning apart from Text.
	Reasoned bool
	// Failure is the message of a response that was an error or a refusal.
	Failure string
	Usage   Usage
}

// Extract returns r, so that a reply obtained elsewhere can stand in for the call.
func (r Reply) Extract(context.Context, *transcript.Transcript) (Reply, error) { return r, nil }

// Usage counts the tokens of a call, as the provider reported them.
type Usage struct {
	// Input is the whole prompt, and Cached the part of it read from the cache.
	Input  int `json:"inputTokens"`
	Cached int `json:"cachedTokens"`
	Output int `json:"outputTokens"`
}

// Claim is one item that a model says should survive.
type Claim struct {
	// Kind should be one of the constants below, but a model may invent others.
	Kind string `json:"kind"`
	// Text is the model's own wording.
	Text string `json:"text"`
	// Quote is the evidence, said to be copied from the conversation.
	Quote string `json:"quote"`
	// By quotes the user's later words that withdrew a rule which is released.
	By string `json:"by"`
}

// The kinds of claim that Instruction asks for.
const (
	Goal       = "goal"
	Constraint = "constraint"
	Preference = "preference"
	Decision   = "decision"
	Progress   = "progress"
	NextStep   = "next_step"
	OpenLoop   = "open_loop"
	ErrorFix   = "error_fix"
	File       = "file"
	Entity     = "entity"
	Anchor     = "anchor"
	Released   = "released"
)
