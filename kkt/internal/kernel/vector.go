package kernel

import "math"

// Dot returns xᵀy.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	if hasAVX2 {
		return dotAVX2(x, y)
	}
	var even, odd float64
	for ; len(x) > 1 && len(y) > 1; x, y = x[2:], y[2:] {
		even += x[0] * y[0]
		odd += x[1] * y[1]
	}
	if len(x) > 0 {
		even += x[0] * y[0]
	}
	return even + odd
}

// MaxAbs returns ‖x‖∞. It skips NaNs.
func MaxAbs(x []float64) (largest float64) {
	if hasAVX2 {
		return maxAbsAVX2(x)
	}
	for _, v := range x {
		if v := math.Abs(v); v > largest {
			largest = v
		}
	}
	return largest
}

// Scale computes dst = a x.
func Scale(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	if hasAVX2 {
		scaleAVX2(dst, a, x)
		return
	}
	for i, v := range x {
		dst[i] = a * v
	}
}

// AddScaled computes dst = y + a x.
func AddScaled(dst, y []float64, a float64, x []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	if hasAVX2 {
		addScaledAVX2(dst, y, a, x)
		return
	}
	for i, v := range x {
		dst[i] = y[i] + a*v
	}
}

// Multiply computes dst[i] = a[i] x[i].
func Multiply(dst, a, x []float64) {
	a, x = a[:len(dst)], x[:len(dst)]
	if hasAVX2 {
		multiplyAVX2(dst, a, x)
		return
	}
	for i, v := range x {
		dst[i] = a[i] * v
	}
}

// MaxProduct returns the largest of 0 and all x[i] y[i]. It skips NaNs.
func MaxProduct(x, y []float64) (largest float64) {
	y = y[:len(x)]
	if hasAVX2 {
		return maxProductAVX2(x, y)
	}
	for i, v := range x {
		raise(&largest, v*y[i])
	}
	return largest
}

// MaxRatio returns the largest of 0 and all x[i] / y[i], where no y[i] is negative. It skips NaNs.
func MaxRatio(x, y []float64) (largest float64) {
	y = y[:len(x)]
	if hasAVX2 {
		return maxRatioAVX2(x, y)
	}
	for i, v := range x {
		raise(&largest, v/y[i])
	}
	return largest
}

// InverseRoot computes dst[i] = 1 / √|x[i]|.
func InverseRoot(dst, x []float64) {
	x = x[:len(dst)]
	if hasAVX2 {
		inverseRootAVX2(dst, x)
		return
	}
	for i, v := range x {
		dst[i] = 1 / math.Sqrt(math.Abs(v))
	}
}

// AddDot computes q += t, and returns pᵀq.
func AddDot(q, t, p []float64) (dot float64) {
	t, p = t[:len(q)], p[:len(q)]
	if hasAVX2 {
		return addDotAVX2(q, t, p)
	}
	for i, v := range t {
		q[i] += v
		dot += q[i] * p[i]
	}
	return dot
}

// Step computes x += a t and r −= a q, and returns rᵀr.
func Step(x, r []float64, a float64, t, q []float64) (square float64) {
	r, t, q = r[:len(x)], t[:len(x)], q[:len(x)]
	if hasAVX2 {
		return stepAVX2(x, r, a, t, q)
	}
	for i := range x {
		x[i] += a * t[i]
		r[i] -= a * q[i]
		square += r[i] * r[i]
	}
	return square
}

// SubtractColumns computes y −= A x, for a matrix A of len(y) rows and the given
// number of columns, and a vector x whose entries are step apart.
func SubtractColumns(y, a []float64, stride int, x []float64, step, columns int) {
	if len(y) == 0 || columns == 0 {
		return
	}
	_, _ = a[(columns-1)*stride+len(y)-1], x[(columns-1)*step]
	if hasAVX2 {
		subtractColumnsAVX2(y, &a[0], stride, &x[0], step, columns)
		return
	}
	c := 0
	for ; c+2 <= columns; c += 2 {
		first, second := a[c*stride:][:len(y)], a[(c+1)*stride:][:len(y)]
		u, v := x[c*step], x[(c+1)*step]
		for i := range y {
			y[i] -= u*first[i] + v*second[i]
		}
	}
	if c < columns {
		AddScaled(y, y, -x[c*step], a[c*stride:])
	}
}

// SubtractDots computes y −= Aᵀ x, for a matrix A of len(x) rows and len(y) columns.
func SubtractDots(y, a []float64, stride int, x []float64) {
	if len(x) == 0 {
		return
	}
	for ; hasAVX2 && len(y) >= 4; y, a = y[4:], a[min(4*stride, len(a)):] {
		_ = a[3*stride+len(x)-1]
		subtractDotsAVX2(&y[0], &a[0], stride, x)
	}
	for c := range y {
		y[c] -= Dot(x, a[c*stride:])
	}
}

// Prefetch asks for x to be brought into the cache.
func Prefetch(x []float64) {
	if hasAVX2 {
		prefetch(x)
	}
}
