package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/integrations/adapter"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/pipeline"
)

func newHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Add a checkpoint to Claude Code's context after it compacts",
		Long: `Hook is a hook for Claude Code. After a compaction it prints a checkpoint of the
session's original messages, within the 10,000 characters that the host adds to its
context, or tells the user why there is none. Put this in ~/.claude/settings.json:

  {"hooks": {
    "SessionStart": [{"matcher": "compact",
      "hooks": [{"type": "command", "command": "continuum hook"}]}],
    "PreCompact": [{"hooks": [{"type": "command", "command": "continuum hook"}]}],
    "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "continuum hook"}]}]}}

PreCompact passes on the instructions of /compact. UserPromptSubmit serves a fork that
was compacted before it had a log. Every error exits with 1, since on 2 the host would
block the prompt or the compaction.`,
		Example: `  echo '{"hook_event_name": "SessionStart", "source": "compact",
    "transcript_path": "session.jsonl"}' | continuum hook`,
		Args: func(cmd *cobra.Command, args []string) error { return neverBlocking(cmd, cobra.NoArgs(cmd, args)) },
	}
	cmd.SetFlagErrorFunc(neverBlocking)
	config := addConfigFlags(cmd, "mode", "extractor-max-tokens", "max-retained-images", "retain-tokens")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return neverBlocking(cmd, runHook(cmd, config)) }
	return cmd
}

func runHook(cmd *cobra.Command, config *configFlags) error {
	cfg, err := config.load(cmd)
	if err != nil {
		return err
	}
	text, err := adapter.ClaudeCodeHook(cmd.Context(), cmd.InOrStdin(), cfg)
	if refusal, ok := errors.AsType[*pipeline.Refusal](err); ok {
		// The host's own summary stands, and it would show any status but 0 as an error.
		warn(cmd, err.Error())
		if refusal.Reason != pipeline.Off {
			text = adapter.ClaudeCodeNotice("no checkpoint was added to the summary: " + secrets.Redact(err.Error()))
		}
	} else if err != nil {
		return err
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}

// neverBlocking gives an error the status that Claude Code shows and goes on from.
func neverBlocking(_ *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, exitFailure}
}
