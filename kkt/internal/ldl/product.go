package ldl

import (
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

// A product is cut so that a strip of its right factor stays in the first cache, and a
// block of its left factor in the second.
const (
	blockDepth = 256
	blockRows  = 6 * kernel.TileRows
)

// ones is the scale of a factor that has none.
var ones = slices.Repeat([]float64{1}, blockDepth)

// A product is the update C −= A S Bᵀ on and below the diagonal of C, for a diagonal S.
// Entries a little above the diagonal change too.
type product struct {
	c                    []float64
	stride               int
	rows, columns, depth int
	a, b                 []float64
	factorStride         int
	scale                []float64 // nil for the identity
	fresh                bool      // C starts as zero, whatever it holds
	// whole asks for all of C, and not only its lower part.
	whole bool
	// strips says that C is stored as an update is, and has no stride.
	strips bool
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (w *worker) subtract(p *product) {
	if p.columns == 0 {
		return
	}
	slabs := (p.depth + blockDepth - 1) / blockDepth
	for slab := range slabs {
		from, to := slab*p.depth/slabs, (slab+1)*p.depth/slabs
		s := *p
		s.a, s.depth, s.fresh, s.scale = p.a[from*p.factorStride:], to-from, p.fresh && slab == 0, ones[:to-from]
		if p.scale != nil {
			s.scale = p.scale[from:to]
		}
		s.b = p.b[from*p.factorStride:]
		if p.rows <= blockRows {
			s.packRight(0, w.tools)
			s.block(0, w.tools)
			continue
		}
		w.shareBlocks(s)
	}
}

// shareBlocks lets each thread pack the right factor for itself, which takes less time than
// fetching it from the cache of another.
func (w *worker) shareBlocks(p product) {
	blocks := (p.rows + blockRows - 1) / blockRows
	work := flopCost * float64(p.depth) * float64(p.columns) * float64(2*p.rows-p.columns)
	w.share(blocks, work, func(task int, own *tools) {
		first := (blocks - 1 - task) * blockRows // the longest first
		if own.packed != &p {
			own.packed = &p
			p.packRight(first, own)
		}
		p.block(first, own)
	})
}

// packRight packs what the block from row first on, and all above it, need of the right factor.
func (p *product) packRight(first int, own *tools) {
	columns := p.columns
	if !p.whole {
		columns = min(columns, first+blockRows)
	}
	right := own.reserve(&own.right, roundUp(columns, kernel.TileColumns)*p.depth)
	kernel.Pack(right, p.b, p.factorStride, columns, kernel.TileColumns, p.scale)
}

// block computes the rows from first on, of a product whose right factor is packed.
func (p *product) block(first int, own *tools) {
	const height, width = kernel.TileRows, kernel.TileColumns
	rows := min(blockRows, p.rows-first)
	left := own.reserve(&own.left, (roundUp(rows, height)+height)*p.depth)
	kernel.Pack(left, p.a[first:], p.factorStride, rows, height, ones[:p.depth])
	for j := 0; j < p.columns; j += width {
		right, columns, i := own.right[j*p.depth:], min(width, p.columns-j), 0
		if !p.whole {
			i = max(j-first, 0)
		}
		if i >= rows {
			return
		}
		start, stride := j*p.stride+first, p.stride
		if p.strips {
			start, stride = stripStart(p.rows, j)+first-j, p.rows-j
		}
		for i < rows {
			strip := i / height * height
			end := min(strip+height, rows)
			kernel.SubtractTile(p.c[start+i:], stride, left[strip*p.depth+i-strip:], right, p.depth, end-i, columns, p.fresh)
			i = end
		}
	}
}
