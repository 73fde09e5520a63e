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
// An indefinite matrix gets 1×1, 2×2 and delayed pivots, unless its factor is thin and
// does as well without. The first try delays only the pivots that have all but vanished; if
// that factor proves too rough, the second scales by a matching and bounds the entries of L by 100.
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
	s, err := analyzeQuickly(ctx, a, beatsOrdering)
	if err != nil {
		return nil, err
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
	beatsOrdering  = given.Limit{Ratio: 6, Spare: 1 << 10}
	beatsIterating = given.Limit{Ratio: 2, Spare: 1 << 6}
)

// analyzeQuickly tries the orders that take only a pass or two to find.
func analyzeQuickly(ctx context.Context, a *sym.Matrix, limit given.Limit) (shape, error) {
	defer during(ctx, analysing)()
	if a.PositiveDiagonal() && branches(a) {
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

// errNeedsPivoting reports that a factorization which takes its pivots in order has failed.
var errNeedsPivoting = errors.New("kkt: the matrix needs pivoting")

// factor tries the cheapest factorization first, and the safest last.
func (s shape) factor(ctx context.Context, a *sym.Matrix) (f *sparseFactor, err error) {
	defer during(ctx, factoring)()
	if f, err = s.quickly(ctx, a); !errors.Is(err, errNeedsPivoting) {
		return f, err
	}
	s.given, s.forest = nil, nil
	if err := s.needFronts(ctx, a); err != nil {
		return nil, err
	}
	if f, err = s.inOrder(ctx, a); !errors.Is(err, errNeedsPivoting) {
		return f, err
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

// quickly factors in an order that analyzeQuickly has found.
func (s shape) quickly(ctx context.Context, a *sym.Matrix) (*sparseFactor, error) {
	switch {
	case s.given != nil:
		factor, err := s.given.Factor(ctx, a)
		return s.checkColumns(ctx, a, "given", factor, err)
	case s.forest != nil:
		if factor, err := s.forest.Factor(a); err == nil {
			stats := Stats{Solver: "sparse", Ordering: "leaves", Fill: a.Order() + len(a.Ind), Inertia: Inertia{Positive: a.Order()}}
			return checkDefinite(ctx, a, &sparseFactor{shape: s, factor: factor, stats: stats}, factor.Doubtful)
		}
	}
	return nil, errNeedsPivoting
}

// thinFlops is the number of operations for each row up to which fronts cost more than they save.
const thinFlops = 200

// inOrder factors in the order of the analysis, without pivoting.
func (s shape) inOrder(ctx context.Context, a *sym.Matrix) (*sparseFactor, error) {
	if s.fronts.Flops <= thinFlops*float64(a.Order()) {
		var tree given.Tree
		tree.Order, tree.Parent, tree.Count = s.fronts.Tree()
		factor, err := tree.Factor(ctx, a)
		return s.checkColumns(ctx, a, s.fronts.Ordering, factor, err)
	}
	if !a.PositiveDiagonal() {
		return nil, errNeedsPivoting
	}
	factor, err := s.fronts.Factor(ctx, a, ldl.Definite)
	if errors.Is(err, ldl.ErrIndefinite) {
		return nil, errNeedsPivoting
	}
	if err != nil {
		return nil, err
	}
	return checkDefinite(ctx, a, s.wrap(a, factor), factor.Doubtful > 0)
}

// checkColumns takes the outcome of a factorization by package given. It holds an indefinite
// one to what loose pivoting must meet.
func (s shape) checkColumns(ctx context.Context, a *sym.Matrix, ordering string, factor *given.Factor, err error) (*sparseFactor, error) {
	if errors.Is(err, given.ErrPivot) {
		return nil, errNeedsPivoting
	}
	if err != nil {
		return nil, err
	}
	f := &sparseFactor{shape: s, factor: factor, rough: factor.Negative > 0, stats: Stats{
		Solver: "sparse", Ordering: ordering, Fill: factor.Fill(), Inertia: Inertia{a.Order() - factor.Negative, factor.Negative},
	}}
	if !f.rough {
		return checkDefinite(ctx, a, f, factor.Doubtful)
	}
	if !factor.Bounded(a.Scale(), float64(ldl.Loose)) {
		return nil, errNeedsPivoting
	}
	if err = checkRegular(ctx, a, f, quickProbe); errors.Is(err, ErrSingular) {
		return nil, errNeedsPivoting
	}
	return f, err
}

// checkDefinite takes a factor whose pivots are all positive, though a doubtful one may be rounding error.
func checkDefinite(ctx context.Context, a *sym.Matrix, f *sparseFactor, doubtful bool) (*sparseFactor, error) {
	a.ProvedDefinite()
	if doubtful {
		return f, checkRegular(ctx, a, f, patientProbe)
	}
	return f, nil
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
	if err := s.needFronts(ctx, a); err != nil {
		return nil, err
	}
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
	rough bool // it is indefinite, and its pivoting was loose or none
	stats Stats
}

func (f *sparseFactor) SolveTo(_ context.Context, x, b []float64) (Stats, error) {
	f.factor.SolveTo(x, b)
	return f.stats, nil
}
