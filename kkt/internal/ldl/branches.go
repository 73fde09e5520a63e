package ldl

import (
	"github.com/structural-compression/continuum/kkt/internal/cores"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// A run is the fronts [from, to).
type run struct{ from, to int }

// findBranches takes the largest subtrees with up to a sixth of L, unless they are small. It goes
// by size alone, so a solve adds in the same order on any number of threads.
func (l *layout) findBranches() {
	const leastEntries, fewest, most = 1 << 16, 6, 100
	size := func(f *front) int { return f.values + int(f.width)*int(f.height) - l.fronts[f.lowest].values }
	var done int
	for k := 0; k < len(l.fronts) && l.size >= fewest*leastEntries; k++ {
		f := &l.fronts[k]
		highest := size(f) <= l.size/fewest && (f.parent == none || size(&l.fronts[f.parent]) > l.size/fewest)
		if highest && size(f) >= max(leastEntries, l.size/most) {
			l.trunk, l.branches = append(l.trunk, run{done, int(f.lowest)}), append(l.branches, run{int(f.lowest), k + 1})
			done = k + 1
		}
	}
	l.trunk = append(l.trunk, run{done, len(l.fronts)})
}

// reach returns the positions [from, to) of a branch's own rows, and the other rows that it has.
func (l *layout) reach(branch run) (from, to int32, rim []int32) {
	root := &l.fronts[branch.to-1]
	return l.fronts[branch.from].first, root.first + root.width, l.rowsOf(root)[root.width:]
}

// forwardBranches gives each branch its own copy of y, since their rims overlap.
func (f *Factor) forwardBranches(y []float64) {
	if len(f.branches) == 0 {
		return
	}
	changes := make([][]float64, len(f.branches))
	cores.Each(len(f.branches), func(b int) {
		var room mem.Scratch
		defer room.Release()
		own := room.Take(len(y))
		from, to, rim := f.reach(f.branches[b])
		copy(own[from:to], y[from:])
		for _, i := range rim {
			own[i] = 0
		}
		f.forwardRun(f.branches[b], own, room.Take(f.maxHeight))
		copy(y[from:to], own[from:])
		changes[b] = make([]float64, len(rim))
		for r, i := range rim {
			changes[b][r] = own[i]
		}
	})
	for b, change := range changes {
		_, _, rim := f.reach(f.branches[b])
		for r, i := range rim {
			y[i] += change[r]
		}
	}
}

func (f *Factor) backwardBranches(y []float64) {
	if len(f.branches) == 0 {
		return
	}
	cores.Each(len(f.branches), func(b int) {
		var room mem.Scratch
		defer room.Release()
		f.backwardRun(f.branches[b], y, room.Take(f.maxHeight))
	})
}
