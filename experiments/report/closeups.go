package report

import (
	"context"
	"fmt"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/plots"
)

// closeUps returns the figures of single cuts, but none for a cut that cannot be compacted.
func (r *Report) closeUps(ctx context.Context) []Figure {
	cfg := r.advice.Row.Config
	cfg.Mode, cfg.Budget = pipeline.ModeDeterministic, r.result.FocusBudget
	var figures []Figure
	if span, err := pipeline.Prepare(ctx, r.result.First, cfg); err == nil {
		if explanation, err := span.Explain(ctx, cfg); err == nil {
			caption := fmt.Sprintf("The first cut of %s at a budget of %d. An item is kept for what it adds per token, "+
				"so a short one may be kept below a long one that is dropped.", r.result.Transcripts[0].Name, cfg.Budget)
			figures = append(figures, Figure{"displacement", caption, Displacement(explanation)})
		}
	}
	timings, _ := experiments.TimeSolvers(ctx, r.result.Longest, cfg) // New reports a cancellation
	var curves []plots.Series
	for _, t := range timings {
		if len(t.Seconds) > 0 {
			curves = append(curves, plots.Series{Name: t.Solver, X: t.Unknowns, Y: t.Seconds})
		}
	}
	if len(curves) > 0 {
		const caption = "Ever longer beginnings of the longest cut, best of three on this machine. A curve ends where its solver gets costly."
		figures = append(figures, Figure{"solvers", caption, plots.Scaling("Solver scaling", "unknowns", "seconds a solve", curves...)})
	}
	return figures
}

// Displacement plots each candidate's displacement along the conversation, with
// the kept items and the supports marked.
func Displacement(explanation *pipeline.Explanation) plots.Profile {
	inMessage, faint := map[int]float64{}, 0
	for _, item := range explanation.Items {
		inMessage[item.Seq]++
		if item.Displacement < 0.1 {
			faint++
		}
	}
	profile := plots.Profile{Title: "Displacement along the conversation", X: plots.Axis{Label: "message"}, Y: plots.Axis{Label: "displacement"}}
	const floor = 1e-4
	if 2*faint > len(explanation.Items) {
		profile.Y = plots.Axis{Label: fmt.Sprintf("displacement (drawn at %v or more)", floor), Log: true}
	}
	placed := map[int]float64{}
	for _, item := range explanation.Items {
		// The items of a message share its width, so that they do not hide each other.
		point := plots.Item{Position: float64(item.Seq) + placed[item.Seq]/inMessage[item.Seq], Value: max(item.Displacement, floor)}
		placed[item.Seq]++
		if item.Support {
			point.Fate = plots.Support
		} else if item.Kept() {
			point.Fate = plots.Kept
		}
		profile.Items = append(profile.Items, point)
	}
	return profile
}
