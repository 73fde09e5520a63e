package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// hookRoom is the most output that Claude Code adds to the context. It replaces
// longer output by a preview.
const hookRoom = 10_000

// ClaudeCodeHook reads the event that Claude Code passes to a hook. If the session
// has just been compacted, it returns what the hook should print: a checkpoint of
// the original messages, within the host's 10,000 characters. For any other event
// it returns "".
func ClaudeCodeHook(ctx context.Context, r io.Reader, cfg pipeline.Config) (string, error) {
	var event struct {
		Name   string `json:"hook_event_name"`
		Source string `json:"source"`
		Log    string `json:"transcript_path"`
		// Subagent is set inside one, where the log is still its parent's.
		Subagent string `json:"agent_id"`
	}
	if err := json.NewDecoder(io.LimitReader(r, transcript.MaxBytes)).Decode(&event); err != nil {
		return "", fmt.Errorf("want a hook event in JSON: %w", err)
	}
	switch {
	case event.Name == "":
		return "", errors.New("the hook event has no hook_event_name")
	case event.Name != "SessionStart" || event.Source != "compact" || event.Subagent != "":
		return "", nil
	case event.Log == "":
		return "", errors.New("the hook event has no transcript_path")
	}
	t, err := transcript.ReadFile(event.Log)
	if err != nil {
		return "", err
	}
	quoted := "'" + strings.ReplaceAll(event.Log, "'", `'\''`) + "'"
	cfg.RecallHint = "Run `continuum recall " + quoted + " --query TEXT`, or with `--from N --to M`."
	result, err := compactWithin(ctx, upToLastTurn(t), cfg, hookRoom, func(r *pipeline.Result) int { return length(r.Text) + len("\n") })
	if err != nil {
		return "", err
	}
	return result.Text + "\n", nil
}
