package krylov

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Smoother returns the fastest form of Gauss–Seidel for a, whose diagonal must be positive.
func Smoother(a *sym.Matrix) Method {
	if b := newBlockSweeps(a); b != nil {
		return b
	}
	return GaussSeidel(a)
}

// blockSweeps is [Sweeps] on blocks of 3×3, as a solid has one for each two nodes of an
// element. A block takes a few vector instructions and one index.
type blockSweeps struct {
	lower kernel.Blocks
	scale []triangle // S A Sᵀ has identities on its diagonal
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

// newBlockSweeps returns nil if the blocks of a are mostly empty, which it sees early.
func newBlockSweeps(a *sym.Matrix) *blockSweeps {
	const leastEntries, spare = 4, 64 // in a block on average; blocks beyond those
	nodes := a.Order() / 3
	if a.Order()%3 != 0 {
		return nil
	}
	l := kernel.Blocks{Ptr: mem.Make[int32](nodes + 1)}
	latest := mem.Filled[int32](nodes, -1) // the last block in each row
	for node := range int32(nodes) {
		end := a.Ptr[3*node+3]
		for _, j := range a.Ind[a.Ptr[3*node]:end] {
			if other := j / 3; other != node && latest[other] < l.Ptr[node] {
				latest[other] = int32(len(l.Ind))
				l.Ind = append(mem.Grow(l.Ind, 1), other)
			}
		}
		if len(l.Ind) > int(end)/leastEntries+spare {
			return nil
		}
		l.Ptr[node+1] = int32(len(l.Ind))
	}
	l.Val = mem.Make[float64](9*len(l.Ind) + 1)
	s := &blockSweeps{l, mem.Make[triangle](nodes)}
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
	var own triangle
	for c := range 3 {
		own[c*(c+3)/2] = a.Diagonal[3*node+c]
		cols, vals := a.Row(3*node + c)
		for p, j := range cols {
			if other, r := uint32(j)/3, int(uint32(j)%3); int(other) == node {
				own[r*(r+1)/2+c] = vals[p]
			} else {
				l.Val[9*int(place[other])+3*c+r] = vals[p]
			}
		}
	}
	s.scale[node] = own.whiten()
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
	c, y := newCG(&sweeper{lower: &s.lower, t: room.Take(n)}, &room, n, false), room.Take(n)
	for i := range s.scale {
		c.r[4*i], c.r[4*i+1], c.r[4*i+2] = s.scale[i].times(b[3*i], b[3*i+1], b[3*i+2])
		c.r[4*i+3] = 0
	}
	s.lower.Forward(c.r)
	size, err := c.run(y, done)
	for i := range s.scale {
		x[3*i], x[3*i+1], x[3*i+2] = s.scale[i].transposeTimes(y[4*i], y[4*i+1], y[4*i+2])
	}
	kernel.Scale(x, size, x)
	return err
}
