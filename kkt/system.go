package kkt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// Problem is the system K u + Cᵀ λ = F, C u = D.
type Problem struct {
	// K is n×n and symmetric, with both triangles present. A *sparse.CSR with
	// sorted rows is read as it is. Other sparse matrices (any
	// mat.NonZeroDoer) are converted in linear time, the rest entry by entry.
	K mat.Matrix
	// C is m×n, one constraint a row. Nil means no constraints. See Supports.
	C mat.Matrix
	// F holds the n loads. Nil means zeros.
	F []float64
	// D holds the m values of the constraints. Nil means zeros.
	D []float64
	// Diagnose asks for Stats.Diagnostics, which takes a few more solves.
	Diagnose bool
}

// Solution is the checked answer to a Problem.
type Solution struct {
	// U holds the n displacements.
	U []float64 `json:"u"`
	// Lambda holds the m multipliers, in the order of the rows of C. A constraint
	// that only repeats what earlier supports say has the multiplier 0.
	Lambda []float64 `json:"lambda"`
	// Residual is the backward error of the system that is left once the supports are
	// eliminated. Each row is judged by its own size, so no large row hides another.
	Residual float64 `json:"residual"`
	// Stats describes the work done.
	Stats Stats `json:"stats"`
}

// Supports returns the constraints that fix the given nodes among n unknowns:
// row r says u[nodes[r]] = D[r].
func Supports(n int, nodes ...int) *sparse.CSR {
	ptr, ones := make([]int, len(nodes)+1), make([]float64, len(nodes))
	for r := range nodes {
		ptr[r+1], ones[r] = r+1, 1
	}
	return sparse.NewCSR(len(nodes), max(n, 0), ptr, append([]int(nil), nodes...), ones)
}

// Solve solves p. A nil solver means Auto.
func Solve(ctx context.Context, p Problem, solver Solver) (*Solution, error) {
	arena := mem.NewArena()
	defer arena.Release()
	system, err := newSystem(p.K, p.C, solver, arena)
	if err != nil {
		return nil, err
	}
	// Bad vectors are refused before the expensive step.
	if err := system.checkVectors(p.F, p.D); err != nil {
		return nil, err
	}
	factor := system.factor
	if p.Diagnose {
		factor = system.timedFactor
	}
	if err := factor(ctx, nil); err != nil {
		if errors.Is(err, ErrSingular) {
			if row, found := contradiction(ctx, system.c, system.k.Rows(), p.D); found {
				return nil, fmt.Errorf("%w: constraint %d contradicts others", ErrInconsistent, row)
			}
		}
		return nil, err
	}
	if p.Diagnose {
		return system.Diagnose(ctx, p.F, p.D)
	}
	return system.solve(ctx, p.F, p.D)
}

// System is a factored pair of K and C. It is safe for concurrent use.
type System struct {
	reduction
	solver  Solver
	factors Factorization // nil if the supports leave nothing to solve
	timings Timings       // of checking and factoring
}

// Factor prepares to solve with k and c, which are as in Problem. A nil solver
// means Auto. The matrices must not change while the System is in use.
func Factor(ctx context.Context, k, c mat.Matrix, solver Solver) (*System, error) {
	system, err := newSystem(k, c, solver, nil)
	if err != nil {
		return nil, err
	}
	if err := system.timedFactor(ctx, nil); err != nil {
		return nil, err
	}
	return system, nil
}

// Refactor is Factor for a new K, with the constraints and the solver of s. If K stores
// the same entries as before, the order and the layout of a sparse factor are reused.
// K may be the same matrix with its values overwritten, after which only the new System
// can solve; otherwise s stays as it was.
func (s *System) Refactor(ctx context.Context, k mat.Matrix) (*System, error) {
	system, err := newSystem(k, sparse.NewCSR(s.c.Rows(), s.k.Rows(), s.c.Ptr, s.c.Ind, s.c.Val), s.solver, nil)
	if err != nil {
		return nil, err
	}
	if err := system.timedFactor(ctx, s); err != nil {
		return nil, err
	}
	return system, nil
}

// Solve solves for the loads f and the constraint values d. Nil means zeros.
func (s *System) Solve(ctx context.Context, f, d []float64) (*Solution, error) {
	if err := s.checkVectors(f, d); err != nil {
		return nil, err
	}
	return s.solve(ctx, f, d)
}

