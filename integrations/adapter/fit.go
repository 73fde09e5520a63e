package adapter

import (
	"context"
	"slices"
	"unicode/utf16"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// length returns the length of text as JavaScript counts it, in UTF-16 units.
// Every host measures by that.
func length(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// compactWithin returns a checkpoint whose size is at most room. The pipeline
// budgets in tokens, so it lowers the limit until the host's measure agrees.
func compactWithin(ctx context.Context, t *transcript.Transcript, cfg pipeline.Config, room int, size func(*pipeline.Result) int) (*pipeline.Result, error) {
	span, err := pipeline.Prepare(ctx, t, cfg)
	if err != nil {
		return nil, err
	}
	cfg.Limit = max(room, 1) // a token is seldom less than a unit
	for {
		result, err := span.Compact(ctx, cfg)
		if err != nil {
			return nil, err
		}
		actual := size(result)
		if actual <= room {
			return result, nil
		}
		// A checkpoint may leave part of its budget unused, so scale what it used.
		// The margin saves a pass or two. At 1, the pipeline refuses.
		const margin = 0.99
		cfg.Limit = max(1, int(margin*float64(result.Audit.Tokens)*float64(room)/float64(actual)))
	}
}

// upToLastTurn drops what follows the last thing said or done. A history that ends
// with a summary is then compiled afresh, and not refused as holding nothing new.
func upToLastTurn(t *transcript.Transcript) *transcript.Transcript {
	for i, m := range slices.Backward(t.Messages) {
		if m.Kind == transcript.Request || m.Kind == transcript.Assistant || m.Kind == transcript.Result {
			return t.Prefix(i + 1)
		}
	}
	return t
}
