package adapter

import (
	"context"
	"fmt"

	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/transcript"
)

// An extraction asks the Harness to send its span to the model, followed by the
// instruction.
type extraction struct {
	Instruction string `json:"instruction"`
	MaxTokens   int    `json:"maxTokens"`
}

// modelReply is the outcome of that call, in the Harness's terms.
type modelReply struct {
	Blocks []struct{ Type, Text string }
	Finish struct {
		Kind    string
		Failure struct{ Message string }
	}
	// InputTokens leaves out what the cache served or stored.
	Usage struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int }
}

// hostModel is an [llm.Extractor] that calls through the host, with the host's
// route, credentials and warm cache.
type hostModel struct {
	conn      connection
	maxTokens int
}

func (h hostModel) Extract(context.Context, *transcript.Transcript) (llm.Reply, error) {
	if err := h.conn.out.Encode(response{Extract: &extraction{llm.Instruction, h.maxTokens}}); err != nil {
		return llm.Reply{}, err
	}
	var answer modelReply
	if err := h.conn.in.Decode(&answer); err != nil {
		return llm.Reply{}, fmt.Errorf("the host sent no model reply: %w", err)
	}
	used := answer.Usage
	reply := llm.Reply{
		FinishReason: answer.Finish.Kind,
		Failure:      answer.Finish.Failure.Message,
		Usage: llm.Usage{
			Input:  used.InputTokens + used.CacheReadTokens + used.CacheWriteTokens,
			Cached: used.CacheReadTokens,
			Output: used.OutputTokens,
		},
	}
	for _, block := range answer.Blocks {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "reasoning":
			reply.Reasoned = true
		}
	}
	return reply, nil
}
