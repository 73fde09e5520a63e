package experiments

import (
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/baseline"
	"github.com/structural-compression/continuum/pipeline"
)

// Role says why a setting is in a sweep.
type Role uint8

// The roles of a setting.
const (
	Candidate Role = iota // a point of the grid
	Current               // the base configuration at one of the grid's budgets
	Baseline              // another way to shorten a conversation, at such a budget
	Control               // the whole foundation structure, filling its budget
	Ablation              // the control with one part removed or reweighted
	Default               // the default configuration, with none of the caller's parts
)

func (r Role) String() string {
	return [...]string{"grid", "current", "baseline", "control", "ablation", "default"}[r]
}

// Setting is one way to compact a conversation.
type Setting struct {
	Role Role
	// Method names the setting's curve or row, such as "newest text".
	Method string
	// Config holds only the budget if the method is not the pipeline's.
	Config pipeline.Config

	outside baseline.Method
}

// UsesPipeline reports whether all of Config applies.
func (s Setting) UsesPipeline() bool { return s.outside == nil }

const ownMethod = "continuum"

// settings returns everything that the sweep runs.
func (s Sweep) settings() ([]Setting, error) {
	grid, err := s.Grid.Settings(s.Base)
	if err != nil {
		return nil, err
	}
	var settings []Setting
	for _, cfg := range grid {
		settings = append(settings, Setting{Role: Candidate, Method: ownMethod, Config: cfg})
	}
	settings = append(settings, Setting{Role: Default, Method: "default", Config: defaults(s.Base)})
	for _, budget := range s.Grid.budgets() {
		settings = append(settings, comparisons(s.Base, budget)...)
	}
	if !s.SkipAblations {
		// Structure shows only where the budget forces a choice.
		for _, budget := range slices.Compact([]int{s.Grid.nearestBudget(2000), s.Grid.nearestBudget(6000)}) {
			settings = append(settings, ablations(s.Base, budget)...)
		}
	}
	return settings, nil
}

// defaults returns the default configuration, reading tools and counting tokens as base does.
func defaults(base pipeline.Config) pipeline.Config {
	cfg := pipeline.DefaultConfig()
	cfg.Tools, cfg.Tokenizer = base.Tools, base.Tokenizer
	return cfg
}

func comparisons(base pipeline.Config, budget int) []Setting {
	base.Budget = budget
	reference := base
	reference.Structure, reference.Selector, reference.SelectionThreshold = pipeline.Reference, "", nil
	reference.Parts.Structure, reference.Parts.Selector = nil, nil
	outside := pipeline.Config{Budget: budget}
	return []Setting{
		{Current, ownMethod, base, nil},
		{Baseline, "newest text", outside, baseline.Newest},
		{Baseline, "tool output masked", outside, baseline.Masked},
		{Baseline, "BM25", outside, baseline.BM25},
		{Baseline, "random", outside, baseline.Random},
		{Baseline, "reference structure", reference, nil},
	}
}

// ablations returns a control followed by its variants. None has a threshold, so
// all fill the budget and are compared at one size.
func ablations(base pipeline.Config, budget int) []Setting {
	base.Budget, base.Structure, base.SelectionThreshold = budget, pipeline.Foundation, new(0.0)
	settings := []Setting{{Role: Control, Method: "whole structure", Config: base}}
	add := func(method string, ablation pipeline.Ablation, termFactor float64) {
		cfg := base
		cfg.Ablation, cfg.TermWeight = ablation, base.TermWeight*termFactor
		if cfg.Validate() == nil { // a large term weight cannot be doubled
			settings = append(settings, Setting{Role: Ablation, Method: method, Config: cfg})
		}
	}
	if base.Parts.Structure == nil { // a caller's structure has its own springs
		add("loads alone, no solve", pipeline.Ablation{NoSolve: true}, 1)
		for _, family := range atoms.Families() {
			if len(atoms.Families()) > 1 { // or it would repeat the row above
				add("no "+string(family)+" springs", pipeline.Ablation{Without: []atoms.Family{family}}, 1)
			}
		}
	}
	add("termWeight halved", pipeline.Ablation{}, 0.5)
	add("termWeight doubled", pipeline.Ablation{}, 2)
	return settings
}
