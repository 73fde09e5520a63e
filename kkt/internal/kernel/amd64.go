//go:build amd64 && !purego

package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI2
)

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func maxAbsAVX2(x []float64) float64

//go:noescape
func scaleAVX2(dst []float64, a float64, x []float64)

//go:noescape
func addScaledAVX2(dst, y []float64, a float64, x []float64)

//go:noescape
func multiplyAVX2(dst, a, x []float64)

//go:noescape
func inverseRootAVX2(dst, x []float64)

//go:noescape
func addDotAVX2(q, t, p []float64) float64

//go:noescape
func stepAVX2(x, r []float64, a float64, t, q []float64) float64

//go:noescape
func subtractColumnsAVX2(y []float64, a *float64, stride int, x *float64, step, columns int)

//go:noescape
func pushAVX2(y, x []float64, edges []Edge)

//go:noescape
func pullAVX2(y, x []float64, edges []Edge)

//go:noescape
func scatterAddAVX2(y, x *float64, index []int32, offset int)

//go:noescape
func tileAVX2(c *float64, stride int, a, b *float64, depth int)

//go:noescape
func tileAVX512(c *float64, stride int, a, b *float64, depth, rows, columns int, fresh bool)

//go:noescape
func packAVX512(dst, src *float64, stride, rows, width int, scale []float64)

//go:noescape
func maxProductAVX2(x, y []float64) float64

//go:noescape
func judgeAVX2(j *Judge, rows int)

//go:noescape
func maxRatioAVX2(x, y []float64) float64

//go:noescape
func forcesAVX2(net, gross, x []float64, ptr, ind []int32, val []float64)

//go:noescape
func forwardAVX2(x []float64, ptr, ind []int32, val []float64)

//go:noescape
func backwardAVX2(x []float64, ptr, ind []int32, val []float64)

//go:noescape
func splitAVX512(s *Split) bool

//go:noescape
func subtractDotsAVX2(y, a *float64, stride int, x []float64)

//go:noescape
func prefetch(x []float64)
