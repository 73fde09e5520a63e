package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// integers are small, so that every order of summing them gives the same bits.
func integers(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = float64(random.IntN(19) - 9)
	}
	return v
}

// expect checks the first n entries of got, and that the others are those of before.
func expect(t *testing.T, name string, got, before []float64, n int, want func(i int) float64) {
	t.Helper()
	for i, v := range got {
		if i < n && v != want(i) || i >= n && v != before[i] {
			t.Fatalf("%s of length %d is wrong at %d", name, n, i)
		}
	}
}

func TestVectors(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for n := range 75 {
			x, y, z := integers(random, n+5), integers(random, n+5), integers(random, n+5)
			check := func(name string, run func(dst []float64), want func(i int) float64) {
				dst := slices.Clone(z)
				run(dst[:n])
				expect(t, name, dst, z, n, want)
			}
			var dot, largest, sumDot, square float64
			for i := range n {
				dot += x[i] * y[i]
				largest = max(largest, math.Abs(x[i]))
				sumDot += (z[i] + x[i]) * y[i]
				square += (y[i] - 3*x[i]) * (y[i] - 3*x[i])
			}
			check("Scale", func(d []float64) { Scale(d, 3, x) }, func(i int) float64 { return 3 * x[i] })
			check("AddScaled", func(d []float64) { AddScaled(d, y, 3, x) }, func(i int) float64 { return y[i] + 3*x[i] })
			check("Multiply", func(d []float64) { Multiply(d, y, x) }, func(i int) float64 { return y[i] * x[i] })
			check("InverseRoot", func(d []float64) { InverseRoot(d, x) }, func(i int) float64 { return 1 / math.Sqrt(math.Abs(x[i])) })
			check("AddDot", func(d []float64) { sumDot -= AddDot(d, x, y) }, func(i int) float64 { return z[i] + x[i] })
			check("Step", func(d []float64) { square -= Step(d, slices.Clone(y), 3, y, x) }, func(i int) float64 { return z[i] + 3*y[i] })
			a := integers(random, 3*(n+2))
			check("SubtractColumns", func(d []float64) { SubtractColumns(d, a, n+2, x, 2, 3) },
				func(i int) float64 { return z[i] - a[i]*x[0] - a[n+2+i]*x[2] - a[2*n+4+i]*x[4] })
			if Dot(x[:n], y) != dot || MaxAbs(x[:n]) != largest || sumDot != 0 || square != 0 {
				t.Fatalf("a sum or maximum of length %d is wrong", n)
			}
		}
	})
}

func TestSparse(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		for n := range 40 {
			x := integers(random, 2*n+1)
			var edges []Edge
			var index []int32
			pushed, scattered := slices.Clone(x), slices.Clone(x)
			for i := range n {
				e := Edge{int32(i), int32(i + 1 + random.IntN(n)), float64(random.IntN(3) - 1)}
				edges = append(edges, e)
				pushed[e.To] -= e.Weight * pushed[e.From]
				if random.IntN(6) > 0 {
					scattered[i] += x[len(index)]
					index = append(index, int32(i+7))
				}
			}
			pulled := slices.Clone(x)
			for _, e := range slices.Backward(edges) {
				pulled[e.From] -= e.Weight * pulled[e.To]
			}
			u, v, w := slices.Clone(x), slices.Clone(x), slices.Clone(x)
			Push(u, u, edges)
			Pull(v, v, edges)
			ScatterAdd(w, x, index, 7)
			if !slices.Equal(u, pushed) || !slices.Equal(v, pulled) || !slices.Equal(w, scattered) {
				t.Fatalf("wrong with %d edges", n)
			}
		}
	})
}

func TestTilesOfEveryShape(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		const stride, depth = TileRows + 3, 5
		random := rand.New(rand.NewPCG(3, 3))
		a, b, d := integers(random, stride*depth), integers(random, stride*depth), integers(random, depth)
		left, right := make([]float64, TileRows*depth), make([]float64, TileColumns*depth)
		for shape := range 2 * TileRows * TileColumns {
			rows, columns, fresh := 1+shape%TileRows, 1+shape/TileRows/2, shape/TileRows%2 == 0
			Pack(left, a, stride, rows, TileRows, slices.Repeat([]float64{1}, depth))
			Pack(right, b, stride, columns, TileColumns, d)
			got := integers(random, stride*(TileColumns+1))
			want := slices.Clone(got)
			for j := range columns {
				if fresh {
					clear(want[j*stride:][:rows])
				}
				for i := range rows {
					for p := range depth {
						want[j*stride+i] -= a[p*stride+i] * d[p] * b[p*stride+j]
					}
				}
			}
			SubtractTile(got, stride, left, right, depth, rows, columns, fresh)
			if !slices.Equal(got, want) {
				t.Fatalf("%d×%d, fresh %v", rows, columns, fresh)
			}
		}
	})
}
