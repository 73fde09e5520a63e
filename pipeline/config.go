package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/internal/strictjson"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// The values of Config.Mode.
const (
	ModeDeterministic = "deterministic" // local extraction only; nothing is sent anywhere
	ModeExtract       = "extract"       // one model call adds to the local atoms
	ModeOff           = "off"           // always refuse, so that a host uses its own summariser
)

// The values of Config.Structure.
const (
	Foundation = "foundation"
	Reference  = "reference"
)

// The default selectionThreshold of the threshold selector, and that of the others.
const (
	DefaultCoverageThreshold = 0.003
	DefaultThreshold         = 0.35
)

// Config holds the settings of a compaction. Sizes are in tokens. [DefaultConfig] has the
// defaults; in the zero value, a field takes its default unless 0 or false has a meaning of
// its own there, so that it has no verbatim block, no names and no recall hint.
type Config struct {
	// Mode is "deterministic" (the default), "extract" or "off".
	Mode string `json:"mode"`
	// ExtractorMaxTokens caps the output of the extraction call. Default 12000.
	ExtractorMaxTokens int `json:"extractorMaxTokens"`
	// CheckpointMaxTokens is the budget of the structural index. Default 6000.
	CheckpointMaxTokens int `json:"checkpointMaxTokens"`
	// VerbatimTokens is the budget for whole requests and recent messages. Default
	// 20000; 0 turns the verbatim block off.
	VerbatimTokens int `json:"verbatimTokens"`
	// Budget, unless 0, is one total instead of those two. The index gets up to
	// CheckpointMaxTokens of it, and whatever the verbatim block leaves.
	Budget int `json:"budget,omitempty"`
	// SelectionThreshold, from 0 to 1, is the cut-off of the open tier as a share of
	// its best score. Nil means the selector's default.
	SelectionThreshold *float64 `json:"selectionThreshold,omitempty"`
	// MinKeep is the least number of items that the open tier keeps, as far as the
	// budget allows. Default 8.
	MinKeep int `json:"minKeep"`
	// Structure is "foundation" (the default) or "reference".
	Structure string `json:"structure"`
	// Selector is "novelty", "coverage", "threshold" or "energy". Empty means the structure's own.
	Selector string `json:"selector,omitempty"`
	// Solver is "auto" (the default), "dense", "sparse" or "cg".
	Solver string `json:"solver"`
	// Tokenizer is "estimate" (the default) or "o200k".
	Tokenizer string `json:"tokenizer"`
	// TermWeight multiplies the room for bare names: more keeps more identifiers and less
	// prose. From 0 to 10; default 1.
	TermWeight float64 `json:"termWeight"`
	// RecallTool adds the hint on how to recall the original. Default true.
	RecallTool bool `json:"recallTool"`
	// RecallName, unless empty, is the caller's own recall tool, which that hint then names.
	RecallName string `json:"recallName,omitempty"`
	// Focus, unless empty, says what the checkpoint should favour.
	Focus string `json:"focus,omitempty"`
	// MaxRetainedImages is the number of images to keep. Default 4.
	MaxRetainedImages int `json:"maxRetainedImages"`
	// RetainTokens is the size of the recent tail that [CompactMessages] keeps as it
	// is. Nil means 8000 there, and the host's own setting in a plugin.
	RetainTokens *int `json:"retainTokens,omitempty"`
	// Tools says what tools that Continuum does not know do. [Prepare] reads it.
	Tools state.Tools `json:"tools,omitempty"`
	// ModelNotes shows, in mode "extract", the model's own short note beside each of its
	// quotes, marked as unverified. Default false.
	ModelNotes bool `json:"modelNotes,omitempty"`

	Plugin

	// Extractor is the model of mode "extract". [Prepare] calls it.
	Extractor llm.Extractor `json:"-"`
	// Limit, unless 0, is a host's cap on the size, whatever the budgets allow.
	Limit int `json:"-"`
	// RecallHint replaces the hint on how to recall, for hosts with their own tool.
	RecallHint string `json:"-"`
	// Weights replaces [atoms.DefaultWeights].
	Weights *atoms.Weights `json:"weights,omitempty"`
	// Parts replaces parts of the method by the caller's own.
	Parts Parts `json:"-"`
	// Ablation takes parts of the mechanics out, to measure them.
	Ablation Ablation `json:"-"`
	// OnStage, unless nil, is told how long each stage took.
	OnStage func(name string, took time.Duration) `json:"-"`
}

