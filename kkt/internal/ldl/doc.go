// Package ldl computes P A Pᵀ = L D Lᵀ for a sparse symmetric matrix A, with L unit
// lower triangular and D block diagonal.
//
// [Analyze] chooses P and lays out L, from the pattern. [Analysis.Factor] then runs
// the multifrontal method: each run of columns with the same rows is eliminated in a
// dense front, which passes what is left of it on to its parent. An indefinite matrix
// takes pivots of 1×1 and 2×2 within a front, and a column with no safe pivot is
// delayed to the parent.
//
// Subtrees, in factoring and in solving, and the blocks of large fronts run in parallel.
// Every sum keeps its order, so the bits do not depend on the number of threads.
package ldl
