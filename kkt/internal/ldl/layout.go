package ldl

import (
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A front is a run of columns that are stored with the same rows, and eliminated
// together. Its rows are its own columns, and then those of its update.
type front struct {
	first, width, height int32
	// parent, child and sibling link the tree. Children are listed in ascending order.
	parent, child, sibling int32
	lowest                 int32   // its subtree is the fronts from this one to itself
	side                   int32   // the parity of its depth
	rows                   int     // offset in layout.rows and layout.relative
	values                 int     // the entries that the fronts before it store
	work                   float64 // rough nanoseconds for its whole subtree
	// stacks bounds the room that its subtree needs on its own stack and on the other.
	stacks [2]int
}

// An entry of A below the diagonal of a column of L.
type entry struct {
	row    int32 // among the rows of the front
	source int32 // in the matrix's Val
}

// layout holds all of the factorization that the values do not change. Rows and
// columns go by their position in the order.
type layout struct {
	order  []int32 // row of A at each position
	fronts []front // in postorder
	rows   []int32
	// relative gives, for each row of a front's update, its place in the parent.
	relative []int32
	// Column k has entries[start[k]:start[k+1]].
	start   []int32
	entries []entry
	size    int // of the storage of L
	// The branches are subtrees that a solve takes side by side. The trunk is all other fronts.
	branches, trunk []run
}

func (l *layout) rowsOf(f *front) []int32 { return l.rows[f.rows:][:f.height] }

func (s *Analysis) layOut(a *sym.Matrix) {
	s.laidOut.Do(func() {
		owner := s.formFronts(s.tree)
		position := invert(s.order)
		var helper sync.WaitGroup
		if len(a.Ind) > sharedEntries {
			helper.Go(func() { s.sortEntries(a, position) })
		} else {
			s.sortEntries(a, position)
		}
		s.findRows(s.tree.graph, position, owner)
		helper.Wait()
		s.findPlaces(position)
		s.findBranches()
		s.tree.graph = sym.Graph{}
	})
}

// The costs that decide whether a front joins its parent, in nanoseconds.
const (
	frontCost  = 250
	updateCost = 0.7 // for an entry that is passed on
	storeCost  = 2   // for an entry of L
	flopCost   = 0.02
)

func cost(width, height int32) float64 {
	k, m := float64(width), float64(height)
	rest := m - k
	return frontCost + updateCost*rest*rest/2 + storeCost*k*m + flopCost*(m*m*m-rest*rest*rest)/3
}

// group returns, for each column, the last column of its front; and for those, the
// width of the front. Columns with the same rows always share a front. A front then
// joins its parent if storing zeros costs less than passing on its update.
func group(t *tree) (top, width []int32) {
	n := t.eliminated
	top, width = mem.Make[int32](n), mem.Fill(mem.Make[int32](n), 1)
	heir := mem.Fill(mem.Make[int32](n), none)
	for j, p := range t.parent[:n] {
		if p != none && t.count[j] == t.count[p]+1 {
			heir[p] = int32(j)
		}
	}
	for j := int32(n - 1); j >= 0; j-- {
		top[j] = j
		if p := t.parent[j]; p != none && heir[p] == j {
			top[j] = top[p]
			width[top[j]]++
		}
	}
	for j, p := range t.parent[:n] {
		if p == none || top[j] != int32(j) {
			continue
		}
		p = top[p]
		height := width[p] + t.count[p] - 1
		apart := cost(width[j], width[j]+t.count[j]-1) + cost(width[p], height)
		if cost(width[j]+width[p], width[j]+height) < apart {
			top[j] = p
			width[p] += width[j]
		}
	}
	for j := n - 1; j >= 0; j-- {
		top[j] = top[top[j]]
	}
	return top, width
}

// formFronts fixes the fronts and the final order, and returns the front of each position.
func (l *layout) formFronts(t *tree) (owner []int32) {
	top, width := group(t)
	index, count := mem.Make[int32](len(top)), int32(0)
	for j := range top {
		if top[j] == int32(j) {
			index[j] = count
			count++
		}
	}
	l.fronts = mem.Make[front](int(count))
	var first int32
	var rows int
	for j := range top {
		if top[j] != int32(j) {
			continue
		}
		f := &l.fronts[index[j]]
		f.first, f.height, f.rows, f.values = first, width[j]+t.count[j]-1, rows, l.size
		f.parent, f.child, f.sibling = none, none, none
		f.work += cost(width[j], f.height)
		if p := t.parent[j]; p != none {
			f.parent = index[top[p]]
			l.fronts[f.parent].work += f.work
		}
		first += width[j]
		rows += int(f.height)
		l.size += int(width[j]) * int(f.height)
	}
	for k := count - 1; k >= 0; k-- {
		if f := &l.fronts[k]; f.parent != none {
			f.sibling, l.fronts[f.parent].child = l.fronts[f.parent].child, k
			f.side = 1 - l.fronts[f.parent].side
		}
	}
	l.order, owner = mem.Make[int32](len(t.order)), mem.Make[int32](len(top))
	l.rows, l.relative = mem.Make[int32](rows), mem.Make[int32](rows)
	copy(l.order[len(top):], t.order[len(top):])
	for j := range top {
		f := &l.fronts[index[top[j]]]
		k := f.first + f.width
		l.order[k], owner[k], l.rows[f.rows+int(f.width)] = t.order[j], index[top[j]], k
		f.width++
	}
	l.measureSubtrees()
	return owner
}

// measureSubtrees finds where each starts, and bounds its stacks.
func (l *layout) measureSubtrees() {
	for k := range l.fronts {
		f := &l.fronts[k]
		f.stacks[0], f.lowest = f.updateSize(), int32(k)
		var held, passing int
		for c := f.child; c != none; c = l.fronts[c].sibling {
			child := &l.fronts[c]
			f.lowest = min(f.lowest, child.lowest)
			held += child.updateSize()
			passing = max(passing, child.stacks[0]-child.updateSize())
			f.stacks[0] = max(f.stacks[0], child.stacks[1])
		}
		f.stacks[1] = held + passing
	}
}

func (f *front) updateSize() int { return updateSize(int(f.height - f.width)) }

// findRows lists the rows of each update. Row i is in the fronts on the paths from its
// entries up to its own front, so taking the rows in order leaves every list sorted.
func (l *layout) findRows(g sym.Graph, position, owner []int32) {
	type cursor struct {
		next           int
		parent, latest int32
	}
	cursors := mem.Make[cursor](len(l.fronts))
	for k, f := range l.fronts {
		cursors[k] = cursor{f.rows + int(f.width), f.parent, none}
	}
	for k, row := range l.order {
		i, limit := int32(k), int32(len(owner))
		if k < len(owner) {
			cursors[owner[k]].latest, limit = i, l.fronts[owner[k]].first
		}
		for _, j := range g.Neighbours(row) {
			if position[j] >= limit {
				continue
			}
			for f := owner[position[j]]; f != none && cursors[f].latest != i; f = cursors[f].parent {
				c := &cursors[f]
				l.rows[c.next], c.latest = i, i
				c.next++
			}
		}
	}
}

// sortEntries lists the entries of A by column of L, with their rows as positions.
func (l *layout) sortEntries(a *sym.Matrix, position []int32) {
	n := len(position)
	start := mem.Make[int32](n + 2)
	for i, k := range position {
		for _, j := range a.Ind[a.Ptr[i]:a.Ptr[i+1]] {
			start[min(k, position[j])+2]++
		}
	}
	for k := range n {
		start[k+2] += start[k+1]
	}
	l.start, l.entries = start[:n+1], mem.Make[entry](len(a.Ind))
	for i, k := range position {
		for p := a.Ptr[i]; p < a.Ptr[i+1]; p++ {
			other := position[a.Ind[p]]
			next := &start[min(k, other)+1]
			l.entries[*next] = entry{max(k, other), p}
			*next++
		}
	}
}

// findPlaces finds the place of each entry of A, and of each update, in its front. It
// overwrites local, which has an element for each row.
func (l *layout) findPlaces(local []int32) {
	for k := range l.fronts {
		f := &l.fronts[k]
		for place, i := range l.rowsOf(f) {
			local[i] = int32(place)
		}
		for p := l.start[f.first]; p < l.start[f.first+f.width]; p++ {
			l.entries[p].row = local[l.entries[p].row]
		}
		for c := f.child; c != none; c = l.fronts[c].sibling {
			child := &l.fronts[c]
			for p := child.rows + int(child.width); p < child.rows+int(child.height); p++ {
				l.relative[p] = local[l.rows[p]]
			}
		}
	}
}
