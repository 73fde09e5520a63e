package kkt

import (
	"context"
	"errors"
	"fmt"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
)

// Problem is the system K u + Cᵀ λ = F, C u = D.
type Problem struct {
	// K is n×n and symmetric, with both triangles present. A *sparse.CSR with
	// sorted rows is used without a copy. Other sparse matrices (any
	// mat.NonZeroDoer) are converted in linear time, the rest entry by entry.
	K mat.Matrix
	// C is m×n, one constraint a row. Nil means no constraints. See Supports.
	C mat.Matrix
	// F holds the n loads. Nil means zeros.
	F []float64
	// D holds the m values of the constraints. Nil means zeros.
	D []float64
}

// Solution is the checked answer to a Problem.
type Solution struct {
	// U holds the n displacements.
	U []float64 `json:"u"`
	// Lambda holds the m multipliers, in the order of the rows of C. A constraint
	// that only repeats what earlier supports say has the multiplier 0.
	Lambda []float64 `json:"lambda"`
	// Residual is the backward error ‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖), in the maximum
	// norm, of the system that is left once the supports are eliminated.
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
	system, err := newSystem(p.K, p.C)
	if err != nil {
		return nil, err
	}
	// Bad vectors are refused before the expensive step.
	if err := system.checkVectors(p.F, p.D); err != nil {
		return nil, err
	}
	if err := system.factor(ctx, solver); err != nil {
		if errors.Is(err, ErrSingular) {
			if row, found := contradiction(ctx, system.c, system.k.Rows(), p.D); found {
				return nil, fmt.Errorf("%w: constraint %d contradicts others", ErrInconsistent, row)
			}
		}
		return nil, err
	}
	return system.solve(ctx, p.F, p.D)
}

// System is a factored pair of K and C. It is safe for concurrent use.
type System struct {
	reduction
	factors Factorization // nil if the supports leave nothing to solve
}

// Factor prepares to solve with k and c, which are as in Problem. A nil solver
// means Auto. The matrices must not change while the System is in use.
func Factor(ctx context.Context, k, c mat.Matrix, solver Solver) (*System, error) {
	system, err := newSystem(k, c)
	if err != nil {
		return nil, err
	}
	if err := system.factor(ctx, solver); err != nil {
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

func newSystem(k, c mat.Matrix) (*System, error) {
	if isNil(k) {
		return nil, fmt.Errorf("%w: K is nil", ErrShape)
	}
	n, cols := k.Dims()
	if n != cols {
		return nil, fmt.Errorf("%w: K is %d×%d, not square", ErrShape, n, cols)
	}
	stiffness, err := compress("K", k)
	if err != nil {
		return nil, err
	}
	if stiffness, err = symmetric(stiffness); err != nil {
		return nil, err
	}
	if isNil(c) {
		c = Supports(n)
	}
	if m, cols := c.Dims(); m > 0 && cols != n {
		return nil, fmt.Errorf("%w: C has %d columns and K has %d", ErrShape, cols, n)
	}
	constraints, err := compress("C", c)
	if err != nil {
		return nil, err
	}
	return &System{reduction: reduce(stiffness, constraints)}, nil
}

func (s *System) checkVectors(f, d []float64) error {
	if err := checkVector("F", f, s.k.Rows()); err != nil {
		return err
	}
	return checkVector("D", d, s.c.Rows())
}

func (s *System) factor(ctx context.Context, solver Solver) (err error) {
	if err := ctx.Err(); err != nil || s.a.Rows() == 0 {
		return err
	}
	for i, row := range s.index {
		if row >= 0 && s.a.Ptr[row] == s.a.Ptr[row+1] {
			return fmt.Errorf("%w: nothing holds unknown %d", ErrSingular, i)
		}
	}
	if solver == nil {
		solver = Auto{}
	}
	s.factors, err = solver.Factor(ctx, s.a.Square())
	return err
}

func (s *System) solve(ctx context.Context, f, d []float64) (*Solution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f == nil {
		f = make([]float64, s.k.Rows())
	}
	if d == nil {
		d = make([]float64, s.c.Rows())
	}
	u, b, err := s.rightHandSide(f, d)
	if err != nil {
		return nil, err
	}
	solution := &Solution{U: u, Stats: Stats{Solver: "none"}}
	x := make([]float64, len(b))
	if s.factors != nil {
		if solution.Stats, solution.Residual, err = s.solveChecked(ctx, x, b); err != nil {
			return nil, err
		}
	}
	solution.Stats.Unknowns, solution.Stats.Nonzeros = s.a.Rows(), s.a.Nonzeros()
	solution.Lambda = s.expand(u, x, f)
	if !isFinite(maxAbs(u)) || !isFinite(maxAbs(solution.Lambda)) {
		return nil, errOverflow()
	}
	return solution, nil
}
