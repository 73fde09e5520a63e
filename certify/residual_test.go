package certify_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/certify"
)

// A chain of three nodes has its first held at 1 by a penalty, and its last pulled.
func TestNeitherPenaltiesNorUnitsHideAnError(t *testing.T) {
	for _, penalty := range []float64{1e20, 1e60} {
		for _, units := range [][3]float64{{1, 1, 1}, {1e-15, 1, 1e15}, {1e15, 1e-15, 1}} {
			residual := func(u ...float64) float64 {
				k, f := mat.NewDense(3, 3, []float64{penalty, -1, 0, -1, 2, -1, 0, -1, 1}), []float64{penalty, 0, 2}
				k.Apply(func(i, j int, v float64) float64 { return units[i] * v * units[j] }, k)
				for i, unit := range units {
					f[i] *= unit
					u[i] /= unit
				}
				got, err := certify.Equilibrium{K: k, F: f, U: u}.Residual()
				if err != nil {
					t.Fatal(err)
				}
				return got
			}
			if right, wrong := residual(1, 3, 5), residual(1, 3, 5.01); right > 1e-15 || wrong < 1e-4 {
				t.Errorf("penalty %g, units %g: %g for the solution, and %g for a wrong one", penalty, units, right, wrong)
			}
		}
	}
}

func TestNoiseWhereTheResponseHasDecayedIsExcused(t *testing.T) {
	k := mat.NewDense(3, 3, []float64{2, -1, 0, -1, 2, -1e-40, 0, -1e-40, 1})
	got, err := certify.Equilibrium{K: k, F: []float64{3, 0, 0}, U: []float64{2, 1, 1e-14}}.Residual()
	if err != nil || got > 1e-13 {
		t.Errorf("residual %g, error %v", got, err)
	}
}
