package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/integrations/adapter"
	"github.com/structural-compression/continuum/pipeline"
)

func newHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Add a checkpoint to Claude Code's context after it compacts",
		Long: `Hook is a SessionStart hook for Claude Code. After a compaction it prints a
checkpoint of the session's original messages, within the 10,000 characters that
the host adds to its context. It prints nothing for other events, or when the
session is too short to shrink. Put this in ~/.claude/settings.json:

  {"hooks": {"SessionStart": [{"matcher": "compact",
    "hooks": [{"type": "command", "command": "continuum hook"}]}]}}`,
		Example: `  echo '{"hook_event_name": "SessionStart", "source": "compact",
    "transcript_path": "session.jsonl"}' | continuum hook`,
		Args: cobra.NoArgs,
	}
	config := addConfigFlags(cmd, "mode", "extractor-max-tokens", "max-retained-images", "retain-tokens")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.load(cmd)
		if err != nil {
			return err
		}
		text, err := adapter.ClaudeCodeHook(cmd.Context(), cmd.InOrStdin(), cfg)
		if _, refused := errors.AsType[*pipeline.Refusal](err); refused {
			// The host's own summary stands, and it would show any status but 0 as an error.
			warn(cmd, err.Error())
			return nil
		}
		if err != nil {
			return pipelineError(err)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}
