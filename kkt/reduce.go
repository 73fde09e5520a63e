package kkt

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A support is a constraint on one unknown: coefficient · u[node] = d[row].
type support struct {
	row, node   int
	coefficient float64
}

// reduction eliminates the supports from a problem. With the free unknowns f and
// the other constraints g, scaled to the size of the stiffness, what is left has
// the matrix
//
//	A = [K_ff C_gfᵀ]
//	    [C_gf   0  ].
type reduction struct {
	k, c     csr.Matrix
	supports []support
	index    []int32   // row of A for each unknown, or -1 for a supported one; nil without supports
	free     []int32   // the inverse of index
	touched  []bool    // at least the unknowns that are joined to a support
	general  []int     // the rows of C that are in A
	scale    []float64 // their factors
	implied  []int     // the rows of C that hold supported unknowns only
	a        *sym.Matrix
	bordered csr.Matrix // both triangles of A, if it has general constraints
}

// reduce checks k, and reduces it by the checked constraints c. The arena may be nil.
func (r *reduction) reduce(k mat.Matrix, c csr.Matrix, arena *mem.Arena) (err error) {
	n, _ := k.Dims()
	r.c = c
	others := r.findSupports(n, arena)
	if r.k, r.a, err = extract(k, r.index, arena); err != nil {
		return err
	}
	r.touched = r.a.Touched
	if border := r.border(others); border.Rows() > 0 {
		r.bordered = r.assemble(border)
		_, r.a, err = extract(r.bordered.Square(), nil, arena)
	}
	return err
}

// findSupports records the first support of each of n nodes, numbers the free nodes,
// and returns the other rows of C.
func (r *reduction) findSupports(n int, arena *mem.Arena) (others []int) {
	ptr, ind, val := r.c.Ptr, r.c.Ind, r.c.Val
	if len(ptr) == 1 {
		return nil
	}
	index, supports := mem.Zeros[int32](arena, n), mem.Borrow[support](arena, len(ptr)-1)[:0]
	supports = appendPlain(supports, r.c, index)
	for row := len(supports); row < len(ptr)-1; row++ {
		p := soleNonzero(val, ptr[row], ptr[row+1])
		if p < 0 || index[ind[p]] < 0 {
			others = append(others, row)
			continue
		}
		supports = append(supports, support{row, ind[p], val[p]})
		index[ind[p]] = -1
	}
	if len(supports) == 0 {
		return others
	}
	// Supports lie anywhere, so this loop has no branch to guess.
	free, count := mem.Borrow[int32](arena, n-len(supports)+1), int32(0)
	for i, mark := range index {
		index[i], free[count] = count|mark, int32(i)
		count += 1 + mark
	}
	r.supports, r.index, r.free = supports, index, free[:count]
	return others
}

// appendPlain is the loop of findSupports for the first rows of c, for as long as each stores just
// one new support. That is mostly all of them.
func appendPlain(supports []support, c csr.Matrix, index []int32) []support {
	count := min(c.Rows(), len(c.Ind))
	ends, val, supports := c.Ptr[1:][:count], c.Val[:count], supports[:count]
	for row, node := range c.Ind[:count] {
		if ends[row] != row+1 || val[row] == 0 || index[node] < 0 {
			return supports[:row]
		}
		supports[row], index[node] = support{row, node, val[row]}, -1
	}
	return supports
}

// soleNonzero returns the place of the only value from start up to end that is not zero, or −1.
func soleNonzero(val []float64, start, end int) int {
	place := -1
	for p := start; p < end; p++ {
		if val[p] == 0 {
			continue
		}
		if place >= 0 {
			return -1
		}
		place = p
	}
	return place
}

// row returns the row of A for unknown i, or −1 if it is supported.
func (r *reduction) row(i int) int {
	if r.index == nil {
		return i
	}
	return int(r.index[i])
}

// whole returns both triangles of A, as a Solver takes it.
func (r *reduction) whole() csr.Matrix {
	switch {
	case len(r.general) > 0:
		return r.bordered
	case r.index == nil:
		return r.k
	}
	return r.assemble(csr.Matrix{Ptr: []int{0}})
}

