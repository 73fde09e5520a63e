package kkt

import (
	"context"
	"fmt"
	"strings"

	"github.com/james-bowman/sparse"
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

// Stats describes how a system was solved. A back-end sets what applies to it.
type Stats struct {
	// Solver names the back-end that ran. Auto reports the one that it chose.
	Solver string `json:"solver"`
	// Unknowns and Nonzeros give the size of the matrix that the back-end saw,
	// after the supports were eliminated. The driver sets them.
	Unknowns int `json:"unknowns"`
	Nonzeros int `json:"nonzeros"`
	// Ordering names the elimination order of a sparse factorization.
	Ordering string `json:"ordering,omitempty"`
	// Fill is the number of entries in the factor, diagonal included.
	Fill int `json:"fill,omitempty"`
	// Iterations counts the steps of an iterative method.
	Iterations int `json:"iterations,omitempty"`
	// Refinements counts the corrections applied to the first solution.
	Refinements int `json:"refinements,omitempty"`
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
