// Package kernel holds the solvers' inner loops.
//
// Each has a version in Go, and on amd64 one in assembly that is taken if the
// processor has AVX2 and FMA. The matrix product also has one for AVX-512, which
// gives the same bits as that for AVX2. The build tag purego leaves the assembly out.
//
// Matrices are stored by columns, a stride apart. The assembly checks no bounds:
// the functions here check lengths, and trust the indices that they are given.
package kernel
