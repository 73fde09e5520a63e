package experiments

import (
	"fmt"
	"slices"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// Result is what a sweep measured.
type Result struct {
	Base pipeline.Config
	// FocusBudget is the grid's budget nearest to the size of the index alone,
	// where thresholds show their effect best.
	FocusBudget int
	// Rows has one element for each setting, with the grid's first.
	Rows        []*Row
	Transcripts []Transcript
	// Skipped says why each source that is not among the Transcripts was left out.
	Skipped []error
	// FirstFailure, unless nil, is the error of the first compaction that failed.
	FirstFailure error
	// First and Longest are two of the cuts, for a closer look.
	First, Longest *transcript.Transcript

	bootstrap *stats.Bootstrap
}

// Transcript describes a source that was measured.
type Transcript struct {
	Name, Project string
	Cuts          int
}

// Row is the outcome of one setting.
type Row struct {
	Setting
	Estimates ByMeasure[stats.Estimate]
	// Changes are an Ablation's paired differences from its Control.
	Changes ByMeasure[stats.Estimate]
	// Samples has a tally for each of the result's Transcripts.
	Samples ByMeasure[stats.Sample]
	// Failed counts the cuts that got no checkpoint, and SteppedDown those that
	// got plain verbatim text.
	Failed, SteppedDown int
}

// Mean returns the mean of a measure, or NaN if it was never observed.
func (r *Row) Mean(m Measure) float64 { return r.Estimates[m].Mean }

// Cuts returns the number of cuts that each setting met.
func (r *Result) Cuts() int {
	cuts := 0
	for _, t := range r.Transcripts {
		cuts += t.Cuts
	}
	return cuts
}

// Select returns the rows that have one of the roles.
func (r *Result) Select(roles ...Role) []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return !slices.Contains(roles, row.Role) })
}

// Front returns the Pareto front of the grid: by rising size, the settings that
// no other beats on both compression and retention.
func (r *Result) Front() []*Row {
	return stats.Front(r.Select(Candidate), func(row *Row) (cost, value float64) {
		return row.Mean(Compression), row.Mean(Retention)
	})
}

func (r *Result) admit(source retention.Source, cases []retention.Case) {
	r.Transcripts = append(r.Transcripts, Transcript{source.Name, source.Project, len(cases)})
	if r.First == nil {
		r.First, r.Longest = cases[0].Past, cases[0].Past
	}
	for _, c := range cases {
		if len(c.Past.Messages) > len(r.Longest.Messages) {
			r.Longest = c.Past
		}
	}
}

// summarise makes the rows from the trials of each transcript, cut and setting.
func (r *Result) summarise(settings []Setting, trials [][][]trial) {
	r.bootstrap = stats.NewBootstrap(len(trials))
	var control *Row
	for s, setting := range settings {
		row := &Row{Setting: setting}
		for t, cuts := range trials {
			var tallies ByMeasure[stats.Tally]
			for _, cut := range cuts {
				cut[s].addTo(&tallies)
				r.noteTrouble(row, r.Transcripts[t].Name, cut[s])
			}
			for m, tally := range tallies {
				row.Samples[m] = append(row.Samples[m], tally)
			}
		}
		if row.Role == Control {
			control = row
		}
		for m, sample := range row.Samples {
			row.Estimates[m] = r.bootstrap.Mean(sample)
			if row.Role == Ablation {
				row.Changes[m] = r.bootstrap.Difference(sample, control.Samples[m])
			}
		}
		r.Rows = append(r.Rows, row)
	}
}

func (r *Result) noteTrouble(row *Row, name string, t trial) {
	if t.steppedDown {
		row.SteppedDown++
	}
	if t.err != nil {
		row.Failed++
		if r.FirstFailure == nil {
			r.FirstFailure = fmt.Errorf("%s at a budget of %d: %w", name, row.Config.Budget, t.err)
		}
	}
}
