package workloads

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/spatial/kdtree"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// softGround is the ground spring of a graph that has no border to hold it.
const softGround = 1e-4

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// weight draws the stiffness of a spring from 1 up, evenly over the given decades.
func weight(random *rand.Rand, decades float64) float64 {
	return math.Pow(10, decades*random.Float64())
}

// randomLoads returns loads that excite every mode.
func randomLoads(n int) []float64 {
	f, random := make([]float64, n), newRandom()
	for i := range f {
		f[i] = random.NormFloat64()
	}
	return f
}

func underRandomLoads(s *fem.Structure) (kkt.Problem, error) {
	p, err := assemble(s)
	p.F = randomLoads(len(p.F))
	return p, err
}

// Grid returns a grid of springs with the given sides, inside a fixed border. Their
// stiffness spans the given decades; with none, it is Poisson's equation.
func Grid(decades float64, sides ...int) (kkt.Problem, error) {
	n := 1
	for _, side := range sides {
		n *= side
	}
	s, random, stride := fem.New(n), newRandom(), 1
	for _, side := range sides {
		for i := range n {
			at := i / stride % side
			if at == 0 {
				s.Ground(i, 1)
			}
			if at == side-1 {
				s.Ground(i, 1)
			} else {
				s.Spring(i, i+stride, weight(random, decades))
			}
		}
		stride *= side
	}
	return underRandomLoads(s)
}

// Neighbours returns the graph that joins each of n normally distributed points to its ten
// nearest, by springs that soften with distance.
func Neighbours(n, dimensions int) (kkt.Problem, error) {
	const nearest = 10
	points, random := make(kdtree.Points, n), newRandom()
	node := make(map[float64]int, n) // by first coordinate, since the tree reorders the points
	for i := range points {
		for range dimensions {
			points[i] = append(points[i], random.NormFloat64())
		}
		node[points[i][0]] = i
	}
	s, tree := fem.New(n), kdtree.New(points, false)
	for _, point := range points {
		i, found := node[point[0]], kdtree.NewNKeeper(min(nearest+1, n))
		tree.NearestSet(found, point)
		s.Ground(i, softGround)
		farthest := found.Heap[len(found.Heap)-1].Dist
		for _, other := range found.Heap[1:] {
			s.Spring(i, node[other.Comparable.(kdtree.Point)[0]], math.Exp(-other.Dist/farthest))
		}
	}
	return underRandomLoads(s)
}

// PowerLaw returns a graph in which each new node joins three earlier ones, drawn in
// proportion to their degree, by springs that span the given decades.
func PowerLaw(n int, decades float64) (kkt.Problem, error) {
	s, random, ends := fem.New(n), newRandom(), []int{0}
	s.Ground(0, softGround)
	for i := 1; i < n; i++ {
		s.Ground(i, softGround)
		earlier := len(ends)
		for range 3 {
			other := ends[random.IntN(earlier)]
			s.Spring(i, other, weight(random, decades))
			ends = append(ends, i, other)
		}
	}
	return underRandomLoads(s)
}

// entries assembles a symmetric matrix that is no spring network.
type entries struct{ *sparse.COO }

func newEntries(n int) entries { return entries{sparse.NewCOO(n, n, nil, nil, nil)} }

// mirror adds v to an entry off the diagonal and to its mirror.
func (e entries) mirror(i, j int, v float64) {
	e.Set(i, j, v)
	e.Set(j, i, v)
}

// problem sums the repeated entries in the order in which they were added, and sorts the rows.
func (e entries) problem() (kkt.Problem, error) {
	n, _ := e.Dims()
	rows := make([]map[int]float64, n)
	for i := range rows {
		rows[i] = map[int]float64{}
	}
	e.DoNonZero(func(i, j int, v float64) { rows[i][j] += v })
	ptr, ind, val := []int{0}, []int{}, []float64{}
	for _, row := range rows {
		for _, j := range slices.Sorted(maps.Keys(row)) {
			ind, val = append(ind, j), append(val, row[j])
		}
		ptr = append(ptr, len(ind))
	}
	return kkt.Problem{K: sparse.NewCSR(n, n, ptr, ind, val), F: randomLoads(n)}, nil
}

// InteriorPoint returns the quasi-definite system of a late step on the quadratic programme
// CVXQP3 of the CUTEst collection, with n variables and three quarters as many constraints.
func InteriorPoint(n int) (kkt.Problem, error) {
	const regularization = 1e-8
	m := 3 * n / 4
	k, random := newEntries(n+m), newRandom()
	variable := func(multiple, i int) int { return (multiple*(i+1) - 1) % n }
	for i := range n {
		k.Set(i, i, 1e-4*weight(random, 8)) // the barrier
		for pair := range 9 {
			k.Set(variable(1+pair/3, i), variable(1+pair%3, i), float64(i+1))
		}
	}
	for i := range m {
		k.Set(n+i, n+i, -regularization)
		for term, multiple := range []int{1, 4, 5} {
			k.mirror(n+i, variable(multiple, i), float64(term+1))
		}
	}
	return k.problem()
}

// SaddlePoint returns Darcy flow on a square of side×side cells: the fluxes through their
// faces, and then their pressures, whose block is zero.
func SaddlePoint(side int) (kkt.Problem, error) {
	faces := side * (side + 1) // in each direction
	k := newEntries(2*faces + side*side)
	for row := range side {
		for col := range side {
			pressure := 2*faces + row*side + col
			for _, face := range []int{row*(side+1) + col, faces + col*(side+1) + row} {
				k.Set(face, face, 1.0/3)
				k.Set(face+1, face+1, 1.0/3)
				k.mirror(face, face+1, 1.0/6)
				k.mirror(pressure, face, 1)
				k.mirror(pressure, face+1, -1)
			}
		}
	}
	return k.problem()
}
