package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/pipeline"
)

// modelFlags say which model, or which saved reply, extracts atoms.
type modelFlags struct {
	options llm.Options
	reply   string
}

func addModelFlags(cmd *cobra.Command) *modelFlags {
	m, flags := &modelFlags{}, cmd.Flags()
	// The environment is read later, so that help never prints the key as a default.
	flags.StringVar(&m.options.Endpoint, "endpoint", "", "base `URL` of an OpenAI-compatible API (or CONTINUUM_ENDPOINT)")
	flags.StringVar(&m.options.Model, "model", "", "`name` of the model (or CONTINUUM_MODEL)")
	flags.StringVar(&m.options.APIKey, "api-key", "", "`key` for the API (or CONTINUUM_API_KEY, which other users cannot see)")
	flags.DurationVar(&m.options.Timeout, "timeout", 5*time.Minute, "longest `time` for the model call, retries included")
	flags.StringVar(&m.reply, "atoms", "", "saved reply, as a `file`, to use in place of the call")
	return m
}

// load returns the configuration with its extractor.
func (m *modelFlags) load(cmd *cobra.Command, config *configFlags) (pipeline.Config, error) {
	cfg, err := config.load(cmd)
	if err == nil {
		err = m.configure(cmd, &cfg)
	}
	return cfg, err
}

// configure gives cfg its extractor, if it is to have one.
func (m *modelFlags) configure(cmd *cobra.Command, cfg *pipeline.Config) error {
	if m.reply != "" {
		if cmd.Flags().Changed("mode") && cfg.Mode != pipeline.ModeExtract {
			return usageError(fmt.Errorf("--atoms has no use in mode %s", cfg.Mode))
		}
		input, name, err := openInput(cmd, m.reply)
		if err != nil {
			return err
		}
		defer input.Close()
		reply, err := llm.ReadReply(input)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		cfg.Mode, cfg.Extractor = pipeline.ModeExtract, reply
		return nil
	}
	if cfg.Mode != pipeline.ModeExtract {
		if slices.ContainsFunc([]string{"endpoint", "model", "model-notes"}, cmd.Flags().Changed) {
			warn(cmd, "no model is asked without --mode extract")
		}
		return nil
	}
	options := m.options
	options.Endpoint = cmp.Or(options.Endpoint, os.Getenv("CONTINUUM_ENDPOINT"))
	options.Model = cmp.Or(options.Model, os.Getenv("CONTINUUM_MODEL"))
	options.APIKey = cmp.Or(options.APIKey, os.Getenv("CONTINUUM_API_KEY"))
	options.MaxTokens = cfg.ExtractorMaxTokens
	if options.Endpoint == "" || options.Model == "" {
		return usageError(errors.New("mode extract needs --endpoint and --model, or --atoms"))
	}
	client, err := llm.NewClient(options)
	if err != nil {
		return usageError(err)
	}
	cfg.Extractor = client
	return nil
}

func newInstructionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "instruction",
		Short: "Print the extraction instruction, for use with any model",
		Long: `Instruction prints the text that mode extract appends to a conversation. Send it to
any model as the last user message, save the reply, and give that to compact --atoms.`,
		Example: `  continuum instruction > instruction.txt
  continuum compact session.jsonl --atoms reply.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), llm.Instruction)
			return err
		},
	}
}
