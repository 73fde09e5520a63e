package kkt

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

// epsilon is the spacing of float64 at 1.
const epsilon = 0x1p-52

// maxAbs returns ‖x‖∞, or NaN if x holds one.
func maxAbs(x []float64) (largest float64) {
	for _, v := range x {
		largest = larger(largest, v)
	}
	return largest
}

// larger is max(largest, |v|), but faster when v is rarely the larger.
func larger(largest, v float64) float64 {
	if v <= largest && -v <= largest {
		return largest
	}
	return max(largest, math.Abs(v))
}

func isFinite(v float64) bool { return v-v == 0 }

// allFinite needs to look closer only if the sum of squares is not finite.
func allFinite(x []float64) bool { return isFinite(kernel.Dot(x, x)) || isFinite(maxAbs(x)) }
