package ldl

import "context"

// InverseDiagonal returns the diagonal of A⁻¹. Takahashi's recurrence,
// Z = D⁻¹ L⁻¹ + (I − Lᵀ) Z, gives the inverse Z on the pattern of L from the last
// column to the first, in a few times the operations of the factorization.
func (f *Factor) InverseDiagonal(ctx context.Context) ([]float64, error) {
	z, diagonal := make([]float64, len(f.val)), make([]float64, len(f.d))
	for j := len(f.d) - 1; j >= 0; j-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows, l := f.column(j)
		zj := z[f.ptr[j]:f.ptr[j+1]]
		diagonal[j] = 1 / f.d[j]
		for p, k := range rows {
			// Column k has all the later rows of column j, in the same order.
			rowsK, _ := f.column(int(k))
			zk := z[f.ptr[k]:]
			sum := zj[p] - diagonal[k]*l[p]
			for q, at := p+1, 0; q < len(rows); at++ {
				if rowsK[at] == rows[q] {
					zj[q] -= zk[at] * l[p]
					sum -= zk[at] * l[q]
					q++
				}
			}
			zj[p] = sum
			diagonal[j] -= sum * l[p]
		}
	}
	if f.order == nil {
		return diagonal, nil
	}
	unpermuted := make([]float64, len(diagonal))
	for k, i := range f.order {
		unpermuted[i] = diagonal[k]
	}
	return unpermuted, nil
}
