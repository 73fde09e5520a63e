package condense

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/james-bowman/sparse"
	"golang.org/x/sync/errgroup"

	"github.com/structural-compression/continuum/kkt"
)

// MaxStiffness is the most entries that [Condensed.Stiffness] computes: those of a
// dense matrix of order 10,000.
const MaxStiffness = 100_000_000

// Stiffness returns the reduced stiffness S = K_RR − K_RE K_EE⁻¹ K_ER, exactly
// symmetric and with sorted rows.
//
// The eliminated nodes fall into connected regions, and each adds a dense block
// over the retained nodes on its rim. One solve gives a column of every block, so
// the number of solves is about the size of the largest rim, however many nodes
// are retained. They run in parallel. Blocks of more than [MaxStiffness] entries
// in all are refused with [kkt.ErrTooLarge]; [Condensed.Extend] has no such limit.
func (c *Condensed) Stiffness(ctx context.Context) (*sparse.CSR, error) {
	p := c.partition()
	if err := p.allocateBlocks(); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, batch := range p.batches() {
		group.Go(func() error {
			moved := make([]float64, c.retained)
			for _, j := range batch {
				moved[j] = 1
			}
			shape, _, err := c.Extend(ctx, moved)
			if err == nil {
				p.record(batch, shape)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return p.assemble(), nil
}

// A partition splits the eliminated nodes into regions. Retained nodes go by
// their place in the reduced system.
type partition struct {
	k        *sparse.CSR
	retained []int
	place    []int // by node: its place, or one of the constants below
	regions  []region
	borders  [][]border // by place: the regions that it touches
}

const (
	unvisited = -1 - iota
	eliminated
	heldFast
)

type region struct {
	rim   []int     // places
	links []link    // the entries of K_RE in this region
	block []float64 // its part of −K_RE K_EE⁻¹ K_ER, by columns
}

type link struct {
	slot, node int // in the rim; in the region
	value      float64
}

type border struct{ region, slot int }

func (c *Condensed) partition() *partition {
	p := &partition{
		k: c.sys.K, retained: c.pinned[:c.retained],
		place: slices.Repeat([]int{unvisited}, len(c.sys.Load)), borders: make([][]border, c.retained),
	}
	for i, node := range c.pinned {
		if p.place[node] = i; i >= c.retained {
			p.place[node] = heldFast
		}
	}
	for node := range p.place {
		if p.place[node] == unvisited {
			p.explore(node)
		}
	}
	return p
}

// explore adds the region of the eliminated node start.
func (p *partition) explore(start int) {
	var r region
	index := len(p.regions)
	p.place[start] = eliminated
	for stack := []int{start}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		p.k.DoRowNonZero(node, func(_, other int, value float64) {
			switch i := p.place[other]; {
			case i == unvisited:
				p.place[other] = eliminated
				stack = append(stack, other)
			case i >= 0:
				if b := p.borders[i]; len(b) == 0 || b[len(b)-1].region != index {
					p.borders[i] = append(b, border{index, len(r.rim)})
					r.rim = append(r.rim, i)
				}
				r.links = append(r.links, link{p.borders[i][len(p.borders[i])-1].slot, node, value})
			}
		})
	}
	p.regions = append(p.regions, r)
}

func (p *partition) allocateBlocks() error {
	entries := 0
	for _, r := range p.regions {
		if entries += len(r.rim) * len(r.rim); entries > MaxStiffness {
			return fmt.Errorf("%w: the reduced stiffness is over the limit of %d entries", kkt.ErrTooLarge, MaxStiffness)
		}
	}
	for i, r := range p.regions {
		p.regions[i].block = make([]float64, len(r.rim)*len(r.rim))
	}
	return nil
}

// batches groups the retained nodes that touch a region, by greedy colouring, so
// that no two of a batch touch the same one.
func (p *partition) batches() [][]int {
	var batches [][]int
	batchOf := make([]int, len(p.retained))
	barredFor := slices.Repeat([]int{-1}, len(p.retained)) // by batch
	for j, borders := range p.borders {
		if len(borders) == 0 {
			continue
		}
		for _, b := range borders {
			for _, i := range p.regions[b.region].rim {
				if i < j {
					barredFor[batchOf[i]] = j
				}
			}
		}
		for barredFor[batchOf[j]] == j {
			batchOf[j]++
		}
		if batchOf[j] == len(batches) {
			batches = append(batches, nil)
		}
		batches[batchOf[j]] = append(batches[batchOf[j]], j)
	}
	return batches
}

// record fills in the batch's columns of the blocks, from the shape that the
// structure takes when the batch moves by 1.
func (p *partition) record(batch []int, shape []float64) {
	for _, j := range batch {
		for _, b := range p.borders[j] {
			r := &p.regions[b.region]
			column := r.block[b.slot*len(r.rim):]
			for _, l := range r.links {
				column[l.slot] += l.value * shape[l.node]
			}
		}
	}
}

// assemble adds up K_RR and the blocks, row by row.
func (p *partition) assemble() *sparse.CSR {
	size := len(p.retained)
	var columns []int
	var values []float64
	starts := make([]int, 1, size+1)
	sums, inRow := make([]float64, size), make([]bool, size)
	add := func(j int, value float64) {
		if !inRow[j] {
			inRow[j], sums[j], columns = true, 0, append(columns, j)
		}
		sums[j] += value
	}
	for i, node := range p.retained {
		p.k.DoRowNonZero(node, func(_, other int, value float64) {
			if j := p.place[other]; j >= 0 {
				add(j, value)
			}
		})
		for _, b := range p.borders[i] {
			r := &p.regions[b.region]
			for slot, j := range r.rim {
				add(j, (r.block[b.slot*len(r.rim)+slot]+r.block[slot*len(r.rim)+b.slot])/2)
			}
		}
		row := columns[starts[i]:]
		slices.Sort(row)
		for _, j := range row {
			values, inRow[j] = append(values, sums[j]), false
		}
		starts = append(starts, len(columns))
	}
	return sparse.NewCSR(size, size, starts, columns, values)
}
