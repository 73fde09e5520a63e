package geometry

import (
	"context"
	"math"
)

// A Neighbour is a point at a squared distance.
type Neighbour struct {
	Row      int32
	Distance float32
}

const (
	// exactWork is the most pairs of points that are all compared.
	exactWork = 1 << 26
	// cellSize is the most points in a cell, and nearCells the number of cells around a
	// query's own among which it looks.
	cellSize, nearCells = 256, 128
	// leastScan is the least number of points that a query is compared with.
	leastScan = 1536
)

// Nearest returns the k ≤ p.Len() nearest points of p to each query, one list after
// another and each in no order.
//
// It is exact for up to 2²⁶ pairs. Past that, both sets are divided into cells, and a
// query looks only in the cells with the nearest centres. That finds nearly every
// neighbour in data with few intrinsic dimensions, and near ones otherwise.
func (p *Points) Nearest(ctx context.Context, queries *Points, k int) ([]Neighbour, error) {
	lists := make([]Neighbour, queries.Len()*k)
	scan := max(leastScan, 8*k)
	if queries.Len()*p.Len() <= exactWork || p.Len() <= 2*scan {
		return lists, p.searchAll(ctx, queries, k, lists)
	}
	cells, err := p.cellsOfSize(ctx)
	if err != nil {
		return nil, err
	}
	batches := cells
	if queries != p {
		if batches, err = queries.cellsOfSize(ctx); err != nil {
			return nil, err
		}
	}
	x := index{cells: cells, centres: p.Centres(cells), scan: scan}
	x.packedCentres = x.centres.Pack()
	for _, cell := range cells {
		x.panels = append(x.panels, p.Subset(cell.Rows).Pack())
	}
	return lists, inParallel(ctx, len(batches), 1, func(b, _ int) { x.search(queries, batches[b], k, lists) })
}

func (p *Points) searchAll(ctx context.Context, queries *Points, k int, lists []Neighbour) error {
	rows := Rows(p.Len())
	return p.Distances(ctx, queries, func(q int, distances []float32) {
		best := shortlist(lists[q*k : q*k : (q+1)*k])
		best.offer(rows, distances)
	})
}

// Distances calls use, on all cores, with the squared distances from each query to the points
// of p. They are valid until it returns.
func (p *Points) Distances(ctx context.Context, queries *Points, use func(query int, distances []float32)) error {
	panels := p.Pack()
	return inParallel(ctx, queries.Len(), cellSize, func(from, to int) {
		var distances []float32
		for q := from; q < to; q++ {
			distances = panels.Distances(distances, queries.At(q))
			use(q, distances)
		}
	})
}

func (p *Points) cellsOfSize(ctx context.Context) ([]Group, error) {
	return p.divide(ctx, p.Len(), nil, func(g Group) float64 { return float64(max(len(g.Rows)-cellSize, 0)) })
}

// An index holds points by cell.
type index struct {
	cells         []Group
	panels        []Panels // by cell
	centres       *Points
	packedCentres Panels
	scan          int // the number of points to compare a query with
}

// search fills the lists of a batch of queries that lie close together.
func (x *index) search(queries *Points, batch Group, k int, lists []Neighbour) {
	around := x.around(batch.Centre)
	centres := x.centres.Subset(around).Pack()
	var distances, toCentres []float32
	for _, q := range batch.Rows {
		toCentres = centres.Distances(toCentres, queries.At(q))
		best := shortlist(lists[q*k : q*k : (q+1)*k])
		for seen, left := 0, len(around); seen < x.scan && left > 0; left-- {
			next := least(toCentres)
			toCentres[next] = visited
			c := around[next]
			distances = x.panels[c].Distances(distances, queries.At(q))
			best.offer(x.cells[c].Rows, distances)
			seen += len(distances)
		}
	}
}

// visited is beyond every distance.
const visited = math.MaxFloat32

// around returns the cells nearest to a point: nearCells, or more to hold enough points.
func (x *index) around(point []float32) []int {
	distances := x.packedCentres.Distances(nil, point)
	for count := nearCells; ; count *= 2 {
		best := make(shortlist, 0, min(count, len(x.cells)))
		best.offer(Rows(len(x.cells)), distances)
		cells, size := make([]int, len(best)), 0
		for i, cell := range best {
			cells[i] = int(cell.Row)
			size += len(x.cells[cell.Row].Rows)
		}
		if size >= 2*x.scan || len(cells) == len(x.cells) {
			return cells
		}
	}
}

// A shortlist keeps the nearest neighbours, up to its capacity. Once full, it is a heap
// with the farthest on top.
type shortlist []Neighbour

func (s *shortlist) offer(rows []int, distances []float32) {
	list, p := *s, 0
	for ; p < len(distances) && len(list) < cap(list); p++ {
		list = append(list, Neighbour{int32(rows[p]), distances[p]})
	}
	if p > 0 && len(list) == cap(list) {
		for i := len(list)/2 - 1; i >= 0; i-- {
			list.siftDown(i)
		}
	}
	for ; p < len(distances); p++ {
		if distances[p] < list[0].Distance {
			list[0] = Neighbour{int32(rows[p]), distances[p]}
			list.siftDown(0)
		}
	}
	*s = list
}

func (s shortlist) siftDown(i int) {
	for child := 2*i + 1; child < len(s); i, child = child, 2*child+1 {
		if child+1 < len(s) && s[child+1].Distance > s[child].Distance {
			child++
		}
		if s[child].Distance <= s[i].Distance {
			return
		}
		s[i], s[child] = s[child], s[i]
	}
}
