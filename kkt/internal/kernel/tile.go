package kernel

// A matrix product is computed in tiles of this shape, which fill the registers.
const (
	TileRows    = 24
	TileColumns = 8
)

// Pack copies a matrix of the given rows and len(scale) columns into strips of
// width rows, where width is TileRows or TileColumns. Each strip is contiguous, so
// that a product streams through it. Column p is multiplied by scale[p].
func Pack(dst, src []float64, stride, rows, width int, scale []float64) {
	depth := len(scale)
	_, _ = src[(depth-1)*stride+rows-1], dst[(rows+width-1)/width*width*depth-1]
	for i := 0; i < rows; i += width {
		strip, height := dst[i*depth:], min(width, rows-i)
		if hasAVX512 {
			packAVX512(&strip[0], &src[i], stride, height, width, scale)
			continue
		}
		for p, s := range scale {
			Scale(strip[p*width:][:height], s, src[p*stride+i:])
		}
	}
}

// SubtractTile subtracts A Bᵀ from the leading rows and columns of c, or from zero
// if fresh is set. B is a packed strip of TileColumns, and A is one of TileRows,
// perhaps without its first rows.
func SubtractTile(c []float64, stride int, a, b []float64, depth, rows, columns int, fresh bool) {
	_, _, _ = c[(columns-1)*stride+rows-1], a[depth*TileRows-1], b[depth*TileColumns-1]
	if hasAVX512 {
		tileAVX512(&c[0], stride, &a[0], &b[0], depth, rows, columns, fresh)
		return
	}
	if fresh {
		for j := range columns {
			clear(c[j*stride:][:rows])
		}
	}
	if hasAVX2 {
		subtractQuarters(c, stride, a, b, depth, rows, columns)
		return
	}
	for j := range columns {
		for i := 0; i < rows; i += 4 {
			var s0, s1, s2, s3 float64
			for p := range depth {
				u, v := (*[4]float64)(a[p*TileRows+i:]), b[p*TileColumns+j]
				s0 += u[0] * v
				s1 += u[1] * v
				s2 += u[2] * v
				s3 += u[3] * v
			}
			sums := [4]float64{s0, s1, s2, s3}
			for k, sum := range sums[:min(4, rows-i)] {
				c[j*stride+i+k] -= sum
			}
		}
	}
}

// subtractQuarters covers a tile with the smaller ones that AVX2 has registers for.
func subtractQuarters(c []float64, stride int, a, b []float64, depth, rows, columns int) {
	const height, width = TileRows / 2, TileColumns / 2
	for j := 0; j < columns; j += width {
		for i := 0; i < rows; i += height {
			if i+height <= rows && j+width <= columns {
				tileAVX2(&c[j*stride+i], stride, &a[i], &b[j], depth)
				continue
			}
			var edge [height * width]float64
			tileAVX2(&edge[0], height, &a[i], &b[j], depth)
			for k := range min(width, columns-j) {
				target := c[(j+k)*stride+i:][:min(height, rows-i)]
				AddScaled(target, target, 1, edge[k*height:])
			}
		}
	}
}
