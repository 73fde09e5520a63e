package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// hookRoom is the most output that Claude Code adds to the context. It replaces
// longer output by a preview.
const hookRoom = 10_000

// A hookEvent is what Claude Code passes to a hook.
type hookEvent struct {
	Name   string `json:"hook_event_name"`
	Source string `json:"source"`
	Log    string `json:"transcript_path"`
	// Instructions are those that followed /compact.
	Instructions string `json:"custom_instructions"`
	// Subagent is set inside one, where the log is still its parent's.
	Subagent string `json:"agent_id"`
}

// ClaudeCodeHook reads the event that Claude Code passes to a hook, and returns what
// the hook should print, which for most events is nothing.
//
// On SessionStart after a compaction, that is a checkpoint of the original messages,
// within the host's 10,000 characters. It favours what the instructions of the
// PreCompact event before it name. A fork that starts by compacting has no log yet,
// and gets its checkpoint on the next UserPromptSubmit.
func ClaudeCodeHook(ctx context.Context, r io.Reader, cfg pipeline.Config) (string, error) {
	var event hookEvent
	if err := json.NewDecoder(io.LimitReader(r, transcript.MaxBytes)).Decode(&event); err != nil {
		return "", fmt.Errorf("want a hook event in JSON: %w", err)
	}
	compacted := event.Name == "SessionStart" && event.Source == "compact"
	switch {
	case event.Name == "":
		return "", errors.New("the hook event has no hook_event_name")
	case event.Subagent != "", !compacted && event.Name != "PreCompact" && event.Name != "UserPromptSubmit":
		return "", nil
	case event.Log == "":
		return "", errors.New("the hook event has no transcript_path")
	}
	note := takeNote(event.Log)
	switch {
	case event.Name == "PreCompact":
		return "", hookNote{Focus: event.Instructions}.leave(event.Log)
	case !compacted && !note.Owed:
		return "", nil
	}

	t, err := transcript.ReadFile(event.Log)
	if errors.Is(err, fs.ErrNotExist) {
		note.Owed = true
		const notice = "this session has no log yet. Its checkpoint comes with your next prompt, if the hook is set for UserPromptSubmit too."
		return ClaudeCodeNotice(notice), note.leave(event.Log)
	}
	if err != nil {
		return "", err
	}
	cfg.Focus = cmp.Or(note.Focus, cfg.Focus)
	return event.checkpoint(ctx, t, cfg)
}

func (e *hookEvent) checkpoint(ctx context.Context, t *transcript.Transcript, cfg pipeline.Config) (string, error) {
	if cfg.RecallName == "" {
		quoted := "'" + strings.ReplaceAll(e.Log, "'", `'\''`) + "'"
		cfg.RecallHint = "Run `continuum recall " + quoted + " --query TEXT`, or with `--from N --to M`."
	}
	result, err := compactWithin(ctx, upToLastTurn(t), cfg, hookRoom, func(r *pipeline.Result) int { return length(r.Text) + len("\n") })
	if err != nil {
		return "", err
	}
	if len(result.Audit.StepsDown) == 0 {
		return result.Text + "\n", nil
	}
	notice := strings.Join(describeSteps(result.Audit.StepsDown), "; ")
	return hookOutput{"Continuum: " + notice, &addedContext{e.Name, result.Text}}.String(), nil
}

// ClaudeCodeNotice returns what a hook prints to tell the user, and not the model,
// something. Claude Code hides the standard error of a hook that succeeds.
func ClaudeCodeNotice(text string) string {
	return hookOutput{Notice: "Continuum: " + text}.String()
}

// hookOutput is the structured form of a hook's answer.
type hookOutput struct {
	Notice  string        `json:"systemMessage"`
	Context *addedContext `json:"hookSpecificOutput,omitempty"`
}

type addedContext struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

func (o hookOutput) String() string {
	encoded, _ := json.Marshal(o) // strings always encode
	return string(encoded) + "\n"
}
