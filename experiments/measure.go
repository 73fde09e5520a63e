package experiments

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/experiments/retention"
)

// Measure is a quantity that a sweep averages.
type Measure int

// The measures; package retention defines the first four. Probes are pooled, and
// the others are means over cuts. A failed compaction keeps nothing and has no size.
const (
	Retention Measure = iota // of identifiers
	Requests
	Probes
	Compression
	Tokens
	Kept // items that the selector took
	// Custom is the first of [Sweep.Measures], Custom+1 the second, and so on.
	Custom
)

// ByMeasure holds one value for each Measure.
type ByMeasure[T any] []T

// A CustomMeasure is a caller's own measure of a checkpoint. More is better, and a
// difference within [Tolerance] counts as none, so a share from 0 to 1 suits best.
type CustomMeasure struct {
	// Name heads its columns, and names it in a [Target]. It is one word.
	Name string
	// Score measures the checkpoint of a cut, which is empty if the compaction failed. It
	// returns NaN where it does not apply. It is called from several goroutines at once.
	Score func(c retention.Case, checkpoint string) float64
}

// measureNames returns the name of each measure.
func measureNames(custom []CustomMeasure) (ByMeasure[string], error) {
	names := ByMeasure[string]{"identifiers", "requests", "probes", "compression", "tokens", "kept"}
	word := regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
	for _, m := range custom {
		if m.Score == nil || !word.MatchString(m.Name) || slices.Contains(names, m.Name) {
			return nil, fmt.Errorf("the measure %q needs a Score, and one word for a name that no other has", m.Name)
		}
		names = append(names, m.Name)
	}
	return names, nil
}

// Qualities returns the measures of what checkpoints retain, less those that were never observed.
func (r *Result) Qualities() []Measure {
	var qualities []Measure
	for m := range Measure(len(r.Names)) {
		isQuality := m <= Probes || m >= Custom
		if isQuality && slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Estimates[m].Known() }) {
			qualities = append(qualities, m)
		}
	}
	return qualities
}

// quality returns the named measure. No name means probes if there are labels.
func (r *Result) quality(name string) (Measure, error) {
	qualities := r.Qualities()
	if name == "" && slices.Contains(qualities, Probes) {
		return Probes, nil
	}
	var names []string
	for _, m := range qualities {
		if name == "" || strings.EqualFold(name, r.Names[m]) {
			return m, nil
		}
		names = append(names, r.Names[m])
	}
	return 0, fmt.Errorf("these transcripts give no measure %q; choose from %s", name, strings.Join(names, ", "))
}
