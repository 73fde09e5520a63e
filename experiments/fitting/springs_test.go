package fitting

import (
	"math"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
)

func TestTheGradientByTheSpringsAgreesWithFiniteDifferences(t *testing.T) {
	t.Parallel()
	c := fixture.New().User("Go through the parts.").Work(8)
	probes := []retention.Probe{{Evidence: []string{"Part 4 validates its input"}}, {Evidence: []string{"Part 13 validates its input"}}}
	e, err := newExample(t.Context(), retention.Case{Past: &c.Transcript, Probes: probes}, pipeline.DefaultConfig())
	if err != nil {
		t.Fatal(err)
	}
	set, weights := e.span.Candidates(), atoms.DefaultWeights()
	s := &study{example: e}
	s.try([]int{set.Links()[0].A, set.Links()[len(set.Links())-1].B})
	lossAt := func(stiffness float64) (loss, slope float64) {
		weights.Springs[atoms.Similar] = stiffness
		loss, slopes, err := s.springLoss(t.Context(), &weights)
		if err != nil {
			t.Fatal(err)
		}
		return loss, slopes[atoms.Similar]
	}
	const step = 1e-4
	for _, stiffness := range []float64{0.5, 20} {
		_, slope := lossAt(stiffness)
		above, _ := lossAt(stiffness + step)
		below, _ := lossAt(stiffness - step)
		if want := (above - below) / (2 * step); want == 0 || math.Abs(slope-want) > 1e-4*math.Abs(want) {
			t.Errorf("at %v the slope is %v, and by differences %v", stiffness, slope, want)
		}
	}
}
