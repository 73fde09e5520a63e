package given

import "github.com/structural-compression/continuum/kkt/internal/kernel"

const (
	cornerOrder = kernel.TileRows
	cornerDepth = 32
	// worthBatch is the number of a column's rows in the corner from which it joins a batch.
	worthBatch = 6
)

// A corner sums the updates of the last few rows and columns, where the hubs are. Most
// columns have the same hubs, so a batch of their updates is one dense product.
type corner struct {
	first int // row
	depth int // of the batch
	// left and right are the packed factors of the batch, and sum is all products so far.
	left  [(cornerDepth + 1) * cornerOrder]float64
	right [cornerOrder / kernel.TileColumns][cornerDepth * kernel.TileColumns]float64
	sum   [cornerOrder * cornerOrder]float64
}

// take adds the end of a column of L D to the batch, and turns it into that of L.
func (c *corner) take(rows []int32, column []float64, inverse float64) {
	const width = kernel.TileColumns
	for p, i := range rows {
		k := uint(int(i) - c.first)
		c.left[c.depth*cornerOrder+int(k)] = column[p]
		column[p] *= inverse
		c.right[k/width][c.depth*width+int(k%width)] = column[p]
	}
	if c.depth++; c.depth == cornerDepth {
		c.flush()
	}
}

func (c *corner) flush() {
	for strip := range c.right {
		j := strip * kernel.TileColumns
		kernel.SubtractTile(c.sum[j*cornerOrder+j:], cornerOrder, c.left[j:], c.right[strip][:], cornerDepth, cornerOrder-j, kernel.TileColumns, false)
		clear(c.right[strip][:])
	}
	clear(c.left[:])
	c.depth = 0
}

// addTo hands the updates to the corner's columns, none of which is eliminated yet.
func (c *corner) addTo(f *Factor) {
	c.flush()
	for k := range cornerOrder {
		f.inverse[c.first+k] += c.sum[k*cornerOrder+k]
		rows, column := f.column(c.first + k)
		for p, i := range rows {
			column[p] += c.sum[k*cornerOrder+int(i)-c.first]
		}
	}
}
