package kkt

import (
	"context"
	"fmt"
	"strings"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A Solver is a back-end for unconstrained symmetric systems A x = b.
type Solver interface {
	// Factor prepares to solve with a, which is square, not empty, finite and
	// symmetric. Both triangles are stored, and the column indices of each row
	// strictly increase. Constraints on several unknowns are its last rows, with
	// nothing on their diagonal. Factor may keep a but must not change it. If
	// the factorization breaks down, its error wraps ErrSingular.
	Factor(ctx context.Context, a *sparse.CSR) (Factorization, error)
}

// A Factorization solves A x = b for one matrix. It is safe for concurrent use.
type Factorization interface {
	// SolveTo overwrites x with the solution and describes the work done, that
	// of the factorization included. It leaves b, which is not x, unchanged.
	SolveTo(ctx context.Context, x, b []float64) (Stats, error)
}

// A builtin is a solver that also takes the driver's own form of the matrix, which
// spares a copy.
type builtin interface {
	factor(ctx context.Context, a *sym.Matrix) (Factorization, error)
}

// factorCSR is Factor for a builtin.
func factorCSR(ctx context.Context, solver builtin, a *sparse.CSR) (Factorization, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	_, m, err := extract(a, nil, nil)
	if err != nil {
		return nil, err
	}
	return solver.factor(ctx, m)
}

// asBuiltin goes by the exact type, since a caller's solver may embed one of ours.
func asBuiltin(solver Solver) (builtin, bool) {
	switch solver.(type) {
	case nil:
		return Auto{}, true
	case Auto, Sparse, CG, Dense:
		return solver.(builtin), true
	}
	return nil, false
}

// Names returns the names that ByName accepts.
func Names() []string { return []string{"auto", "dense", "sparse", "cg"} }

// ByName returns a built-in solver with its default settings.
func ByName(name string) (Solver, error) {
	switch name {
	case "auto":
		return Auto{}, nil
	case "dense":
		return Dense{}, nil
	case "sparse":
		return Sparse{}, nil
	case "cg":
		return CG{}, nil
	}
	return nil, fmt.Errorf("%w %q: choose one of %s", ErrUnknownSolver, name, strings.Join(Names(), ", "))
}
