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
	// Names has the name of each measure.
	Names ByMeasure[string]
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
	// Lengths has the number of messages before each cut.
	Lengths []int
}

// Row is the outcome of one setting.
type Row struct {
	Setting
	Estimates ByMeasure[stats.Estimate]
	// Changes are an Ablation's paired differences from its Control.
	Changes ByMeasure[stats.Estimate]
	// Samples has a tally for each of the result's Transcripts.
	Samples ByMeasure[stats.Sample]
	// Trials has the outcome on each cut, transcript by transcript.
	Trials []Trial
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

// Difference estimates by how much a row exceeds another on a measure, with a paired interval.
func (r *Result) Difference(row, other *Row, m Measure) stats.Estimate {
	return r.bootstrap.Difference(row.Samples[m], other.Samples[m])
}

func (r *Result) admit(source retention.Source, cases []retention.Case) {
	t := Transcript{Name: source.Name, Project: source.Project, Cuts: len(cases)}
	if r.First == nil {
		r.First, r.Longest = cases[0].Past, cases[0].Past
	}
	for _, c := range cases {
		t.Lengths = append(t.Lengths, len(c.Past.Messages))
		if len(c.Past.Messages) > len(r.Longest.Messages) {
			r.Longest = c.Past
		}
	}
	r.Transcripts = append(r.Transcripts, t)
}

// summarise makes the rows from the trials of each transcript, cut and setting.
func (r *Result) summarise(settings []Setting, trials [][][]Trial) {
	r.bootstrap = stats.NewBootstrap(len(trials))
	var control *Row
	for s, setting := range settings {
		row := &Row{Setting: setting, Samples: make(ByMeasure[stats.Sample], len(r.Names))}
		for m := range row.Samples {
			row.Samples[m] = make(stats.Sample, len(trials))
		}
		for t, cuts := range trials {
			for _, cut := range cuts {
				r.add(row, t, cut[s])
			}
		}
		if row.Role == Control {
			control = row
		}
		row.Changes = make(ByMeasure[stats.Estimate], len(r.Names))
		for m, sample := range row.Samples {
			row.Estimates = append(row.Estimates, r.bootstrap.Mean(sample))
			if row.Role == Ablation {
				row.Changes[m] = r.Difference(row, control, Measure(m))
			}
		}
		r.Rows = append(r.Rows, row)
	}
}

func (r *Result) add(row *Row, transcript int, t Trial) {
	row.Trials = append(row.Trials, t)
	for m, tally := range t.Tallies {
		row.Samples[m][transcript].Add(tally)
	}
	if t.SteppedDown {
		row.SteppedDown++
	}
	if t.Err != nil {
		row.Failed++
		if r.FirstFailure == nil {
			r.FirstFailure = fmt.Errorf("%s at a budget of %d: %w", r.Transcripts[transcript].Name, row.Config.Budget, t.Err)
		}
	}
}