// Plugin holds the keys that only a host's plugin acts on. They are accepted
// everywhere, so that one file can configure both.
type Plugin struct {
	// StatusCommands offers the status commands and routes. Default true.
	StatusCommands bool `json:"statusCommands"`
	// MaxRecordedCompactions bounds the compactions that are listed. Default 32.
	MaxRecordedCompactions int `json:"maxRecordedCompactions"`
	// LogDecisions logs each compaction; fallbacks are always logged. Default true.
	LogDecisions bool `json:"logDecisions"`

	HostPolicy
}

// HostPolicy holds the host's own keys, which the plugin passes on when it provides
// the engine.
type HostPolicy struct {
	ThresholdRatio        *float64        `json:"thresholdRatio,omitempty"`
	RetainRatio           *float64        `json:"retainRatio,omitempty"`
	MaxTokens             *int            `json:"maxTokens,omitempty"`
	CompactionRetries     *int            `json:"compactionRetries,omitempty"`
	MaxOverflowRetries    *int            `json:"maxOverflowRetries,omitempty"`
	SummarizationProvider *string         `json:"summarizationProvider,omitempty"`
	SummarizationModel    *string         `json:"summarizationModel,omitempty"`
	ModelPolicies         json.RawMessage `json:"modelPolicies,omitempty"`
	Auto                  *bool           `json:"auto,omitempty"`
}

// Parts are a caller's own parts of the method. Each that is set wins over the setting of
// the same name. The certificate checks their work as it does that of the built-in ones.
type Parts struct {
	Solver    kkt.Solver
	Selector  condense.Selector
	Structure StructureFunc
	// Extractors find further candidates, and take precedence over the built-in ones.
	// [Prepare] reads them.
	Extractors []atoms.Extractor
}

// An Ablation removes parts of the foundation structure.
type Ablation struct {
	// NoSolve leaves out every spring, and so selects by the loads alone.
	NoSolve bool
	// Without lists families of springs to leave out; see [atoms.Families].
	Without []atoms.Family
}

// DefaultConfig returns the default settings.
func DefaultConfig() Config {
	return Config{
		Mode: ModeDeterministic, ExtractorMaxTokens: 12000, CheckpointMaxTokens: 6000, VerbatimTokens: 20000,
		MinKeep: 8, Structure: Foundation, Solver: "auto", Tokenizer: "estimate", TermWeight: 1,
		RecallTool: true, MaxRetainedImages: 4,
		Plugin: Plugin{StatusCommands: true, MaxRecordedCompactions: 32, LogDecisions: true},
	}
}

// A ConfigError reports a setting that is unknown or out of range.
type ConfigError struct {
	// Key is the setting, or the position of malformed JSON.
	Key, Cause string
}

func (e *ConfigError) Error() string { return e.Key + ": " + e.Cause }

// ParseConfig returns the default settings with those of a JSON object laid over
// them. Its errors are of type *[ConfigError].
func ParseConfig(data []byte) (Config, error) {
	cfg := DefaultConfig()
	return cfg, cfg.Overlay(data)
}

// Overlay lays the settings of a JSON object over c, and validates the outcome.
func (c *Config) Overlay(data []byte) error {
	if bad, ok := errors.AsType[*strictjson.Error](strictjson.Decode(data, c)); ok {
		return &ConfigError{bad.Place, bad.Cause}
	}
	return cmp.Or(c.RequireSet(), c.Validate())
}

// RequireSet returns a *[ConfigError] for a size that is 0 where the zero value
// would take its default. In a file or a flag, that is more likely a mistake.
func (c *Config) RequireSet() error {
	return cmp.Or(
		within("extractorMaxTokens", &c.ExtractorMaxTokens, 1, math.MaxInt32),
		within("checkpointMaxTokens", &c.CheckpointMaxTokens, 1, math.MaxInt32),
		within("maxRecordedCompactions", &c.MaxRecordedCompactions, 1, math.MaxInt32),
	)
}

// WithDefaults returns c with the default of each setting that is unset.
func (c Config) WithDefaults() Config {
	d := DefaultConfig()
	c.Mode, c.Structure = cmp.Or(c.Mode, d.Mode), cmp.Or(c.Structure, d.Structure)
	c.Solver, c.Tokenizer = cmp.Or(c.Solver, d.Solver), cmp.Or(c.Tokenizer, d.Tokenizer)
	c.ExtractorMaxTokens = cmp.Or(c.ExtractorMaxTokens, d.ExtractorMaxTokens)
	c.CheckpointMaxTokens = cmp.Or(c.CheckpointMaxTokens, d.CheckpointMaxTokens)
	c.MaxRecordedCompactions = cmp.Or(c.MaxRecordedCompactions, d.MaxRecordedCompactions)
	return c
}

func (c *Config) weights() atoms.Weights {
	if c.Weights != nil {
		return *c.Weights
	}
	return atoms.DefaultWeights()
}

