package ldl

// panelWidth is the number of columns that are eliminated before the rest of a
// front is updated.
const panelWidth = 32

// panel holds the same few columns of L and of L D, cut into strips of four
// rows, each strip contiguous, so that a product of two strips streams from memory.
type panel struct{ l, ld [][4]float64 }

func newPanel(maxHeight int) panel {
	size := (maxHeight + 3) / 4 * panelWidth
	return panel{make([][4]float64, size), make([][4]float64, size)}
}

// set stores column c of a panel of the given width.
func (p panel) set(c, width int, l, ld []float64) {
	for ; len(l) >= 4; c, l, ld = c+width, l[4:], ld[4:] {
		p.l[c], p.ld[c] = [4]float64(l), [4]float64(ld)
	}
	if len(l) > 0 {
		p.l[c], p.ld[c] = [4]float64{}, [4]float64{}
		copy(p.l[c][:], l)
		copy(p.ld[c][:], ld)
	}
}

// subtractFrom subtracts L D Lᵀ from the lower triangle of the column-major
// matrix c of order n. It may also change entries just above the diagonal.
func (p panel) subtractFrom(c []float64, stride, n, width int) {
	for j := 0; j < n; j += 4 {
		right := p.ld[j/4*width:][:width]
		i := j
		for ; i+4 <= n; i += 4 {
			subtractTile(c[j*stride+i:], stride, p.l[i/4*width:][:width], right)
		}
		if i == n {
			continue
		}
		var edge [16]float64
		subtractTile(edge[:], 4, p.l[i/4*width:][:width], right)
		for col := range min(4, n-j) {
			for row := range n - i {
				c[(j+col)*stride+i+row] += edge[4*col+row]
			}
		}
	}
}

// subtractTile subtracts the product of two strips from a 4×4 tile. It goes a
// column at a time, because with more sums the compiler runs out of registers.
func subtractTile(c []float64, stride int, left, right [][4]float64) {
	right = right[:len(left)]
	for col := range 4 {
		var s0, s1, s2, s3 float64
		for p := range left {
			a, x := &left[p], right[p][col]
			s0 += a[0] * x
			s1 += a[1] * x
			s2 += a[2] * x
			s3 += a[3] * x
		}
		s := (*[4]float64)(c[col*stride:])
		s[0], s[1], s[2], s[3] = s[0]-s0, s[1]-s1, s[2]-s2, s[3]-s3
	}
}

// subtract computes y −= a x.
func subtract(y, x []float64, a float64) {
	x = x[:len(y)]
	for i := range y {
		y[i] -= a * x[i]
	}
}

// subtract4 is four calls of subtract in one pass over y.
func subtract4(y, x0, x1, x2, x3 []float64, a0, a1, a2, a3 float64) {
	x0, x1, x2, x3 = x0[:len(y)], x1[:len(y)], x2[:len(y)], x3[:len(y)]
	for i := range y {
		y[i] -= (a0*x0[i] + a1*x1[i]) + (a2*x2[i] + a3*x3[i])
	}
}
