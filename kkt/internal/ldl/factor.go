package ldl

import (
	"context"
	"errors"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Pivoting is the least size of a pivot, as a share of the largest entry in its column
// after scaling.
type Pivoting float64

const (
	// Definite takes the pivots in order, and gives up on one that is not positive.
	Definite Pivoting = 0
	// Loose delays a column only if its pivot has all but vanished. That keeps the
	// factor of an interior-point system sparse, and may lose digits that refinement
	// must win back.
	Loose Pivoting = 1e-9
	// Strict bounds the entries of L by 100, which makes the factorization stable.
	Strict Pivoting = 0.01
)

// DoubtfulPivot is the share of its diagonal entry below which a pivot of a definite
// matrix may be rounding error.
const DoubtfulPivot = 1e-9

var (
	// ErrIndefinite reports that Definite met a pivot that is not positive.
	ErrIndefinite = errors.New("ldl: matrix is not positive definite")
	// ErrSingular reports columns that elimination has left without any pivot.
	ErrSingular = errors.New("ldl: matrix is singular")
)

// A Summary counts what happened in a factorization.
type Summary struct {
	// Negative is the number of negative eigenvalues of D, and so of A.
	Negative int
	// Pairs counts the 2×2 pivots, and Delays the times that a column was passed on.
	Pairs, Delays int
	// Doubtful counts the pivots that Definite found below DoubtfulPivot.
	Doubtful int
}

func (s *Summary) add(other Summary) {
	s.Negative += other.Negative
	s.Pairs += other.Pairs
	s.Delays += other.Delays
	s.Doubtful += other.Doubtful
}

// Factor holds L and D for S A S, where S is diagonal. It is safe for concurrent use.
type Factor struct {
	Summary

	*layout
	scale  []float64 // by row of A; nil for the identity
	panels []panel
	// inverse holds the diagonal of D⁻¹ by position. pair holds the entry below that for
	// the first column of a 2×2 pivot, and is nil without pivoting.
	inverse, pair []float64
	maxHeight     int
}

// A panel holds the columns of L that a front gave. Pivoting may have reordered the
// front's rows, and put those that its children delayed among them.
type panel struct {
	rows []int32
	// values has len(rows) rows, and is only meaningful below the diagonal. The first
	// eliminated columns are of L. The others, up to width, are delayed.
	values            []float64
	eliminated, width int32
	update            update // on rows[width:]; empty once the parent has it
}

// Factor factors a, which has the pattern that was analysed.
func (s *Analysis) Factor(ctx context.Context, a *sym.Matrix, pivoting Pivoting) (*Factor, error) {
	s.layOut(a)
	f := &Factor{layout: &s.layout, panels: make([]panel, len(s.fronts)), inverse: mem.Make[float64](a.Order())}
	if pivoting != Definite {
		f.scale, f.pair = a.Scale(), mem.Make[float64](a.Order())
	}
	j := &job{Factor: f, a: a, pivoting: pivoting}
	if err := j.run(ctx); err != nil {
		return nil, err
	}
	for _, p := range f.panels {
		f.maxHeight = max(f.maxHeight, len(p.rows))
	}
	return f, nil
}

// Schur lists what eliminating the other rows adds to the block of the kept ones: a
// dense block for each connected region. A block's rows are rows of A, and only its
// lower triangle, by columns, is meaningful. The pivoting must have been Definite.
func (f *Factor) Schur(visit func(rows []int32, block []float64)) {
	for _, p := range f.panels {
		if p.update.order == 0 {
			continue
		}
		rows := make([]int32, len(p.rows)-int(p.width))
		for k, i := range p.rows[p.width:] {
			rows[k] = f.order[i]
		}
		block := mem.Make[float64](len(rows) * len(rows))
		for c := range rows {
			copy(block[c*len(rows):][c:len(rows)], p.update.column(c))
		}
		visit(rows, block)
	}
}