// Validate returns a *[ConfigError] for the first setting that is out of range.
func (c *Config) Validate() error {
	const most = math.MaxInt32
	c = new(c.WithDefaults())
	var tools, weights, selector error
	if err := c.Tools.Validate(); err != nil {
		tools = &ConfigError{"tools", err.Error()}
	}
	if c.Weights != nil {
		if err := c.Weights.Validate(); err != nil {
			weights = &ConfigError{"weights", err.Error()}
		}
	}
	if c.Selector == "novelty" && c.Structure == Reference {
		selector = &ConfigError{"selector", `"novelty" needs the ground springs of the foundation structure`}
	}
	return cmp.Or(
		oneOf("mode", c.Mode, ModeDeterministic, ModeExtract, ModeOff),
		oneOf("structure", c.Structure, Foundation, Reference),
		oneOf("selector", cmp.Or(c.Selector, selectors[0]), selectors...),
		oneOf("solver", c.Solver, kkt.Names()...),
		oneOf("tokenizer", c.Tokenizer, "estimate", "o200k"),
		within("extractorMaxTokens", &c.ExtractorMaxTokens, 1, most),
		within("checkpointMaxTokens", &c.CheckpointMaxTokens, 1, most),
		within("verbatimTokens", &c.VerbatimTokens, 0, most),
		within("budget", &c.Budget, 0, most),
		within("selectionThreshold", c.SelectionThreshold, 0, 1),
		within("minKeep", &c.MinKeep, 0, most),
		within("termWeight", &c.TermWeight, 0, 10),
		within("maxRetainedImages", &c.MaxRetainedImages, 0, most),
		within("retainTokens", c.RetainTokens, 0, most),
		within("maxRecordedCompactions", &c.MaxRecordedCompactions, 1, most),
		within("thresholdRatio", c.ThresholdRatio, 0, 1),
		within("retainRatio", c.RetainRatio, 0, 1),
		within("maxTokens", c.MaxTokens, 1, most),
		within("compactionRetries", c.CompactionRetries, 0, most),
		within("maxOverflowRetries", c.MaxOverflowRetries, 0, most),
		toolName("recallName", c.RecallName),
		tools, weights, selector,
	)
}

// toolName checks a name for the characters that providers allow in a tool's.
func toolName(key, name string) error {
	const longest = 128
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:"
	if len(name) > longest || strings.Trim(name, allowed) != "" {
		return &ConfigError{key, fmt.Sprintf("%q is not a tool's name: want up to %d letters, digits and _-.:", name, longest)}
	}
	return nil
}

func oneOf(key, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return &ConfigError{key, fmt.Sprintf("%q is not one of %s", value, strings.Join(allowed, ", "))}
}

// within checks a value, unless it is unset. NaN is in no range.
func within[T int | float64](key string, value *T, least, most T) error {
	switch {
	case value == nil || least <= *value && *value <= most:
		return nil
	case *value < least && most == math.MaxInt32:
		return &ConfigError{key, fmt.Sprintf("%v is less than %v", *value, least)}
	}
	return &ConfigError{key, fmt.Sprintf("%v is not between %v and %v", *value, least, most)}
}

// SelectorName returns the selector in force.
func (c *Config) SelectorName() string {
	switch {
	case c.Parts.Selector != nil:
		return ownPart
	case c.Structure == Reference:
		return cmp.Or(c.Selector, "threshold")
	}
	return cmp.Or(c.Selector, selectors[0])
}

// selectors are those that suit a conversation, the default first.
var selectors = []string{"novelty", "coverage", "threshold", "energy"}

// ownPart is the name under which the audit records one of [Config.Parts].
const ownPart = "custom"

// StructureName returns the name of the structure in force.
func (c *Config) StructureName() string {
	if c.Parts.Structure != nil {
		return ownPart
	}
	return c.Structure
}

// Threshold returns the selectionThreshold in force.
func (c *Config) Threshold() float64 {
	switch {
	case c.SelectionThreshold != nil:
		return *c.SelectionThreshold
	case c.SelectorName() == "threshold":
		return DefaultThreshold
	}
	return DefaultCoverageThreshold
}

// recallHint returns the line that tells the reader how to get the original messages.
func (c *Config) recallHint() string {
	if c.RecallHint != "" {
		return strings.Join(strings.Fields(c.RecallHint), " ")
	}
	return checkpoint.RecallHint(c.RecallName)
}

// stage reports the time since start under a name, and returns the present time.
func (c *Config) stage(name string, start time.Time) time.Time {
	now := time.Now()
	if c.OnStage != nil {
		c.OnStage(name, now.Sub(start))
	}
	return now
}
