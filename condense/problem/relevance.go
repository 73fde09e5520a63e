package problem

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense/internal/geometry"
)

// scoreByQuery sets the scores to the points' cosines with the query, if there is one.
func (in *input) scoreByQuery() error {
	if in.Query == nil {
		return nil
	}
	if in.Points == nil || in.Scores != nil {
		return invalid("a query needs points, and takes the place of scores")
	}
	_, dim := in.Points.Dims()
	length := floats.Norm(in.Query, 2)
	if len(in.Query) != dim {
		return invalid("the query has %d dimensions, and the points %d", len(in.Query), dim)
	}
	if length == 0 || !isFinite(length) {
		return invalid("the query has the length %v, and so no direction", length)
	}
	in.Scores = make([]float64, in.n)
	row := make([]float64, dim)
	for i := range in.Scores {
		mat.Row(row, i, in.Points)
		in.Scores[i] = floats.Dot(row, in.Query) / length / cmp.Or(floats.Norm(row, 2), 1)
	}
	return nil
}

type similarity = func(item int) iter.Seq2[int, float64]

// similar returns similarities from 0 to 1: the cosine under a query, exp(−d²/σ²) for
// other points, where σ² is their variance, and otherwise a share of the heaviest edge.
func (in *input) similar() (similarity, error) {
	if in.Points == nil {
		return in.similarByEdges(), nil
	}
	read := geometry.New
	if in.Query != nil {
		read = geometry.Directions
	}
	points, err := read(in.Points)
	if err != nil {
		return nil, invalid("%v", err)
	}
	ofDistance := func(d float64) float64 { return 1 - d/2 }
	if in.Query == nil {
		variance := cmp.Or(points.Group(geometry.Rows(in.n), nil).Spread/float64(in.n), 1)
		ofDistance = func(d float64) float64 { return math.Exp(-d / variance) }
	}
	panels := points.Pack()
	return func(item int) iter.Seq2[int, float64] {
		return func(yield func(int, float64) bool) {
			for other, d := range panels.Distances(nil, points.At(item)) {
				if !yield(other, ofDistance(float64(d))) {
					return
				}
			}
		}
	}, nil
}

func (in *input) similarByEdges() similarity {
	raw := in.similarities().RawMatrix()
	heaviest := cmp.Or(slices.Max(raw.Data), 1)
	return func(item int) iter.Seq2[int, float64] {
		return func(yield func(int, float64) bool) {
			for p := raw.Indptr[item]; p < raw.Indptr[item+1]; p++ {
				if !yield(raw.Ind[p], raw.Data[p]/heaviest) {
					return
				}
			}
		}
	}
}
