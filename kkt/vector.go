package kkt

import "math"

// maxAbs returns ‖x‖∞, or NaN if x holds one.
func maxAbs(x []float64) float64 {
	// Without their signs, floats order as their bits do, and NaNs come last.
	var largest uint64
	for _, v := range x {
		largest = max(largest, math.Float64bits(v)&^(1<<63))
	}
	return math.Float64frombits(largest)
}

func isFinite(v float64) bool { return v-v == 0 }
