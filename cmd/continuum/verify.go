package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

func newVerifyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify CHECKPOINT FILE",
		Short: "Check a checkpoint against the conversation that it was made from",
		Long: `Verify parses a checkpoint, as text or as the output of compact --json, and checks
its seal, quotes, facts, order and size against the conversation. Messages that were
added since are ignored. It exits with 3 if a check fails. Facts that an earlier release
worked out by other rules are not recomputed, and it says so. If that release misread
the conversation, the quotes are looked for in the text of the file.

If the checkpoint was made with a table of tools, give the same one.`,
		Example: `  continuum verify checkpoint.md session.jsonl
  continuum compact session.jsonl | continuum verify - session.jsonl`,
		Args: cobra.ExactArgs(2),
	}
	config := addConfigFileFlag(cmd)
	config.addToolsFlag()
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the certificate as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.load(cmd)
		if err != nil {
			return err
		}
		if args[0] == "-" && args[1] == "-" {
			return usageError(errors.New("only one of the two can be standard input"))
		}
		text, name, err := readText(cmd, args[0])
		if err != nil {
			return err
		}
		if result := new(pipeline.Result); json.Unmarshal([]byte(text), result) == nil && result.Text != "" {
			text = result.Text
		}
		t, err := readTranscript(cmd, args[1])
		if err != nil {
			return err
		}
		certificate, err := checkpoint.VerifyTranscript(text, t, cfg.Tools)
		if err == nil && asJSON {
			if err := writeJSON(cmd.OutOrStdout(), certificate); err != nil {
				return err
			}
		}
		if err = errors.Join(err, certificate.Err()); err != nil {
			return statusError{fmt.Errorf("%s: %w", name, err), exitRefusal}
		}
		if !asJSON {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), verdict(certificate, inputName(args[1])))
		}
		return err
	}
	return cmd
}

// verdict words a certificate that has no failed check.
func verdict(certificate checkpoint.Certificate, source string) string {
	words := "verified: every quote, fact and support agrees with " + source
	if !certificate.FactsRecomputed {
		words = "verified: the seal holds, and every quote agrees with " + source
	}
	if !certificate.SpanUnchanged {
		words = "verified: the seal holds, and every quote is in the text of " + source
	}
	if cited := certificate.NotTheUsers; len(cited) > 0 {
		words += "\ncaution: what it gives as the user's words in " + strings.ReplaceAll(fmt.Sprint(cited), " ", "], [") +
			" is, wholly or in part, tool output, a host's text or a withdrawn message; compact the conversation again"
	}
	if certificate.Unchecked != "" {
		words += "\nnot checked: " + certificate.Unchecked
	}
	return words
}
