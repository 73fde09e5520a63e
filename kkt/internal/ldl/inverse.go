package ldl

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// InverseDiagonal returns the diagonal of A⁻¹. Takahashi's recurrence,
// Z = D⁻¹ L⁻¹ + (I − Lᵀ) Z, gives the inverse Z on the rows of each front from that on
// the rows of its parent, in twice the operations of the factorization.
func (f *Factor) InverseDiagonal(ctx context.Context) ([]float64, error) {
	type ancestor struct {
		front int32
		z     []float64
		mark  int
	}
	var path []ancestor
	var room stack
	w := &worker{job: &job{}, tools: &tools{}}
	diagonal, local := mem.Make[float64](len(f.order)), mem.Make[int32](len(f.order))
	for k := int32(len(f.panels) - 1); k >= 0; k-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for len(path) > 0 && path[len(path)-1].front != f.fronts[k].parent {
			room.top, path = path[len(path)-1].mark, path[:len(path)-1]
		}
		p := &f.panels[k]
		m, e := len(p.rows), int(p.eliminated)
		mark := room.top
		z := room.push(m * m)
		if len(path) > 0 {
			parent := path[len(path)-1]
			rows := f.panels[parent.front].rows
			for r, i := range rows {
				local[i] = int32(r)
			}
			for c := e; c < m; c++ {
				source, target := parent.z[int(local[p.rows[c]])*len(rows):], z[c*m+e:]
				for r, i := range p.rows[e:] {
					target[r] = source[local[i]]
				}
			}
		}
		f.invertPanel(w, p, z)
		for c, i := range p.rows[:e] {
			s := f.unit(f.order[i])
			diagonal[f.order[i]] = s * z[c*m+c] * s
		}
		path = append(path, ancestor{k, z, mark})
	}
	return diagonal, nil
}

// invertPanel completes the symmetric z on the rows of p, from its part on the rows
// that p did not eliminate. A batch of columns gets the part of the later ones as one product.
func (f *Factor) invertPanel(w *worker, p *panel, z []float64) {
	const batch = 32
	m, l := len(p.rows), p.values
	for to := int(p.eliminated); to > 0; to -= batch {
		from := max(to-batch, 0)
		if to < m {
			transposed := w.reserve(&w.products, (m-to)*m)
			for c := from; c < to; c++ {
				for r, v := range l[c*m:][to:m] {
					transposed[r*m+c-from] = v
				}
			}
			w.subtract(&product{
				c: z[from*m+to:], stride: m, rows: m - to, columns: to - from,
				a: z[to*m+to:], b: transposed, factorStride: m, depth: m - to, fresh: true, whole: true,
			})
		}
		for c := to - 1; c >= from; c-- {
			column, below := z[c*m:][:m], l[c*m:][c+1:m]
			if c+1 < to {
				kernel.SubtractColumns(column[to:], z[(c+1)*m+to:], m, below, 1, to-c-1)
			}
			for r := c + 1; r < to; r++ {
				column[r] = -kernel.Dot(below, z[r*m+c+1:])
			}
			i := p.rows[c]
			if f.pair != nil && f.pair[i] != 0 {
				column[c+1] += f.pair[i]
			}
			column[c] = f.inverse[i] - kernel.Dot(below, column[c+1:])
			for r := c + 1; r < m; r++ {
				z[r*m+c] = column[r]
			}
		}
	}
}

type stack struct {
	values []float64
	top    int
}

// push returns room that is not cleared. Earlier results stay valid when the stack grows.
func (s *stack) push(n int) []float64 {
	if s.top+n > len(s.values) {
		s.values, s.top = mem.Make[float64](2*(len(s.values)+n)), 0
	}
	s.top += n
	return s.values[s.top-n : s.top]
}
