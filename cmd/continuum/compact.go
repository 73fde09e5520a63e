package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// compactOutput says what compact writes.
type compactOutput struct {
	json     bool
	messages messagesOutput
}

func newCompactCommand() *cobra.Command {
	var output compactOutput
	cmd := &cobra.Command{
		Use:   "compact FILE",
		Short: "Print the certified checkpoint of a conversation",
		Long: `Compact reads a conversation, or an agent's log, and prints a checkpoint of cited,
verbatim items. The format is recognised, and "-" is standard input. Nothing is sent
anywhere unless --mode is extract.

Set --budget first. Without it the checkpoint may take 26000 tokens: an index of selected
items, and a verbatim block of whole requests and recent messages.

It exits with 3, and prints no checkpoint, if the conversation cannot shrink, has
nothing new, or has a next step that does not fit the budget.`,
		Example: `  continuum compact session.jsonl --budget 3000
  continuum compact session.jsonl --budget 3000 --focus "the retry logic"
  continuum compact session.jsonl --selection-threshold 0.05 --min-keep 20 --json
  continuum compact request.json --fit 12000 > smaller.json`,
		Args: cobra.ExactArgs(1),
	}
	config, model := addConfigFlags(cmd), addModelFlags(cmd)
	cmd.Flags().BoolVar(&output.json, "json", false, `print {"text", "audit"}`)
	output.messages.addFlags(cmd)
	cmd.Flags().StringP("out", "o", "", "write to this `file`, whole or not at all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := model.load(cmd, config)
		if err != nil {
			return err
		}
		destination, err := newOutputFile(cmd, "out")
		if err != nil {
			return err
		}
		t, err := readTranscript(cmd, args[0])
		if err != nil {
			return err
		}
		var out bytes.Buffer
		if err := output.write(cmd, &out, t, cfg); err != nil {
			return pipelineError(fmt.Errorf("%s: %w", inputName(args[0]), err))
		}
		return destination.writeBytes(out.Bytes())
	}
	return cmd
}

func (o *compactOutput) write(cmd *cobra.Command, w io.Writer, t *transcript.Transcript, cfg pipeline.Config) error {
	if o.messages.wanted() {
		return o.messages.write(cmd, w, t, cfg, o.json)
	}
	result, err := pipeline.Compact(cmd.Context(), t, cfg)
	if err != nil {
		return err
	}
	warnOfAudit(cmd, t, &result.Audit)
	if o.json {
		return writeJSON(w, result)
	}
	_, err = fmt.Fprintln(w, result.Text)
	return err
}

// warnOfAudit prints what went amiss in compacting t, after the warnings of reading it.
func warnOfAudit(cmd *cobra.Command, t *transcript.Transcript, audit *pipeline.Audit) {
	for _, warning := range audit.Warnings[len(t.Warnings):] {
		warn(cmd, warning)
	}
	for _, step := range audit.StepsDown {
		warn(cmd, "fell back on "+step.To+": "+step.Reason)
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
