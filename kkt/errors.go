package kkt

import "errors"

// Every failure other than cancellation wraps one of these errors, with the
// position or the figure that shows the cause. Indices in messages start at 0.
var (
	// ErrShape reports sizes that do not agree, or broken sparse storage.
	ErrShape = errors.New("kkt: wrong shape")
	// ErrNonFinite reports a NaN or an infinity in the input, or an overflow.
	ErrNonFinite = errors.New("kkt: value is not finite")
	// ErrAsymmetric reports that K differs from its transpose beyond rounding.
	ErrAsymmetric = errors.New("kkt: matrix is not symmetric")
	// ErrSingular reports that the system has no unique solution to working
	// precision: a part is not grounded, or constraints depend on each other.
	ErrSingular = errors.New("kkt: system is singular")
	// ErrInconsistent reports constraints that no u satisfies. Factor, which does
	// not see their values, reports those on several unknowns as ErrSingular.
	ErrInconsistent = errors.New("kkt: constraints are inconsistent")
	// ErrNotConverged reports that a solver did not reach the required accuracy.
	ErrNotConverged = errors.New("kkt: solver did not converge")
	// ErrTooLarge reports a system past the limit of a solver.
	ErrTooLarge = errors.New("kkt: system is too large")
	// ErrUnknownSolver reports a name that ByName does not know.
	ErrUnknownSolver = errors.New("kkt: unknown solver")
)
