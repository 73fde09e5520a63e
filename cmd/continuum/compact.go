package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// compactOutput says what compact writes, and where.
type compactOutput struct {
	json, messages bool
	path           string
}

func newCompactCommand() *cobra.Command {
	var output compactOutput
	cmd := &cobra.Command{
		Use:   "compact FILE",
		Short: "Print the certified checkpoint of a conversation",
		Long: `Compact reads a conversation, or an agent's log, and prints a checkpoint of cited,
verbatim items. The format is recognised, and "-" is standard input. Nothing is sent
anywhere unless --mode is extract.

It exits with 3, and prints no checkpoint, if the conversation cannot shrink, has
nothing new, or has a next step that does not fit the budget.`,
		Example: `  continuum compact session.jsonl --budget 3000
  continuum compact session.jsonl --selection-threshold 0.05 --min-keep 20 --json
  continuum compact request.json --messages --retain-tokens 4000 > smaller.json`,
		Args: cobra.ExactArgs(1),
	}
	config, model := addConfigFlags(cmd), addModelFlags(cmd)
	cmd.Flags().BoolVar(&output.json, "json", false, `print {"text", "audit"}`)
	cmd.Flags().BoolVar(&output.messages, "messages", false, "print the conversation with its old span replaced by the checkpoint")
	cmd.Flags().StringVarP(&output.path, "out", "o", "", "write to this `file`, whole or not at all")
	cmd.MarkFlagsMutuallyExclusive("json", "messages")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := model.load(cmd, config)
		if err != nil {
			return err
		}
		if sameFile(args[0], output.path) {
			return usageError(fmt.Errorf("--out would replace the input %s", args[0]))
		}
		t, err := readTranscript(cmd, args[0])
		if err != nil {
			return err
		}
		var out bytes.Buffer
		result, err := output.write(cmd, &out, t, cfg)
		if err != nil {
			return pipelineError(fmt.Errorf("%s: %w", inputName(args[0]), err))
		}
		for _, warning := range result.Audit.Warnings[len(t.Warnings):] {
			warn(cmd, warning)
		}
		for _, step := range result.Audit.StepsDown {
			warn(cmd, "fell back on "+step.To+": "+step.Reason)
		}
		if output.path != "" {
			return atomic.WriteFile(output.path, &out)
		}
		_, err = out.WriteTo(cmd.OutOrStdout())
		return err
	}
	return cmd
}

func (o compactOutput) write(cmd *cobra.Command, w io.Writer, t *transcript.Transcript, cfg pipeline.Config) (*pipeline.Result, error) {
	if o.messages {
		return pipeline.CompactMessages(cmd.Context(), w, t, cfg)
	}
	result, err := pipeline.Compact(cmd.Context(), t, cfg)
	if err != nil {
		return nil, err
	}
	if o.json {
		return result, writeJSON(w, result)
	}
	_, err = fmt.Fprintln(w, result.Text)
	return result, err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
