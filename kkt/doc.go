// Package kkt solves symmetric linear systems under linear constraints,
//
//	[K Cᵀ] [u]   [f]
//	[C 0 ] [λ] = [d],
//
// the conditions for a stationary point of ½uᵀKu − fᵀu subject to Cu = d. K need
// not be definite, as long as the whole matrix is regular.
//
// [Solve] does everything in one call. [Factor] returns a [System] that solves
// many right-hand sides, takes new values, and gives Schur complements, the inverse's
// diagonal, the inertia and a condition estimate. Both check their input, eliminate the constraints that
// fix a single unknown, hand what is left to a [Solver], and refine and check
// its answer. No solution with a backward error above [MaxResidual] is returned.
//
// The built-in solvers are [Dense], [Sparse], [CG] and [Auto]. Package kkttest
// checks any other.
package kkt
