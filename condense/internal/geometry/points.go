// Package geometry finds near points and groups of points, by squared Euclidean
// distance. Its results depend neither on the number of cores nor on the assembly.
package geometry

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Points are vectors in single precision, moved and scaled to suit it.
type Points struct {
	dim  int
	data []float32
	// Unit converts a squared distance between these points to the original's units.
	Unit float64
}

// New returns the rows of m as points.
func New(m mat.Matrix) (*Points, error) {
	// Near the top of single precision, with room for squares and sums.
	const top = 40
	largest, err := largestEntry(m)
	if err != nil {
		return nil, err
	}
	_, exponent := math.Frexp(largest)
	if exponent < -400 || exponent > 400 {
		return nil, fmt.Errorf("values of about %.0e are too far from 1 to square; scale them", largest)
	}
	scale, origin := math.Ldexp(1, top-exponent), median(m)
	p := convert(m, func(row []float64) {
		floats.Sub(row, origin)
		floats.Scale(scale, row)
	})
	p.Unit = 1 / (scale * scale)
	return p, nil
}

// Directions returns the rows of m scaled to length 1, so that the cosine of two is
// 1 − d²/2. A row of zeros stays as it is.
func Directions(m mat.Matrix) (*Points, error) {
	if _, err := largestEntry(m); err != nil {
		return nil, err
	}
	return convert(m, func(row []float64) {
		if length := floats.Norm(row, 2); length > 0 {
			floats.Scale(1/length, row)
		}
	}), nil
}

func largestEntry(m mat.Matrix) (largest float64, err error) {
	n, dim := m.Dims()
	if n == 0 || dim == 0 {
		return 0, errors.New("there are no points")
	}
	row := make([]float64, dim)
	for i := range n {
		for j, x := range mat.Row(row, i, m) {
			size := math.Abs(x)
			if !(size <= math.MaxFloat64) {
				return 0, fmt.Errorf("point %d has %v in dimension %d", i, x, j)
			}
			if size > largest {
				largest = size
			}
		}
	}
	return largest, nil
}

// median returns that of a sample of the rows. Unlike the mean, it stays with the bulk
// of the points, whose differences single precision must keep.
func median(m mat.Matrix) []float64 {
	n, dim := m.Dims()
	middle, sample := make([]float64, dim), make([]float64, min(n, 101))
	for j := range middle {
		for s := range sample {
			sample[s] = m.At(s*n/len(sample), j)
		}
		slices.Sort(sample)
		middle[j] = sample[len(sample)/2]
	}
	return middle
}

func convert(m mat.Matrix, adjust func(row []float64)) *Points {
	n, dim := m.Dims()
	p := &Points{dim: dim, data: make([]float32, 0, n*dim), Unit: 1}
	row := make([]float64, dim)
	for i := range n {
		adjust(mat.Row(row, i, m))
		for _, x := range row {
			p.data = append(p.data, float32(x))
		}
	}
	return p
}

// Len returns the number of points.
func (p *Points) Len() int { return len(p.data) / p.dim }

// At returns point i, without a copy.
func (p *Points) At(i int) []float32 { return p.data[i*p.dim : (i+1)*p.dim] }

// Subset returns a copy of the given points, in that order.
func (p *Points) Subset(rows []int) *Points {
	subset := p.empty(len(rows))
	for _, i := range rows {
		subset.data = append(subset.data, p.At(i)...)
	}
	return subset
}

// empty returns no points, with room for n like p's.
func (p *Points) empty(n int) *Points {
	return &Points{dim: p.dim, data: make([]float32, 0, n*p.dim), Unit: p.Unit}
}

// Rows returns 0, 1, …, n−1.
func Rows(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Distance returns the squared distance between two points.
func Distance(x, y []float32) (sum float32) {
	for j, v := range x {
		d := v - y[j]
		sum += float32(d * d) // the conversion forbids a fused multiply-add
	}
	return sum
}
