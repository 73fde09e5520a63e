package workloads_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/mtx"
)

// must is for set-up that cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// BenchmarkGrid times the work other than a single solve.
func BenchmarkGrid(b *testing.B) {
	p := must(workloads.Grid(6, 500, 500))
	system := must(kkt.Factor(b.Context(), p.K, nil, kkt.Sparse{}))
	b.Run("32 right-hand sides", func(b *testing.B) {
		for b.Loop() {
			must(system.SolveMany(b.Context(), slices.Repeat([][]float64{p.F}, 32), nil))
		}
	})
	b.Run("refactor", func(b *testing.B) {
		for b.Loop() {
			must(system.Refactor(b.Context(), p.K))
		}
	})
	b.Run("inverse diagonal", func(b *testing.B) {
		for b.Loop() {
			must(system.InverseDiagonal(b.Context()))
		}
	})
	b.Run("schur", func(b *testing.B) {
		const side = 200
		small, edge := must(workloads.Grid(0, side, side)), make([]int, side)
		for i := range edge {
			edge[i] = i
		}
		for b.Loop() {
			must(must(kkt.Factor(b.Context(), small.K, kkt.Supports(side*side, edge...), nil)).Schur(b.Context(), edge))
		}
	})
	b.Run("read", func(b *testing.B) {
		var file bytes.Buffer
		must(0, mtx.Write(&file, p.K))
		b.SetBytes(int64(file.Len()))
		for b.Loop() {
			must(mtx.Read(bytes.NewReader(file.Bytes()), "grid"))
		}
	})
}
