package mtx

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// Write writes m as a coordinate file, which lists only the lower triangle if m equals its
// transpose. Read gives back the same bits.
func Write(w io.Writer, m mat.Matrix) error {
	rows, cols := m.Dims()
	a := csr.Gather(rows, func(visit func(i, j int, v float64)) {
		csr.EachEntry(m, func(i, j int, v float64) {
			if v != 0 {
				visit(i, j, v)
			}
		})
	}).Tidy()
	if p := slices.IndexFunc(a.Val, notFinite); p >= 0 {
		return fmt.Errorf("mtx: column %d holds %v, which is not finite", a.Ind[p], a.Val[p])
	}
	t := a.Transpose(cols)
	symmetric := slices.Equal(a.Ptr, t.Ptr) && slices.Equal(a.Ind, t.Ind) && slices.Equal(a.Val, t.Val)
	column := func(j int) ([]int, []float64) {
		ind, val := t.Row(j)
		if !symmetric {
			return ind, val
		}
		first, _ := slices.BinarySearch(ind, j)
		return ind[first:], val[first:]
	}
	var entries int
	for j := range cols {
		ind, _ := column(j)
		entries += len(ind)
	}
	symmetry := "general"
	if symmetric {
		symmetry = "symmetric"
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate real %s\n%d %d %d\n", symmetry, rows, cols, entries)
	for j := range cols {
		ind, val := column(j)
		for p, i := range ind {
			line := append(strconv.AppendInt(out.AvailableBuffer(), int64(i+1), 10), ' ')
			line = append(strconv.AppendInt(line, int64(j+1), 10), ' ')
			endLine(out, line, val[p])
		}
	}
	return out.Flush()
}

// WriteVectors writes one or more vectors of the same length as the columns of an array file.
func WriteVectors(w io.Writer, vectors ...[]float64) error {
	var length int
	for k, v := range vectors {
		if length = len(vectors[0]); len(v) != length {
			return fmt.Errorf("mtx: vector %d has %d values, and the first has %d", k, len(v), length)
		}
		if i := slices.IndexFunc(v, notFinite); i >= 0 {
			return fmt.Errorf("mtx: value %d of vector %d is %v, which is not finite", i, k, v[i])
		}
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "%%%%MatrixMarket matrix array real general\n%d %d\n", length, len(vectors))
	for _, vector := range vectors {
		for _, v := range vector {
			endLine(out, out.AvailableBuffer(), v)
		}
	}
	return out.Flush()
}

// endLine writes the start of a line, and then v. The writer keeps any error for Flush.
func endLine(out *bufio.Writer, start []byte, v float64) {
	_, _ = out.Write(append(strconv.AppendFloat(start, v, 'g', -1, 64), '\n'))
}

func notFinite(v float64) bool { return v-v != 0 }