// border sorts the given rows of C into general and implied, and returns C_gf.
func (r *reduction) border(rows []int) csr.Matrix {
	border := csr.Matrix{Ptr: []int{0}}
	for _, row := range rows {
		start := len(border.Ind)
		cols, vals := r.c.Row(row)
		for p, j := range cols {
			if r.row(j) >= 0 && vals[p] != 0 {
				border.Ind, border.Val = append(border.Ind, r.row(j)), append(border.Val, vals[p])
			}
		}
		kept := border.Val[start:]
		if len(kept) == 0 {
			r.implied = append(r.implied, row)
			continue
		}
		// Otherwise a norm of the residual would overlook a row in small units.
		// A power of two adds no rounding.
		scale := math.Ldexp(1, r.stiffnessExponent(cols)-math.Ilogb(maxAbs(kept)))
		for p := range kept {
			kept[p] *= scale
		}
		r.general, r.scale = append(r.general, row), append(r.scale, scale)
		border.Ptr = append(border.Ptr, len(border.Ind))
	}
	return border
}

// stiffnessExponent returns the mean binary exponent of the nodes' diagonal entries.
func (r *reduction) stiffnessExponent(nodes []int) int {
	var sum, count int
	for _, j := range nodes {
		if v := r.k.At(j, j); v != 0 {
			sum += math.Ilogb(v)
			count++
		}
	}
	return sum / max(count, 1)
}

func (r *reduction) assemble(border csr.Matrix) csr.Matrix {
	free := r.k.Rows() - len(r.supports)
	var borderT csr.Matrix
	if border.Rows() > 0 {
		borderT = border.Transpose(free)
	}
	room := r.k.Nonzeros() + 2*border.Nonzeros()
	ptr, ind, val := make([]int, 1, free+border.Rows()+1), make([]int, room), make([]float64, room)
	k, q := r.k, 0
	for i := range k.Rows() {
		row := r.row(i)
		if row < 0 {
			continue
		}
		cols, vals := k.Row(i)
		for p, j := range cols {
			if col := r.row(j); col >= 0 {
				ind[q], val[q] = col, vals[p]
				q++
			}
		}
		if border.Rows() > 0 {
			cols, vals = borderT.Row(row)
			for p, g := range cols {
				ind[q], val[q] = free+g, vals[p]
				q++
			}
		}
		ptr = append(ptr, q)
	}
	for _, end := range border.Ptr[1:] {
		ptr = append(ptr, q+end)
	}
	return csr.Matrix{Ptr: ptr, Ind: append(ind[:q], border.Ind...), Val: append(val[:q], border.Val...)}
}

// rightHandSide returns u with the supported values filled in, and the
// right-hand side that goes with A.
func (r *reduction) rightHandSide(f, d []float64) (u, b []float64, err error) {
	const consistent = 1e-12
	u = mem.Make[float64](len(f))
	if r.c.Rows() == 0 {
		return u, f, nil
	}
	b = mem.Borrow[float64](r.a.Arena, r.a.Order())
	if r.index == nil {
		copy(b, f)
	}
	var moved bool
	for _, s := range r.supports {
		if d[s.row] != 0 {
			u[s.node], moved = d[s.row]/s.coefficient, true
		}
	}
	for row, i := range r.free {
		b[row] = f[i]
		if moved && r.touched[i] {
			b[row] -= r.k.Dot(int(i), u)
		}
	}
	tail := b[len(b)-len(r.general):]
	for g, row := range r.general {
		tail[g] = r.scale[g] * (d[row] - r.c.Dot(row, u))
	}
	for _, row := range r.implied {
		size := math.Abs(d[row])
		cols, vals := r.c.Row(row)
		for p, j := range cols {
			size += math.Abs(vals[p] * u[j])
		}
		if got := r.c.Dot(row, u); math.Abs(got-d[row]) > consistent*size {
			return nil, nil, fmt.Errorf("%w: constraint %d asks for %v, and the supports give %v", ErrInconsistent, row, d[row], got)
		}
	}
	return u, b, nil
}

// expand completes u from the solution x of the reduced system, and returns the
// multipliers. That of a support is the force left over at its node.
func (r *reduction) expand(u, x, f []float64) (lambda []float64) {
	r.scatter(u, x)
	lambda = make([]float64, r.c.Rows())
	var carried []float64 // C_gᵀ λ_g
	if len(r.general) > 0 {
		carried = make([]float64, len(u))
	}
	tail := x[len(x)-len(r.general):]
	for g, row := range r.general {
		lambda[row] = r.scale[g] * tail[g]
		cols, vals := r.c.Row(row)
		for p, j := range cols {
			carried[j] += vals[p] * lambda[row]
		}
	}
	for _, s := range r.supports {
		force := f[s.node] - r.k.Dot(s.node, u)
		if carried != nil {
			force -= carried[s.node]
		}
		lambda[s.row] = force / s.coefficient
	}
	return lambda
}

// scatter copies the free unknowns from x, which is ordered as A, to u.
func (r *reduction) scatter(u, x []float64) {
	if r.index == nil {
		copy(u, x)
	}
	for row, i := range r.free {
		u[i] = x[row]
	}
}
