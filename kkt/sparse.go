package kkt

import (
	"context"
	"errors"
	"fmt"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/forest"
	"github.com/structural-compression/continuum/kkt/internal/given"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// MaxFill is the most entries that a factor of Sparse may have.
const MaxFill = ldl.MaxFill

// Sparse solves with the factorization P A Pᵀ = L D Lᵀ. It keeps the given order if that
// has little fill, and takes a forest from its leaves. Otherwise it orders by approximate
// minimum degree or by nested dissection, whichever takes fewer operations, and factors on
// all cores. It suits trees, chains with hubs, meshes in two dimensions, indefinite
// matrices, and many right-hand sides.
//
// An indefinite matrix gets 1×1, 2×2 and delayed pivots. The first try delays only the
// pivots that have all but vanished; if that factor proves too rough, the second scales
// by a matching and bounds the entries of L by 100.
type Sparse struct{}

// Factor implements Solver.
func (s Sparse) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	return factorCSR(ctx, s, a)
}

func (Sparse) factor(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	return orNil(factorSparse(ctx, a))
}

// orNil keeps a nil pointer out of the interface.
func orNil(f *sparseFactor, err error) (Factorization, error) {
	if err != nil {
		return nil, err
	}
	return f, nil
}

func factorSparse(ctx context.Context, a *sym.Matrix) (*sparseFactor, error) {
	var s shape
	if a.PositiveDiagonal() {
		var err error
		if s, err = analyzeQuickly(ctx, a, beatsOrdering); err != nil {
			return nil, err
		}
	}
	return s.factor(ctx, a)
}

// A shape is what is known of a factor from the pattern alone. Any part may be nil.
type shape struct {
	given  *given.Pattern
	forest *forest.Pattern
	fronts *ldl.Analysis
}

// The fill up to which a factor in the given order takes less time than finding another
// order, and less than Gauss–Seidel on a firm ground.
var (
	beatsOrdering  = given.Limit{Ratio: 6, Spare: 1 << 11}
	beatsIterating = given.Limit{Ratio: 2, Spare: 1 << 6}
)

// analyzeQuickly tries the orders that take only a pass or two to find.
func analyzeQuickly(ctx context.Context, a *sym.Matrix, limit given.Limit) (shape, error) {
	defer during(ctx, analysing)()
	if branches(a) {
		if pattern := forest.Analyze(a); pattern != nil {
			return shape{forest: pattern}, nil
		}
	}
	pattern, err := given.Analyze(ctx, a, limit)
	return shape{given: pattern}, err
}

// branches reports a row with two entries right of its diagonal. Without one, the given
// order fills nothing.
func branches(a *sym.Matrix) bool {
	for i := range a.Order() {
		if a.Ptr[i+1]-a.Ptr[i] > 1 {
			return true
		}
	}
	return false
}

func analyzeFronts(ctx context.Context, a *sym.Matrix, graph func() sym.Graph, kept []int32) (*ldl.Analysis, error) {
	defer during(ctx, analysing)()
	analysis, err := ldl.Analyze(ctx, a, graph(), kept)
	if errors.Is(err, ldl.ErrFill) {
		return nil, fmt.Errorf("%w: the limit of the sparse solver is a factor of %d entries", ErrTooLarge, MaxFill)
	}
	return analysis, err
}

// factor tries the cheapest factorization first, and the safest last.
func (s shape) factor(ctx context.Context, a *sym.Matrix) (f *sparseFactor, err error) {
	defer during(ctx, factoring)()
	if a.PositiveDiagonal() {
		if f, err = s.definite(ctx, a); !errors.Is(err, ldl.ErrIndefinite) {
			return f, err
		}
	}
	if err := s.needFronts(ctx, a); err != nil {
		return nil, err
	}
	if f, err = s.pivot(ctx, a, ldl.Loose); errors.Is(err, ErrSingular) {
		return s.pivotStrictly(ctx, a)
	}
	return f, err
}

func (s *shape) needFronts(ctx context.Context, a *sym.Matrix) (err error) {
	if s.fronts == nil {
		s.fronts, err = analyzeFronts(ctx, a, a.Graph, nil)
	}
	return err
}

func (s *shape) definite(ctx context.Context, a *sym.Matrix) (f *sparseFactor, err error) {
	var doubtful bool
	stats := Stats{Solver: "sparse", Inertia: Inertia{Positive: a.Order()}}
	switch {
	case s.given != nil:
		factor, err := s.given.Factor(ctx, a)
		if err != nil {
			return nil, err
		}
		stats.Ordering, stats.Fill = "given", s.given.Fill()
		f, doubtful = &sparseFactor{shape: *s, factor: factor, stats: stats}, factor.Doubtful
	case s.forest != nil:
		factor, err := s.forest.Factor(a)
		if err != nil {
			return nil, err
		}
		stats.Ordering, stats.Fill = "leaves", a.Order()+len(a.Ind)
		f, doubtful = &sparseFactor{shape: *s, factor: factor, stats: stats}, factor.Doubtful
	default:
		if err := s.needFronts(ctx, a); err != nil {
			return nil, err
		}
		factor, err := s.fronts.Factor(ctx, a, ldl.Definite)
		if err != nil {
			return nil, err
		}
		f, doubtful = s.wrap(a, factor), factor.Doubtful > 0
	}
	a.ProvedDefinite()
	if doubtful {
		err = checkRegular(ctx, a, f, patientProbe)
	}
	return f, err
}

func (s shape) pivot(ctx context.Context, a *sym.Matrix, pivoting ldl.Pivoting) (*sparseFactor, error) {
	factor, err := s.fronts.Factor(ctx, a, pivoting)
	if errors.Is(err, ldl.ErrSingular) {
		return nil, errNullSpace
	}
	if err != nil {
		return nil, err
	}
	f, solves := s.wrap(a, factor), patientProbe
	if f.rough = pivoting == ldl.Loose; f.rough {
		solves = quickProbe
	}
	return f, checkRegular(ctx, a, f, solves)
}

// pivotStrictly has the last word on whether a is singular.
func (s shape) pivotStrictly(ctx context.Context, a *sym.Matrix) (*sparseFactor, error) {
	matched, err := a.Matched(ctx)
	if err != nil {
		return nil, err
	}
	return s.pivot(ctx, matched, ldl.Strict)
}

func (s shape) wrap(a *sym.Matrix, factor *ldl.Factor) *sparseFactor {
	return &sparseFactor{shape: s, factor: factor, stats: Stats{
		Solver: "sparse", Ordering: s.fronts.Ordering, Fill: s.fronts.Fill, Pairs: factor.Pairs, Delays: factor.Delays,
		Inertia: Inertia{a.Order() - factor.Negative, factor.Negative},
	}}
}

type sparseFactor struct {
	shape  shape
	factor interface {
		SolveTo(x, b []float64)
		InverseDiagonal(ctx context.Context) ([]float64, error)
	}
	rough bool // its pivoting was loose
	stats Stats
}

func (f *sparseFactor) SolveTo(_ context.Context, x, b []float64) (Stats, error) {
	f.factor.SolveTo(x, b)
	return f.stats, nil
}
