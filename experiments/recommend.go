package experiments

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline"
)

const maxFolds = 10

// Recommendation is the setting of the grid that suits a target best.
type Recommendation struct {
	// Target has the name of its measure filled in.
	Target Target
	// Size and Quality are the two measures that were traded, and Front has, by rising
	// size, the settings that no other beats on both. Row is one of them.
	Size, Quality Measure
	Front         []*Row
	Row           *Row
	// Sacrifices lists what Row gives up on the other measures.
	Sacrifices []Sacrifice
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

// A Sacrifice is a measure on which a recommendation loses more than [Tolerance] to a setting
// that would also do: one that is no larger, or within the target's size. With no target,
// any setting would do.
type Sacrifice struct {
	Measure Measure
	// Better is the best such setting on that measure.
	Better *Row
}

// Recommend chooses a setting on the Pareto front, and cross-validates the choice.
func (r *Result) Recommend(target Target) (*Recommendation, error) {
	g, err := r.goal(target)
	if err != nil {
		return nil, err
	}
	foldOf, folds, byProject := assignFolds(r.Transcripts)
	all := options(r.Select(Candidate), everyTranscript)
	rec := &Recommendation{Target: g.Target, Size: g.size, Quality: g.quality, ByProject: byProject}
	front := g.front(all)
	if rec.Row, rec.Met = g.choose(front); rec.Row == nil {
		return nil, fmt.Errorf("no setting gave a checkpoint: %w", r.FirstFailure)
	}
	for _, o := range front {
		rec.Front = append(rec.Front, o.row)
	}
	rec.Sacrifices = g.sacrifices(rec.Row, all)
	r.crossValidate(rec, g, foldOf, folds)
	return rec, nil
}

func (g goal) sacrifices(row *Row, all []option) (list []Sacrifice) {
	chosen := all[slices.IndexFunc(all, func(o option) bool { return o.row == row })]
	limit := max(g.limit(), sameSize*chosen.means[g.size])
	rivals := slices.DeleteFunc(slices.Clone(all), func(o option) bool {
		return o.means[g.size] > limit && (g.limit() > 0 || g.Retention > 0)
	})
	for _, m := range g.qualities {
		best := slices.MaxFunc(rivals, func(a, b option) int { return cmp.Compare(a.means[m], b.means[m]) })
		if m != g.quality && chosen.losesTo(best, m) {
			list = append(list, Sacrifice{m, best.row})
		}
	}
	return list
}

func (r *Result) crossValidate(rec *Recommendation, g goal, foldOf []int, folds int) {
	without := func(fold int) []option {
		return options(r.Select(Candidate), func(t int) bool { return foldOf[t] != fold })
	}
	chosen := make([]*Row, folds)
	for fold := range chosen {
		if chosen[fold], _ = g.choose(g.front(without(fold))); chosen[fold] != nil {
			rec.Folds++
		}
		if chosen[fold] == rec.Row {
			rec.Agreeing++
		}
	}
	for m := range r.Names {
		sample := make(stats.Sample, len(foldOf))
		for t, fold := range foldOf {
			if chosen[fold] != nil {
				sample[t] = chosen[fold].Samples[m][t]
			}
		}
		rec.HeldOut = append(rec.HeldOut, r.bootstrap.Mean(sample))
	}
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
