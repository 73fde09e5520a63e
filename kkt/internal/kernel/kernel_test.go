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
			squares := make([]float64, n)
			var dot, largest, ratio, product, sumDot, square float64
			for i := range n {
				dot += x[i] * y[i]
				largest = max(largest, math.Abs(x[i]))
				squares[i] = 1 + z[i]*z[i]
				ratio = max(ratio, x[i]/squares[i])
				product = max(product, x[i]*y[i])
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
			tall := integers(random, 12*n+1)
			check("SubtractDots", func(d []float64) { SubtractDots(d, tall, 12, y[:min(n, 11)]) },
				func(i int) float64 { return z[i] - Dot(y[:min(n, 11)], tall[12*i:]) })
			got := []float64{Dot(x[:n], y), MaxAbs(x[:n]), MaxRatio(x[:n], squares), MaxProduct(x[:n], y), sumDot, square}
			if !slices.Equal(got, []float64{dot, largest, ratio, product, 0, 0}) {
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
				for range 1 + random.IntN(4)/3*random.IntN(12) { // now and then a run
					e := Edge{int32(i), int32(i + 1 + random.IntN(n)), float64(random.IntN(3) - 1)}
					edges = append(edges, e)
					pushed[e.To] -= e.Weight * pushed[e.From]
				}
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
				t.Fatalf("wrong with %d edges", len(edges))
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

func TestBlocksAreEdges(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		const nodes = 7
		random := rand.New(rand.NewPCG(4, 4))
		l, x := Blocks{Ptr: []int32{0}}, integers(random, 4*nodes)
		var edges []Edge
		for i := range int32(nodes) {
			for j := i + 1; j < nodes; j += 1 + random.Int32N(3) {
				block := integers(random, 9)
				l.Ind, l.Val = append(l.Ind, j), append(l.Val, block...)
				for k, v := range block {
					edges = append(edges, Edge{4*i + int32(k/3), 4*j + int32(k%3), v})
				}
			}
			l.Ptr, x[4*i+3] = append(l.Ptr, int32(len(l.Ind))), 0
		}
		l.Val = append(l.Val, 5)
		u, v, pushed, pulled := slices.Clone(x), slices.Clone(x), slices.Clone(x), slices.Clone(x)
		l.Forward(u)
		l.Backward(v)
		Push(pushed, pushed, edges)
		Pull(pulled, pulled, edges)
		if !slices.Equal(u, pushed) || !slices.Equal(v, pulled) {
			t.Error("the sweeps differ")
		}
	})
}

// symmetric returns a dense matrix with many zeros, and a Split of it without the rows in drop.
func symmetric(random *rand.Rand, n int, drop func(i int) bool) (dense [][]float64, s *Split) {
	s = &Split{Ptr: []int{0}, Keys: [2]uint64{random.Uint64(), random.Uint64()}}
	for i := range n {
		dense = append(dense, make([]float64, n))
		for j := range i + 1 {
			dense[i][j] = float64(random.IntN(2) * (random.IntN(9) - 4))
			dense[j][i] = dense[i][j]
		}
	}
	var left int
	for i, row := range dense {
		for j, v := range row {
			if v != 0 {
				s.Ind, s.Val = append(s.Ind, j), append(s.Val, v)
			}
		}
		s.Ptr, s.Index = append(s.Ptr, len(s.Ind)), append(s.Index, -1)
		if !drop(i) {
			s.Index[i] = int32(left)
			left++
		}
	}
	if left == n {
		s.Index = nil
	}
	s.Touched = make([]bool, len(s.Index))
	room := len(s.Ind)/2 + SplitSlack
	s.Diagonal, s.Coupling, s.UpperPtr = make([]float64, left), make([]float64, left), make([]int32, left+1)
	s.UpperInd, s.UpperVal = make([]int32, room), make([]float64, room)
	return dense, s
}

func TestSplitKeepsTheMatrix(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(5, 5))
		for n := range 60 {
			dense, s := symmetric(random, n, func(i int) bool { return n%2 == 1 && i%5 == 2 })
			if !s.Run() || s.Balance != 0 {
				t.Fatalf("order %d is refused", n)
			}
			x := integers(random, len(s.Diagonal))
			net, gross := integers(random, len(x)), integers(random, len(x))
			Forces(net, gross, x, s.UpperPtr, s.UpperInd, s.UpperVal)
			for i, row := range dense {
				k := s.number(i)
				for j, v := range row {
					if l := s.number(j); min(k, l) >= 0 && j != i {
						net[k] -= v * x[l]
						gross[k] -= math.Abs(v * x[l])
						s.Coupling[k] -= math.Abs(v)
					}
				}
				if k >= 0 {
					s.Diagonal[k] -= row[i]
					s.Stored -= int(min(math.Abs(row[i]), 1))
					s.Positive -= int(min(max(row[i], 0), 1))
				}
			}
			if MaxAbs(slices.Concat(net, gross, s.Coupling, s.Diagonal)) != 0 || s.Stored != 0 || s.Positive != 0 {
				t.Fatalf("order %d is changed", n)
			}
		}
	})
}

func TestSplitNoticesAnyDamage(t *testing.T) {
	eachVersion(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(6, 6))
		for try := range 700 {
			const n = 30
			_, s := symmetric(random, n, func(i int) bool { return try%2 == 1 && i%5 == 2 })
			i := random.IntN(n)
			p := s.Ptr[i] + 1 + random.IntN(s.Ptr[i+1]-s.Ptr[i]-1)
			if s.Ind[p] == i {
				continue
			}
			[]func(){
				func() { s.Val[p] = math.Nextafter(s.Val[p], 9) },
				func() { s.Val[p] *= -1 },
				func() { s.Val[p] = math.NaN() },
				func() { s.Val[p] = math.Inf(-1) },
				func() { s.Ind[p] = s.Ind[p-1] },
				func() { s.Ind[s.Ptr[i]] = -1 },
				func() { s.Ind[s.Ptr[i+1]-1] = n },
			}[try%7]()
			if wellFormed := s.Run(); wellFormed != (try%7 < 2) || wellFormed && s.Balance == 0 {
				t.Fatalf("damage %d is not noticed", try%7)
			}
		}
	})
}
