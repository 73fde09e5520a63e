package fem

import (
	"fmt"
	"math"
	"slices"
)

// MaxNodes is the largest number of nodes in a structure, hubs included.
const MaxNodes = math.MaxInt32

// A Structure is a set of nodes, numbered from 0, with their springs, loads and
// supports. The zero value is empty and ready to use.
//
// The methods that build it return no error. The first mistake is remembered,
// and [Structure.Assemble] returns it.
type Structure struct {
	nodes    []node
	springs  []spring
	supports []Support
	err      error
}

// A Support pins a node at a displacement.
type Support struct {
	Node         int
	Displacement float64
}

type node struct {
	load, ground float64
	support      int32 // 1 + its index in supports, or 0
	hub          bool
}

type spring struct {
	lo, hi int32 // lo < hi
	weight float64
}

// New returns a structure of n nodes, numbered 0 to n−1.
func New(n int) *Structure {
	s := new(Structure)
	s.AddNodes(n)
	return s
}

// Len returns the number of nodes, hubs included.
func (s *Structure) Len() int { return len(s.nodes) }

// Reserve makes room for that many more nodes and springs. A group takes at
// most one node, and one spring for each member.
func (s *Structure) Reserve(nodes, springs int) {
	if s.hasRoom(nodes) {
		s.nodes = slices.Grow(s.nodes, nodes)
		s.springs = slices.Grow(s.springs, max(springs, 0))
	}
}

// AddNodes adds n consecutive nodes and returns the number of the first.
func (s *Structure) AddNodes(n int) (first int) {
	first = len(s.nodes)
	if s.hasRoom(n) {
		s.nodes = append(s.nodes, make([]node, n)...)
	}
	return first
}

// AddHub adds a node that only serves to join others, and returns its number.
// A hub is never pinned or selected.
func (s *Structure) AddHub() int {
	hub := s.AddNodes(1)
	if s.has(hub) {
		s.nodes[hub].hub = true
	}
	return hub
}

// Spring joins nodes a and b with a weight w ≥ 0. Springs between the same
// nodes add up. A spring from a node to itself has no effect.
func (s *Structure) Spring(a, b int, w float64) {
	switch {
	case !s.has(a) || !s.has(b):
		s.fail(ErrNode, "spring between %d and %d, of %d nodes", a, b, len(s.nodes))
	case !isWeight(w):
		s.fail(ErrValue, "spring of weight %v between %d and %d", w, a, b)
	case a != b && w > 0:
		s.springs = append(s.springs, spring{int32(min(a, b)), int32(max(a, b)), w})
	}
}

// Group joins every pair of members with a weight w ≥ 0.
//
// A group of m > 2 members adds a hub, joined to each with weight w·m.
// Eliminating that hub gives exactly the m(m−1)/2 pairwise springs, so the
// members move as they would with those, at the price of m springs.
func (s *Structure) Group(w float64, members ...int) {
	if !isWeight(w) {
		s.fail(ErrValue, "group of weight %v", w)
		return
	}
	if i := slices.IndexFunc(members, func(a int) bool { return !s.has(a) }); i >= 0 {
		s.fail(ErrNode, "group member %d, of %d nodes", members[i], len(s.nodes))
		return
	}
	switch m := len(members); {
	case m == 2:
		s.Spring(members[0], members[1], w)
	case m > 2 && w > 0:
		hub := s.AddHub()
		for _, a := range members {
			s.Spring(a, hub, w*float64(m))
		}
	}
}

// Ground joins node a to the ground, which does not move, with a weight w ≥ 0.
func (s *Structure) Ground(a int, w float64) {
	switch {
	case !s.has(a):
		s.fail(ErrNode, "ground spring at %d, of %d nodes", a, len(s.nodes))
	case !isWeight(w):
		s.fail(ErrValue, "ground spring of weight %v at %d", w, a)
	default:
		s.nodes[a].ground += w
	}
}

// Load adds the force f to node a.
func (s *Structure) Load(a int, f float64) {
	switch {
	case !s.has(a):
		s.fail(ErrNode, "load at %d, of %d nodes", a, len(s.nodes))
	case !isFinite(s.nodes[a].load + f):
		s.fail(ErrValue, "load %v at %d", f, a)
	default:
		s.nodes[a].load += f
	}
}

// Support pins node a at the displacement d. Repeating a call has no effect.
func (s *Structure) Support(a int, d float64) {
	switch {
	case !s.has(a):
		s.fail(ErrNode, "support at %d, of %d nodes", a, len(s.nodes))
	case !isFinite(d):
		s.fail(ErrValue, "displacement %v at %d", d, a)
	case s.nodes[a].hub:
		s.fail(ErrSupport, "node %d is a hub", a)
	case s.nodes[a].support == 0:
		s.supports = append(s.supports, Support{a, d})
		s.nodes[a].support = int32(len(s.supports))
	default:
		if earlier := s.supports[s.nodes[a].support-1].Displacement; earlier != d {
			s.fail(ErrSupport, "node %d is pinned at both %v and %v", a, earlier, d)
		}
	}
}

func (s *Structure) has(a int) bool { return uint(a) < uint(len(s.nodes)) }

func (s *Structure) hasRoom(n int) bool {
	if n < 0 || n > MaxNodes-len(s.nodes) {
		s.fail(ErrNode, "cannot add %d nodes to %d (the limit is %d)", n, len(s.nodes), MaxNodes)
		return false
	}
	return true
}

func (s *Structure) fail(kind error, format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func isWeight(w float64) bool { return 0 <= w && w <= math.MaxFloat64 }