// newSystem checks and reduces the matrices. With an arena, the System serves one goroutine
// until that is released.
func newSystem(k, c mat.Matrix, solver Solver, arena *mem.Arena) (*System, error) {
	start := time.Now()
	if isNil(k) {
		return nil, fmt.Errorf("%w: K is nil", ErrShape)
	}
	n, cols := k.Dims()
	if n != cols {
		return nil, fmt.Errorf("%w: K is %d×%d, not square", ErrShape, n, cols)
	}
	if isNil(c) {
		c = Supports(n)
	}
	m, cols := c.Dims()
	if m > 0 && cols != n {
		return nil, fmt.Errorf("%w: C has %d columns and K has %d", ErrShape, cols, n)
	}
	if m >= math.MaxInt32-n {
		return nil, fmt.Errorf("%w: %d unknowns and %d constraints are past the limit of 32-bit indices", ErrTooLarge, n, m)
	}
	constraints, err := compress("C", c)
	if err != nil {
		return nil, err
	}
	s := &System{solver: solver}
	if err := s.reduce(k, constraints, arena); err != nil {
		return nil, err
	}
	s.timings.Input = time.Since(start)
	return s, nil
}

func (s *System) checkVectors(f, d []float64) error {
	if err := checkVector("F", f, s.k.Rows()); err != nil {
		return err
	}
	return checkVector("D", d, s.c.Rows())
}

// timedFactor is factor for a System that may be asked for its timings.
func (s *System) timedFactor(ctx context.Context, earlier *System) error {
	ctx, log := newJournal(ctx, s.timings, factoring)
	defer func() { s.timings = log.close().Timings }()
	return s.factor(ctx, earlier)
}

// factor calls the solver, unless the earlier System, which may be nil, has a shorter way.
func (s *System) factor(ctx context.Context, earlier *System) (err error) {
	if err := ctx.Err(); err != nil || s.a.Order() == 0 {
		return err
	}
	for row := 0; row < s.a.Order() && !s.a.PositiveDiagonal(); row++ {
		if s.a.Coupling[row] == 0 && s.a.Diagonal[row] == 0 {
			if s.index != nil {
				row = slices.Index(s.index, int32(row))
			}
			return fmt.Errorf("%w: nothing holds unknown %d", ErrSingular, row)
		}
	}
	solver, ok := asBuiltin(s.solver)
	if !ok {
		s.factors, err = s.solver.Factor(ctx, s.whole().Square())
		return err
	}
	if earlier != nil && earlier.a.SamePattern(s.a) {
		if direct, ok := earlier.factors.(*sparseFactor); ok {
			s.factors, err = orNil(direct.shape.factor(ctx, s.a))
			return err
		}
	}
	s.factors, err = solver.factor(ctx, s.a)
	return err
}

// A task is one right-hand side on its way through the reduced system A x = b.
type task struct{ f, u, x, b []float64 }

func (s *System) newTask(f, d []float64) (t task, err error) {
	if f == nil {
		f = mem.Make[float64](s.k.Rows())
	}
	if d == nil {
		d = make([]float64, s.c.Rows())
	}
	t.f = f
	if t.u, t.b, err = s.rightHandSide(f, d); err != nil {
		return t, err
	}
	if t.x = t.u; s.c.Rows() > 0 {
		t.x = mem.Zeros[float64](s.a.Arena, len(t.b))
	}
	if s.c.Rows() > 0 && !allFinite(t.b) {
		return t, errOverflow()
	}
	return t, nil
}

func (s *System) solve(ctx context.Context, f, d []float64) (*Solution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t, err := s.newTask(f, d)
	if err != nil {
		return nil, err
	}
	stats := Stats{Solver: "none"}
	if s.factors != nil {
		if stats, err = solveWithin(ctx, s.factors, t.x, t.b, 0); err != nil {
			return nil, err
		}
	}
	return s.finish(ctx, s.factors, t, stats)
}

// finish refines and checks the first answer to a task.
func (s *System) finish(ctx context.Context, factors Factorization, t task, stats Stats) (solution *Solution, err error) {
	solution = &Solution{U: t.u, Stats: stats}
	if factors != nil {
		if solution.Residual, err = refine(ctx, s.a, factors, t.x, t.b, &solution.Stats); err != nil {
			return nil, err
		}
	}
	solution.Stats.Unknowns, solution.Stats.Nonzeros = s.a.Order(), s.a.Nonzeros
	solution.Lambda = s.expand(t.u, t.x, t.f)
	if len(s.supports) > 0 && !allFinite(t.u) || !allFinite(solution.Lambda) {
		return nil, errOverflow()
	}
	return solution, nil
}
