package experiments

import (
	"cmp"
	"math"
	"slices"

	"github.com/structural-compression/continuum/pipeline"
)

// Family returns the grid's rows that share cfg's structure, selector and term
// weight. Thresholds can be compared only within such a family.
func (r *Result) Family(cfg pipeline.Config) []*Row {
	return slices.DeleteFunc(r.Select(Candidate), func(row *Row) bool { return !sameFamily(row.Config, cfg) })
}

func sameFamily(a, b pipeline.Config) bool {
	return a.Structure == b.Structure && a.SelectorName() == b.SelectorName() && a.TermWeight == b.TermWeight
}

// ThresholdCurves returns, for each budget, the rows of cfg's family by rising
// threshold. They have the grid's least minKeep, which hides a threshold least.
func (r *Result) ThresholdCurves(cfg pipeline.Config) [][]*Row {
	family := r.Family(cfg)
	slices.SortStableFunc(family, func(a, b *Row) int {
		return cmp.Or(a.Config.MinKeep-b.Config.MinKeep, a.Config.Budget-b.Config.Budget, cmp.Compare(a.Config.Threshold(), b.Config.Threshold()))
	})
	var curves [][]*Row
	for i, row := range family {
		if row.Config.MinKeep != family[0].Config.MinKeep {
			break
		}
		if i == 0 || row.Config.Budget != family[i-1].Config.Budget {
			curves = append(curves, nil)
		}
		curves[len(curves)-1] = append(curves[len(curves)-1], row)
	}
	return curves
}

// SafeThreshold returns the highest threshold up to which no curve falls more
// than [Tolerance] below its start, on any measure. It is the one to use when
// the budget is not known beforehand.
func (r *Result) SafeThreshold(curves [][]*Row) float64 {
	safe, qualities := math.Inf(1), r.Qualities()
	for _, curve := range curves {
		points := options(curve, everyTranscript)
		if lossy := slices.IndexFunc(points, func(o option) bool { return o.losesTo(points[0], qualities...) }); lossy > 0 {
			points = points[:lossy]
		}
		if len(points) > 0 {
			safe = min(safe, points[len(points)-1].row.Config.Threshold())
		}
	}
	return safe
}
