package experiments

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/pipeline"
)

// MaxSettings is the most settings that a grid may hold.
const MaxSettings = 10000

// Grid lists the values to try for each key. Every combination is one setting.
// An empty list takes the default named beside it.
type Grid struct {
	Thresholds  []float64 // the range in which the structure and selector respond
	MinKeeps    []int     // 8, 64 and 256
	Budgets     []int     // from 1,000 to 26,000
	Structures  []string  // that of the base configuration
	Selectors   []string  // that of the base configuration
	TermWeights []float64 // that of the base configuration
}

func orDefault[T any](values []T, defaults ...T) []T {
	if len(values) == 0 {
		return defaults
	}
	return values
}

// budgets mostly stay within the index's own default limit. Past it the verbatim
// block takes the rest, and thresholds do not govern that.
func (g Grid) budgets() []int {
	return slices.Compact(slices.Sorted(slices.Values(orDefault(g.Budgets, 1000, 2000, 4000, 6000, 12000, 26000))))
}

// nearestBudget returns the grid's budget that is nearest to want in ratio.
func (g Grid) nearestBudget(want int) int {
	distance := func(budget int) float64 { return math.Abs(math.Log(float64(budget) / float64(want))) }
	return slices.MinFunc(g.budgets(), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}

func (g Grid) thresholds(cfg pipeline.Config) []float64 {
	switch {
	case cfg.SelectorName() != "threshold": // scores per token fall fast
		return orDefault(g.Thresholds, 0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5)
	case cfg.Structure == pipeline.Reference: // on a long span, everything moves nearly as far as the most
		return orDefault(g.Thresholds, 0.35, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 0.99, 1)
	}
	return orDefault(g.Thresholds, 0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.7)
}

// Settings returns base under each combination of the grid's values.
func (g Grid) Settings(base pipeline.Config) ([]pipeline.Config, error) {
	if g.budgets()[0] < 1 {
		return nil, &pipeline.ConfigError{Key: "budget", Cause: "a sweep's budgets must be at least 1"}
	}
	if base.Parts.Structure != nil && len(g.Structures) > 0 || base.Parts.Selector != nil && len(g.Selectors) > 0 {
		return nil, &pipeline.ConfigError{Key: "grid", Cause: "a structure or selector of your own would replace every one that is listed"}
	}
	type config = pipeline.Config
	settings := []config{base}
	settings = vary(settings, fixed(g.Structures, base.Structure), func(c *config, v string) { c.Structure = v })
	settings = vary(settings, fixed(g.Selectors, base.Selector), func(c *config, v string) { c.Selector = v })
	settings = vary(settings, fixed(g.TermWeights, base.TermWeight), func(c *config, v float64) { c.TermWeight = v })
	settings = vary(settings, fixed(g.budgets()), func(c *config, v int) { c.Budget = v })
	settings = vary(settings, fixed(g.MinKeeps, 8, 64, 256), func(c *config, v int) { c.MinKeep = v })
	settings = vary(settings, g.thresholds, func(c *config, v float64) { c.SelectionThreshold = &v })
	if len(settings) > MaxSettings {
		return nil, &pipeline.ConfigError{Key: "grid", Cause: fmt.Sprintf("more than the limit of %d settings", MaxSettings)}
	}
	for _, cfg := range settings {
		if err := cfg.Validate(); err != nil {
			return nil, err
		}
	}
	return settings, nil
}

// fixed offers the same values whatever the other keys are.
func fixed[T any](values []T, defaults ...T) func(pipeline.Config) []T {
	return func(pipeline.Config) []T { return orDefault(values, defaults...) }
}

// vary returns a copy of each setting for each value of one key. It stops once
// there are too many.
func vary[T any](settings []pipeline.Config, values func(pipeline.Config) []T, set func(*pipeline.Config, T)) []pipeline.Config {
	var varied []pipeline.Config
	for _, cfg := range settings {
		for _, value := range values(cfg) {
			set(&cfg, value)
			if varied = append(varied, cfg); len(varied) > MaxSettings {
				return varied
			}
		}
	}
	return varied
}
