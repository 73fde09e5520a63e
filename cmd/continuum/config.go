package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/pipeline"
)

// configFlags are the configuration keys as flags, and --config.
type configFlags struct {
	flags *pflag.FlagSet
	file  string
	// weightsFile names weights to use instead of the fitted defaults.
	weightsFile string
	cfg         pipeline.Config
	// apply lays the value of a flag over the configuration.
	apply map[string]func()
	// without names the flags that the command does not offer.
	without []string
}

// addConfigFlags gives cmd --config and a flag for each configuration key, except
// those named in without.
func addConfigFlags(cmd *cobra.Command, without ...string) *configFlags {
	c := addConfigFileFlag(cmd)
	c.without = without
	f, cfg := c.flags, &c.cfg
	bind(c, f.Int, "budget", &cfg.Budget, "total `tokens`, instead of the two budgets below")
	bind(c, f.Int, "checkpoint-max-tokens", &cfg.CheckpointMaxTokens, "`tokens` for the index: all that is selected")
	bind(c, f.Int, "verbatim-tokens", &cfg.VerbatimTokens, "`tokens` for whole requests and recent messages; 0 for none")
	bindOptional(c, f.Float64, "selection-threshold", &cfg.SelectionThreshold, fmt.Sprintf(
		"cut-off as a `share` of the best score (default %v, or %v for the threshold selector)", pipeline.DefaultCoverageThreshold, pipeline.DefaultThreshold))
	bind(c, f.Int, "min-keep", &cfg.MinKeep, "`items` to keep even below the cut-off")
	bind(c, f.Float64, "term-weight", &cfg.TermWeight, "`factor` on the room for bare names")
	bind(c, f.String, "structure", &cfg.Structure, "foundation or reference")
	bind(c, f.String, "selector", &cfg.Selector, "novelty, coverage, threshold or energy (default novelty, or threshold on the reference structure)")
	bind(c, f.String, "solver", &cfg.Solver, "auto, dense, sparse or cg")
	bind(c, f.String, "tokenizer", &cfg.Tokenizer, "estimate or o200k")
	bind(c, f.String, "mode", &cfg.Mode, "deterministic, extract or off")
	bind(c, f.Int, "extractor-max-tokens", &cfg.ExtractorMaxTokens, "output `tokens` of the extraction call")
	bind(c, f.Bool, "model-notes", &cfg.ModelNotes, "show the extracting model's own notes, marked as unverified")
	bind(c, f.Bool, "recall-tool", &cfg.RecallTool, "tell the reader how to recall the original")
	bind(c, f.String, "recall-name", &cfg.RecallName, "`name` of your own recall tool, for that hint")
	bind(c, f.String, "focus", &cfg.Focus, "favour what bears on this `text`")
	bind(c, f.Int, "max-retained-images", &cfg.MaxRetainedImages, "`images` to keep with --messages")
	bindOptional(c, f.Int, "retain-tokens", &cfg.RetainTokens, fmt.Sprintf(
		"`tokens` of recent messages that --messages leaves as they are (default %d)", pipeline.DefaultRetainTokens))
	f.StringVar(&c.weightsFile, "weights", "", "JSON `file` of weights, as fit writes it")
	if !slices.Contains(without, "tools") {
		c.addToolsFlag()
	}
	return c
}

// addConfigFileFlag gives cmd --config alone.
func addConfigFileFlag(cmd *cobra.Command) *configFlags {
	c := &configFlags{flags: cmd.Flags(), cfg: pipeline.DefaultConfig(), apply: map[string]func(){}}
	c.flags.StringVar(&c.file, "config", "", "JSON `file` of settings; flags win over it")
	return c
}

func (c *configFlags) addToolsFlag() {
	tools := c.flags.StringToString("tools", nil, "what tools do, as `name=action`,...: read, search, edit, run, poll, plan, propose, ask, delegate, act or other")
	c.apply["tools"] = func() {
		if c.cfg.Tools == nil {
			c.cfg.Tools = state.Tools{}
		}
		for name, action := range *tools {
			c.cfg.Tools[name] = state.Action(action)
		}
	}
}

func bind[T any](c *configFlags, define func(string, T, string) *T, name string, field *T, usage string) {
	if !slices.Contains(c.without, name) {
		value := define(name, *field, usage)
		c.apply[name] = func() { *field = *value }
	}
}

// bindOptional is bind for a setting that is unset by default.
func bindOptional[T any](c *configFlags, define func(string, T, string) *T, name string, field **T, usage string) {
	if !slices.Contains(c.without, name) {
		var zero T
		value := define(name, zero, usage)
		c.apply[name] = func() { *field = value }
	}
}

// load returns the defaults, overlaid by the file and then by the flags.
func (c *configFlags) load(cmd *cobra.Command) (pipeline.Config, error) {
	if c.file != "" {
		text, name, err := readText(cmd, c.file)
		if err != nil {
			return c.cfg, err
		}
		if err := c.cfg.Overlay([]byte(text)); err != nil {
			return c.cfg, usageError(fmt.Errorf("%s: %w", name, err))
		}
	}
	for name, apply := range c.apply {
		if c.flags.Changed(name) {
			apply()
		}
	}
	if c.weightsFile != "" {
		text, name, err := readText(cmd, c.weightsFile)
		if err != nil {
			return c.cfg, err
		}
		weights, err := atoms.ParseWeights([]byte(text))
		if err != nil {
			return c.cfg, usageError(fmt.Errorf("%s: %w", name, err))
		}
		c.cfg.Weights = &weights
	}
	// In a file, 0 means unset. On the command line it is more likely a mistake.
	if c.apply["budget"] != nil && c.flags.Changed("budget") && c.cfg.Budget <= 0 {
		return c.cfg, usageError(errors.New("--budget must be at least 1"))
	}
	return c.cfg, pipelineError(cmp.Or(c.cfg.RequireSet(), c.cfg.Validate()))
}

// pipelineError gives an error of the pipeline its exit status.
func pipelineError(err error) error {
	if _, ok := errors.AsType[*pipeline.Refusal](err); ok {
		return statusError{err, exitRefusal}
	}
	if _, ok := errors.AsType[*pipeline.ConfigError](err); ok {
		return usageError(err)
	}
	return err
}
