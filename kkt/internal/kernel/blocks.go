package kernel

// Blocks is a strictly lower triangular matrix L of 3×3 blocks, by columns. A vector
// that goes with it has four entries for each block, and the last of those is zero.
type Blocks struct {
	// Column i has its blocks in the rows Ind[Ptr[i]:Ptr[i+1]].
	Ptr, Ind []int32
	// Val holds the nine entries of each block by columns, and one more that is finite.
	Val []float64
}

// Forward overwrites x with (I + L)⁻¹ x.
func (l *Blocks) Forward(x []float64) {
	x, _ = x[:4*(len(l.Ptr)-1)], l.Val[9*len(l.Ind)]
	if hasAVX2 {
		forwardAVX2(x, l.Ptr, l.Ind, l.Val)
		return
	}
	for i := range len(x) / 4 {
		u, v, w := x[4*i], x[4*i+1], x[4*i+2]
		for p := int(l.Ptr[i]); p < int(l.Ptr[i+1]); p++ {
			b, y := (*[9]float64)(l.Val[9*p:]), (*[3]float64)(x[4*int(l.Ind[p]):])
			y[0] -= b[0]*u + b[3]*v + b[6]*w
			y[1] -= b[1]*u + b[4]*v + b[7]*w
			y[2] -= b[2]*u + b[5]*v + b[8]*w
		}
	}
}

// Backward overwrites x with (I + Lᵀ)⁻¹ x.
func (l *Blocks) Backward(x []float64) {
	x, _ = x[:4*(len(l.Ptr)-1)], l.Val[9*len(l.Ind)]
	if hasAVX2 {
		backwardAVX2(x, l.Ptr, l.Ind, l.Val)
		return
	}
	for i := len(x)/4 - 1; i >= 0; i-- {
		u, v, w := x[4*i], x[4*i+1], x[4*i+2]
		for p := int(l.Ptr[i+1]) - 1; p >= int(l.Ptr[i]); p-- {
			b, y := (*[9]float64)(l.Val[9*p:]), (*[3]float64)(x[4*int(l.Ind[p]):])
			u -= b[0]*y[0] + b[1]*y[1] + b[2]*y[2]
			v -= b[3]*y[0] + b[4]*y[1] + b[5]*y[2]
			w -= b[6]*y[0] + b[7]*y[1] + b[8]*y[2]
		}
		x[4*i], x[4*i+1], x[4*i+2] = u, v, w
	}
}
