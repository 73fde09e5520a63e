package ldl

import (
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// SolveTo overwrites x with the solution of A x = b.
func (f *Factor) SolveTo(x, b []float64) {
	var room mem.Scratch
	defer room.Release()
	y, t := room.Take(len(b)), room.Take(f.maxHeight)
	for k, i := range f.order {
		y[k] = b[i] * f.unit(i)
	}
	f.forwardBranches(y)
	for _, r := range f.trunk {
		f.forwardRun(r, y, t)
	}
	for _, r := range slices.Backward(f.trunk) {
		f.backwardRun(r, y, t)
	}
	f.backwardBranches(y)
	for k, i := range f.order {
		x[i] = y[k] * f.unit(i)
	}
}

func (f *Factor) forwardRun(r run, y, t []float64) {
	for k := r.from; k < r.to; k++ {
		f.prefetch(k + 2)
		f.forward(&f.panels[k], y, t)
	}
}

func (f *Factor) backwardRun(r run, y, t []float64) {
	for k := r.to - 1; k >= r.from; k-- {
		f.prefetch(k - 2)
		f.panels[k].backward(y, t)
	}
}

// prefetch starts to load panel k, if there is one. The processor would not foresee the
// order in which a small one is read.
func (f *Factor) prefetch(k int) {
	const most = 1024
	if uint(k) < uint(len(f.panels)) {
		values := f.panels[k].values
		kernel.Prefetch(values[:min(len(values), most)])
	}
}

func (f *Factor) unit(i int32) float64 {
	if f.scale == nil {
		return 1
	}
	return f.scale[i]
}

// forward applies a panel's part of D⁻¹ L⁻¹ to y, with t as scratch.
func (f *Factor) forward(p *panel, y, t []float64) {
	const batch = 8
	m, e, l := len(p.rows), int(p.eliminated), p.values
	t = t[:m]
	for r, i := range p.rows {
		t[r] = y[i]
	}
	for from := 0; from < e; from += batch {
		to := min(from+batch, e)
		for c := from; c < to; c++ {
			for r, v := range l[c*m:][c+1 : to] {
				t[c+1+r] -= v * t[c]
			}
		}
		kernel.SubtractColumns(t[to:], l[from*m+to:], m, t[from:], 1, to-from)
	}
	for r, i := range p.rows[e:] {
		y[i] = t[e+r]
	}
	for c := 0; c < e; c++ {
		i := p.rows[c]
		y[i] = f.inverse[i] * t[c]
		if f.pair != nil && f.pair[i] != 0 {
			j := p.rows[c+1]
			y[i] += f.pair[i] * t[c+1]
			y[j] = f.pair[i]*t[c] + f.inverse[j]*t[c+1]
			c++
		}
	}
}

// backward applies a panel's part of L⁻ᵀ to y, with t as scratch.
func (p *panel) backward(y, t []float64) {
	const batch = 8
	m, l := len(p.rows), p.values
	t = t[:m]
	for r, i := range p.rows {
		t[r] = y[i]
	}
	for to := int(p.eliminated); to > 0; to -= batch {
		from := max(to-batch, 0)
		kernel.SubtractDots(t[from:to], l[from*m+to:], m, t[to:])
		for c := to - 1; c >= from; c-- {
			sum := t[c]
			for r := to - 1; r > c; r-- {
				sum -= l[c*m+r] * t[r]
			}
			t[c], y[p.rows[c]] = sum, sum
		}
	}
}

// BlockWidth is the number of right-hand sides that SolveBlockTo does best on.
const BlockWidth = 32

// SolveBlockTo overwrites each x[r] with the solution of A x = b[r]. It reads L once
// for all of them, and the bits of a solution do not depend on the others.
func (f *Factor) SolveBlockTo(x, b [][]float64) {
	// Row k of the block is y[k*w:][:w], so that one entry of L acts on a whole vector.
	w := roundUp(len(b), 4)
	var room mem.Scratch
	defer room.Release()
	y, t := room.Take(len(f.order)*w), room.Take(f.maxHeight*w)
	position := invert(f.order)
	for i, k := range position {
		row, s := y[int(k)*w:][:w], f.unit(int32(i))
		for r := range row {
			row[r] = s * b[min(r, len(b)-1)][i]
		}
	}
	for k := range f.panels {
		f.forwardBlock(&f.panels[k], y, t, w)
	}
	for k := len(f.panels) - 1; k >= 0; k-- {
		f.panels[k].backwardBlock(y, t, w)
	}
	// A stretch of each solution at a time: large arrays are aligned alike, so writes to all of them
	// at one index would evict each other from the cache.
	const stretch = 64
	for from := 0; from < len(position); from += stretch {
		rows := position[from:min(from+stretch, len(position))]
		for r, solution := range x {
			for i, k := range rows {
				solution[from+i] = f.unit(int32(from+i)) * y[int(k)*w+r]
			}
		}
	}
}

func (f *Factor) forwardBlock(p *panel, y, t []float64, w int) {
	const batch = 32
	m, e := len(p.rows), int(p.eliminated)
	for from := 0; from < e; from += batch {
		to := min(from+batch, e)
		for r := from; r < m; r++ {
			row := y[int(p.rows[r])*w:][:w]
			kernel.SubtractColumns(row, t[from*w:], w, p.values[from*m+r:], m, min(r, to)-from)
			if r < to {
				copy(t[r*w:], row)
			}
		}
	}
	for c, i := range p.rows[:e] {
		row := y[int(i)*w:][:w]
		kernel.Scale(row, f.inverse[i], row)
		switch {
		case f.pair == nil:
		case f.pair[i] != 0:
			kernel.AddScaled(row, row, f.pair[i], t[(c+1)*w:])
		case c > 0 && f.pair[p.rows[c-1]] != 0:
			kernel.AddScaled(row, row, f.pair[p.rows[c-1]], t[(c-1)*w:])
		}
	}
}

func (p *panel) backwardBlock(y, t []float64, w int) {
	m := len(p.rows)
	for r, i := range p.rows {
		copy(t[r*w:][:w], y[int(i)*w:])
	}
	for c := int(p.eliminated) - 1; c >= 0; c-- {
		row := t[c*w:][:w]
		kernel.SubtractColumns(row, t[(c+1)*w:], w, p.values[c*m+c+1:], 1, m-c-1)
		copy(y[int(p.rows[c])*w:], row)
	}
}
