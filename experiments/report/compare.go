package report

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/experiments/stats"
)

// Compare returns by how much the second run exceeds the first: for their recommended
// settings, the default one, and the base configuration at each budget. With all, it adds
// every setting of the grid that both ran.
//
// The changes are over the cuts that both runs have, with intervals paired by transcript.
// If a run has no cuts.csv, they are differences of means, and have no intervals.
func Compare(first, second *Run, all bool) (Table, error) {
	measures := slices.DeleteFunc(slices.Clone(first.measures), func(m string) bool { return !slices.Contains(second.measures, m) })
	table := Table{Name: "comparison", Title: "Comparison", Cells: [][]string{append([]string{"Setting"}, measures...)}}
	change := func(setting, measure string) stats.Estimate {
		return stats.Estimate{Mean: second.means[setting][measure] - first.means[setting][measure], Low: math.NaN(), High: math.NaN()}
	}
	table.Note = "The second run less the first. One has no cuts.csv, so these are differences of means, with no intervals."
	if first.cuts != nil && second.cuts != nil {
		p := pair(first, second)
		if len(p.cuts) == 0 {
			return table, errors.New("the two runs have no cut in common")
		}
		change = p.change
		table.Note = fmt.Sprintf("The second run less the first, with paired 95%% intervals, on the %s of %s that both have. "+
			"† marks an interval that excludes zero.", count(len(p.cuts), "cut"), count(len(p.clusters), "transcript"))
	}
	for _, setting := range first.settings {
		if second.means[setting.name] == nil || setting.inGrid && !all {
			continue
		}
		line := []string{setting.name}
		for _, measure := range measures {
			e, decimals := change(setting.name, measure), 3
			if measure == "tokens" {
				decimals = 0
			}
			line = append(line, withChange(decimals, e)+dagger(e))
		}
		table.Cells = append(table.Cells, line)
	}
	return table, nil
}

// A pairing holds the cuts that two runs share.
type pairing struct {
	runs      [2]*Run
	cuts      []cutKey
	clusters  map[string]int // by transcript
	bootstrap *stats.Bootstrap
}

func pair(first, second *Run) *pairing {
	p := &pairing{runs: [2]*Run{first, second}, clusters: map[string]int{}}
	for _, cut := range first.order {
		if second.cuts[cut] == nil {
			continue
		}
		p.cuts = append(p.cuts, cut)
		if _, met := p.clusters[cut.transcript]; !met {
			p.clusters[cut.transcript] = len(p.clusters)
		}
	}
	p.bootstrap = stats.NewBootstrap(len(p.clusters))
	return p
}

// change compares the cuts on which both runs observed the measure.
func (p *pairing) change(setting, measure string) stats.Estimate {
	before, after := make(stats.Sample, len(p.clusters)), make(stats.Sample, len(p.clusters))
	for _, cut := range p.cuts {
		a, b := p.runs[0].cuts[cut][setting][measure], p.runs[1].cuts[cut][setting][measure]
		if a.N > 0 && b.N > 0 {
			before[p.clusters[cut.transcript]].Add(a)
			after[p.clusters[cut.transcript]].Add(b)
		}
	}
	return p.bootstrap.Difference(after, before)
}
