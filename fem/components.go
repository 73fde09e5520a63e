package fem

// Components returns the connected components of s without their hubs. Each is
// in ascending order, and they are ordered by their first member.
func (s *Structure) Components() [][]int {
	var components [][]int
	roots := s.roots()
	number := make([]int32, len(s.nodes)) // by root: 1 + the index of its component
	for i, root := range roots {
		if s.nodes[i].hub {
			continue
		}
		if number[root] == 0 {
			components = append(components, nil)
			number[root] = int32(len(components))
		}
		components[number[root]-1] = append(components[number[root]-1], i)
	}
	return components
}

// PinFloating adds a support at the displacement d to each component that has
// neither a support nor a ground spring, so that the structure cannot drift.
// It pins the most loaded node, and the first of those that tie.
func (s *Structure) PinFloating(d float64) {
	roots := s.roots()
	held := make([]bool, len(s.nodes))
	for i, node := range s.nodes {
		if node.support != 0 || node.ground > 0 {
			held[roots[i]] = true
		}
	}
	var floating []int32
	heaviest := make(map[int32]int)
	for i, node := range s.nodes {
		root := roots[i]
		if held[root] || node.hub {
			continue
		}
		best, met := heaviest[root]
		if !met {
			floating = append(floating, root)
		}
		if !met || node.load > s.nodes[best].load {
			heaviest[root] = i
		}
	}
	for _, root := range floating {
		s.Support(heaviest[root], d)
	}
}

// roots labels each node with the lowest node of its component, by union-find.
func (s *Structure) roots() []int32 {
	parent := make([]int32, len(s.nodes))
	for i := range parent {
		parent[i] = int32(i)
	}
	find := func(a int32) int32 {
		for parent[a] != a {
			parent[a] = parent[parent[a]]
			a = parent[a]
		}
		return a
	}
	for _, e := range s.springs {
		a, b := find(e.lo), find(e.hi)
		parent[max(a, b)] = min(a, b)
	}
	for i := range parent {
		parent[i] = parent[parent[i]] // a parent is lower, so it is already final
	}
	return parent
}
