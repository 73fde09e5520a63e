package experiments

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

// Tolerance is the loss of retention, on any measure, that counts as none.
const Tolerance = 0.01

const maxFolds = 10

// Target is what a recommendation aims at. The zero value asks for the smallest
// checkpoints that are within [Tolerance] of the setting that retains most.
type Target struct {
	// Retention, if positive, asks for the smallest checkpoints that reach it.
	Retention float64
	// Tokens, if positive, asks for the most retention within that mean size.
	Tokens int
}

// Validate reports a target that is out of range or asks for two things.
func (t Target) Validate() error {
	switch {
	case !(0 <= t.Retention && t.Retention <= 1):
		return fmt.Errorf("the target retention %v is not between 0 and 1", t.Retention)
	case t.Tokens < 0:
		return fmt.Errorf("the target size %d is negative", t.Tokens)
	case t.Retention > 0 && t.Tokens > 0:
		return errors.New("give a target retention or a target size, not both")
	}
	return nil
}

func (t Target) String() string {
	switch {
	case t.Retention > 0:
		return fmt.Sprintf("the smallest checkpoints that retain %v of the identifiers", t.Retention)
	case t.Tokens > 0:
		return fmt.Sprintf("the most identifiers in %d tokens on average", t.Tokens)
	}
	return fmt.Sprintf("the smallest checkpoints within %v of the best retention", Tolerance)
}

// Recommendation is the setting of the grid that suits a target best.
type Recommendation struct {
	Target Target
	Row    *Row
	// Met is false if no setting reaches the target, and Row is the nearest.
	Met bool
	// HeldOut estimates what the recommendation gives on new transcripts. Each
	// fold is measured under the setting that was chosen without it.
	HeldOut ByMeasure[stats.Estimate]
	// Folds is 0 with a single transcript, when nothing can be held out.
	// Agreeing counts the folds whose choice was Row.
	Folds, Agreeing int
	// ByProject reports that whole projects were left out, not single transcripts.
	ByProject bool
}

// Recommend chooses a setting, and cross-validates the choice.
func (r *Result) Recommend(target Target) (*Recommendation, error) {
	if err := target.Validate(); err != nil {
		return nil, err
	}
	foldOf, folds, byProject := assignFolds(r.Transcripts)
	without := func(fold int) []option {
		return options(r.Select(Candidate), func(t int) bool { return foldOf[t] != fold })
	}
	rec := &Recommendation{Target: target, ByProject: byProject}
	if rec.Row, rec.Met = target.choose(without(-1)); rec.Row == nil {
		return nil, fmt.Errorf("no setting gave a checkpoint: %w", r.FirstFailure)
	}
	chosen := make([]*Row, folds)
	for fold := range chosen {
		if chosen[fold], _ = target.choose(without(fold)); chosen[fold] != nil {
			rec.Folds++
		}
		if chosen[fold] == rec.Row {
			rec.Agreeing++
		}
	}
	for m := range rec.HeldOut {
		sample := make(stats.Sample, len(foldOf))
		for t, fold := range foldOf {
			if chosen[fold] != nil {
				sample[t] = chosen[fold].Samples[m][t]
			}
		}
		rec.HeldOut[m] = r.bootstrap.Mean(sample)
	}
	return rec, nil
}

// assignFolds deals whole projects into folds, or single transcripts if there
// are too few projects.
func assignFolds(transcripts []Transcript) (foldOf []int, folds int, byProject bool) {
	const enoughProjects = 3
	projects := map[string]int{}
	for _, t := range transcripts {
		if _, seen := projects[t.Project]; !seen {
			projects[t.Project] = len(projects)
		}
	}
	byProject = len(projects) >= enoughProjects
	for i, t := range transcripts {
		if byProject {
			i = projects[t.Project]
		}
		foldOf = append(foldOf, i%maxFolds)
	}
	return foldOf, slices.Max(foldOf) + 1, byProject
}

// option is a setting with its means over some of the transcripts.
type option struct {
	row   *Row
	means ByMeasure[float64]
}

// options returns the rows that gave a checkpoint on the included transcripts.
func options(rows []*Row, included func(transcript int) bool) []option {
	var list []option
	for _, row := range rows {
		o := option{row: row}
		for m, sample := range row.Samples {
			var part stats.Sample
			for t, tally := range sample {
				if included(t) {
					part = append(part, tally)
				}
			}
			o.means[m] = part.Mean()
		}
		if !math.IsNaN(o.means[Tokens]) {
			list = append(list, o)
		}
	}
	return list
}

// losesTo reports whether o is worse than best by more than the tolerance on any
// measure that was observed.
func (o option) losesTo(best option) bool {
	return slices.ContainsFunc([]Measure{Retention, Requests, Probes}, func(m Measure) bool {
		return best.means[m]-o.means[m] > Tolerance+1e-9
	})
}

// choose returns the option that suits t best, or nil if there is none.
func (t Target) choose(all []option) (row *Row, met bool) {
	if len(all) == 0 {
		return nil, false
	}
	bySize := func(a, b option) int { return cmp.Compare(a.means[Tokens], b.means[Tokens]) }
	byRetention := func(a, b option) int { return cmp.Compare(b.means[Retention], a.means[Retention]) }
	smallest := func(list []option) option {
		return slices.MinFunc(list, func(a, b option) int { return cmp.Or(bySize(a, b), byRetention(a, b)) })
	}
	richest := func(list []option) option {
		return slices.MinFunc(list, func(a, b option) int { return cmp.Or(byRetention(a, b), bySize(a, b)) })
	}
	best, nearest, top := smallest, richest, richest(all)
	misses := func(o option) bool { return o.losesTo(top) }
	switch {
	case t.Retention > 0:
		misses = func(o option) bool { return o.means[Retention] < t.Retention }
	case t.Tokens > 0:
		best, nearest = richest, smallest
		misses = func(o option) bool { return o.means[Tokens] > float64(t.Tokens) }
	}
	if meeting := slices.DeleteFunc(slices.Clone(all), misses); len(meeting) > 0 {
		return best(meeting).row, true
	}
	return nearest(all).row, false
}

// ConfigJSON returns the recommended setting as a configuration file: the keys
// that were tuned, and any other that differs from its default.
func (rec *Recommendation) ConfigJSON() ([]byte, error) {
	var keys, defaults map[string]json.RawMessage
	if err := errors.Join(recode(rec.Row.Config, &keys), recode(pipeline.DefaultConfig(), &defaults)); err != nil {
		return nil, err
	}
	for key, value := range defaults {
		if key != "minKeep" && slices.Equal(keys[key], value) {
			delete(keys, key)
		}
	}
	data, err := json.MarshalIndent(keys, "", "  ")
	return append(data, '\n'), err
}

func recode(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}
