package krylov

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Smoother returns the fastest form of Gauss–Seidel for a, whose diagonal must be positive.
func Smoother(a *sym.Matrix, omega float64) Method {
	// An assembly that drops its zeros hides the nodes, but has mostly left them in threes.
	for _, sameNode := range []func(i int) bool{
		func(i int) bool { return a.Ptr[i]-a.Ptr[i-1] == a.Ptr[i+1]-a.Ptr[i]+1 && int(a.Ind[a.Ptr[i-1]]) == i },
		func(int) bool { return true },
	} {
		if b := newBlockSweeps(a, omega, sameNode); b != nil {
			return b
		}
	}
	return GaussSeidel(a, omega)
}

// blockSweeps is [Sweeps] on blocks of 3×3, as a solid has one for each two nodes of an
// element. A block takes a few vector instructions and one index.
type blockSweeps struct {
	lower kernel.Blocks
	omega float64
	// Node k has the rows from first[k] on, and row i the place lane[i] in a vector. A node
	// of fewer than three rows is made up with an identity.
	first, lane []int32
	scale       []triangle // S A Sᵀ has ω I on its diagonal
}

// A triangle is a lower triangular matrix of order 3, by rows.
type triangle [6]float64

func (t *triangle) times(u, v, w float64) (x, y, z float64) {
	return t[0] * u, t[1]*u + t[2]*v, t[3]*u + t[4]*v + t[5]*w
}

func (t *triangle) transposeTimes(u, v, w float64) (x, y, z float64) {
	return t[0]*u + t[1]*v + t[3]*w, t[2]*v + t[4]*w, t[5] * w
}

// whiten returns the inverse of the Cholesky factor of a symmetric block, which is not
// finite unless that is positive definite.
func (t triangle) whiten() triangle {
	a := 1 / math.Sqrt(t[0])
	b, d := t[1]*a, t[3]*a
	c := 1 / math.Sqrt(t[2]-b*b)
	e := (t[4] - d*b) * c
	f := 1 / math.Sqrt(t[5]-d*d-e*e)
	return triangle{a, -b * a * c, c, (e*b*c - d) * a * f, -e * c * f, f}
}

// newBlockSweeps puts row i in the node of the row before, if there is room and sameNode says
// so. It returns nil if the blocks are mostly empty, which it sees early.
func newBlockSweeps(a *sym.Matrix, omega float64, sameNode func(i int) bool) *blockSweeps {
	const leastEntries, spare = 4, 64 // in a block on average; blocks beyond those
	n := a.Order()
	if len(a.Ind) < leastEntries*n {
		return nil
	}
	s := &blockSweeps{omega: omega, first: mem.Make[int32](n + 1)[:1], lane: mem.Make[int32](n)}
	for i := 1; i < n; i++ {
		if s.lane[i] = s.lane[i-1] + 1; s.lane[i]%4 == 3 || !sameNode(i) {
			s.lane[i], s.first = int32(4*len(s.first)), append(s.first, int32(i))
		}
	}
	nodes, l := len(s.first), &s.lower
	s.first, l.Ptr = append(s.first, int32(n)), mem.Make[int32](nodes+1)
	latest := mem.Fill(mem.Make[int32](nodes), -1) // the last block in each row
	for node := range int32(nodes) {
		end := a.Ptr[s.first[node+1]]
		for _, j := range a.Ind[a.Ptr[s.first[node]]:end] {
			if other := s.lane[j] >> 2; other != node && latest[other] < l.Ptr[node] {
				latest[other] = int32(len(l.Ind))
				l.Ind = append(mem.Grow(l.Ind, 1), other)
			}
		}
		if len(l.Ind) > int(end)/leastEntries+spare {
			return nil
		}
		l.Ptr[node+1] = int32(len(l.Ind))
	}
	l.Val, s.scale = mem.Make[float64](9*len(l.Ind)+1), mem.Make[triangle](nodes)
	// From the last node back, so that the scale of each block's row is known.
	for node := nodes - 1; node >= 0; node-- {
		if !s.fill(a, node, latest) {
			return nil
		}
	}
	return s
}

// fill computes the scale of a node and its column of blocks, with place as scratch. It
// reports whether the node's own block is positive definite.
func (s *blockSweeps) fill(a *sym.Matrix, node int, place []int32) bool {
	l := &s.lower
	for p := l.Ptr[node]; p < l.Ptr[node+1]; p++ {
		place[l.Ind[p]] = p
	}
	own, first := triangle{0: 1, 2: 1, 5: 1}, int(s.first[node])
	for c := range int(s.first[node+1]) - first {
		own[c*(c+3)/2] = a.Diagonal[first+c]
		cols, vals := a.Row(first + c)
		for p, j := range cols {
			if other, r := s.lane[j]>>2, int(s.lane[j]&3); int(other) == node {
				own[r*(r+1)/2+c] = vals[p]
			} else {
				l.Val[9*int(place[other])+3*c+r] = vals[p]
			}
		}
	}
	s.scale[node] = own.whiten()
	kernel.Scale(s.scale[node][:], math.Sqrt(s.omega), s.scale[node][:])
	for p := int(l.Ptr[node]); p < int(l.Ptr[node+1]); p++ {
		b, row := (*[9]float64)(l.Val[9*p:]), &s.scale[l.Ind[p]]
		for k := range 3 {
			b[3*k], b[3*k+1], b[3*k+2] = row.times(b[3*k], b[3*k+1], b[3*k+2])
		}
		for k := range 3 {
			b[k], b[3+k], b[6+k] = s.scale[node].times(b[k], b[3+k], b[6+k])
		}
	}
	return s.scale[node][5] < math.MaxFloat64
}

func (s *blockSweeps) Name() string { return "block-gauss-seidel" }

func (s *blockSweeps) Cost() float64 {
	return 4*rowCost*float64(len(s.scale)) + 5*edgeCost*float64(len(s.lower.Ind))
}

func (s *blockSweeps) Iterate(x, b []float64, done func(float64) bool) error {
	var room mem.Scratch
	defer room.Release()
	n := 4 * len(s.scale)
	c, y := newCG(&sweeper{lower: &s.lower, omega: s.omega, t: room.Take(n)}, &room, n, false), room.Take(n)
	clear(c.r)
	for i, lane := range s.lane {
		c.r[lane] = b[i]
	}
	for k := range s.scale {
		r := c.r[4*k:]
		r[0], r[1], r[2] = s.scale[k].times(r[0], r[1], r[2])
	}
	s.lower.Forward(c.r)
	size, err := c.run(y, done)
	for k := range s.scale {
		v := y[4*k:]
		v[0], v[1], v[2] = s.scale[k].transposeTimes(v[0], v[1], v[2])
	}
	for i, lane := range s.lane {
		x[i] = size * y[lane]
	}
	return err
}
