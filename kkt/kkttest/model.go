package kkttest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// model builds the matrices of a case. Its methods return it, so that calls chain.
type model struct {
	name        string
	random      *rand.Rand
	units       []float64 // size of each unknown
	k, c        entries
	constraints int
}

type entry struct {
	i, j int
	v    float64
}

type entries []entry

func (list entries) compress(rows, cols int) *sparse.CSR {
	a := csr.Gather(rows, func(visit func(i, j int, v float64)) {
		for _, e := range list {
			visit(e.i, e.j, e.v)
		}
	}).Tidy()
	return sparse.NewCSR(rows, cols, a.Ptr, a.Ind, a.Val)
}

func newModel(name string, n int) *model {
	return &model{name: name, random: rand.New(rand.NewPCG(uint64(n), 1)), units: slices.Repeat([]float64{1}, n)}
}

func (m *model) matrices() (k, c *sparse.CSR) {
	n := len(m.units)
	return m.k.compress(n, n), m.c.compress(m.constraints, n)
}

// problem returns a problem whose solution, u and lambda, is of the given size.
func (m *model) problem(size float64) (p kkt.Problem, u, lambda []float64) {
	u, lambda = make([]float64, len(m.units)), make([]float64, m.constraints)
	for i, unit := range m.units {
		u[i] = size * unit * m.random.NormFloat64()
	}
	for i := range lambda {
		lambda[i] = size * m.random.NormFloat64()
	}
	p.K, p.C = m.matrices()
	p.F, p.D = make([]float64, len(u)), make([]float64, len(lambda))
	for _, e := range m.k {
		p.F[e.i] += e.v * u[e.j]
	}
	for _, e := range m.c {
		p.F[e.j] += e.v * lambda[e.i]
		p.D[e.i] += e.v * u[e.j]
	}
	return p, u, lambda
}

func (m *model) weight() float64 { return 0.5 + m.random.Float64() }

// entry adds v to K[i][j] and to its mirror.
func (m *model) entry(i, j int, v float64) *model {
	m.k = append(m.k, entry{i, j, v})
	if i != j {
		m.k = append(m.k, entry{j, i, v})
	}
	return m
}

func (m *model) spring(a, b int, w float64) *model {
	if a == b {
		return m
	}
	return m.entry(a, a, w).entry(b, b, w).entry(a, b, -w)
}

func (m *model) ground(w float64) *model {
	for i := range m.units {
		m.entry(i, i, w*m.weight())
	}
	return m
}

// mesh joins the nodes in a grid of the given width.
func (m *model) mesh(width int) *model {
	for i := range m.units {
		if i%width > 0 {
			m.spring(i, i-1, m.weight())
		}
		if i >= width {
			m.spring(i, i-width, m.weight())
		}
	}
	return m
}

func (m *model) hub(node int) *model {
	for i := range m.units {
		m.spring(node, i, m.weight())
	}
	return m
}

// scatter adds springs between random nodes.
func (m *model) scatter(springs int) *model {
	for range springs {
		m.spring(m.random.IntN(len(m.units)), m.random.IntN(len(m.units)), m.weight())
	}
	return m
}

// gram adds a full positive semidefinite matrix of at most the given rank.
func (m *model) gram(rank int) *model {
	n := len(m.units)
	v, sum := make([]float64, n), make([]float64, n*n)
	for range rank {
		for i := range v {
			v[i] = m.random.NormFloat64()
			for j := range i + 1 {
				sum[i*n+j] += v[i] * v[j] / float64(rank)
			}
		}
	}
	for i := range n {
		for j := range i + 1 {
			m.entry(i, j, sum[i*n+j])
		}
	}
	return m
}

// negate changes the sign of the block of K from the given node on.
func (m *model) negate(from int) *model {
	for p, e := range m.k {
		if e.i >= from && e.j >= from {
			m.k[p].v = -e.v
		}
	}
	return m
}

// couple adds random entries between the nodes before split and the others.
func (m *model) couple(split, count int) *model {
	for range count {
		m.entry(m.random.IntN(split), split+m.random.IntN(len(m.units)-split), m.random.NormFloat64())
	}
	return m
}

// rescale measures each unknown in a unit between 1/spread and spread.
func (m *model) rescale(spread float64) *model {
	for i := range m.units {
		m.units[i] = math.Pow(spread, 2*m.random.Float64()-1)
	}
	for p, e := range m.k {
		m.k[p].v /= m.units[e.i] * m.units[e.j]
	}
	return m
}

func (m *model) support(nodes ...int) *model {
	for _, node := range nodes {
		m.c = append(m.c, entry{m.constraints, node, m.weight()})
		m.constraints++
	}
	return m
}

// tie constrains the difference of two nodes.
func (m *model) tie(a, b int) *model {
	m.c = append(m.c, entry{m.constraints, a, 1}, entry{m.constraints, b, -1})
	m.constraints++
	return m
}

// constrain adds constraints, each on the given number of random nodes.
func (m *model) constrain(count, nodes int) *model {
	for range count {
		for _, node := range m.random.Perm(len(m.units))[:nodes] {
			m.c = append(m.c, entry{m.constraints, node, m.weight()})
		}
		m.constraints++
	}
	return m
}
