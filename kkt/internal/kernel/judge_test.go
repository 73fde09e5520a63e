package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestJudgeMeasuresEveryRow(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(7, 7))
		magnitudes := func(n int, least float64) []float64 {
			v := integers(random, n)
			for i := range v {
				v[i] = least + math.Abs(v[i])
			}
			return v
		}
		for try := range 300 {
			n := try % 30
			j := Judge{
				R: integers(random, n), Terms: magnitudes(n, 1), X: integers(random, n), B: integers(random, n),
				Diagonal: integers(random, n), Coupling: magnitudes(n, 0), Scale: magnitudes(n, 1),
				Farthest: float64(random.IntN(9)), Strongest: float64(random.IntN(300)), Unit: 0.5,
			}
			r, terms := slices.Clone(j.R), slices.Clone(j.Terms)
			var size, residuals, loads, largest, backward, strict float64
			for i, x := range j.X {
				d, b, s := j.Diagonal[i], j.B[i], j.Scale[i]
				r[i] = b - r[i] - d*x
				terms[i] += math.Abs(b) + math.Abs(d*x)
				size += d * x * x
				residuals += r[i] * r[i] / 4
				loads += b * b / 4
				largest = max(largest, terms[i])
				strict = max(strict, math.Abs(r[i])/terms[i])
				floor := min(s*(j.Coupling[i]+math.Abs(d))*j.Farthest, j.Strongest)
				backward = max(backward, s*math.Abs(r[i])/(s*terms[i]+floor))
			}
			j.Run()
			got := slices.Concat(j.R, j.Terms, []float64{j.Size, j.Residuals, j.Loads, j.LargestTerm, j.Backward, j.Strict})
			if want := slices.Concat(r, terms, []float64{size, residuals, loads, largest, backward, strict}); !slices.Equal(got, want) {
				t.Fatalf("%d rows give %v, want %v", n, got, want)
			}
		}
	})
}
