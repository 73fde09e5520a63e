package kkt

import (
	"fmt"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// A partition splits the eliminated nodes into regions. Retained nodes go by
// their place in the reduced system.
type partition struct {
	k        csr.Matrix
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
	block []float64 // its part of −K_RE K_EE⁻¹ K_ER, by columns; the lower triangle counts
}

type link struct {
	slot, node int // in the rim; in the region
	value      float64
}

type border struct{ region, slot int }

func (s *System) newPartition(retained []int) (*partition, error) {
	if len(s.general) > 0 {
		return nil, fmt.Errorf("%w: constraint %d is not a support", ErrShape, s.general[0])
	}
	p := &partition{k: s.k, retained: retained, place: slices.Repeat([]int{unvisited}, s.k.Rows()), borders: make([][]border, len(retained))}
	for _, support := range s.supports {
		p.place[support.node] = heldFast
	}
	for i, node := range retained {
		if node < 0 || node >= len(p.place) || p.place[node] != heldFast {
			return nil, fmt.Errorf("%w: node %d is repeated, or has no support", ErrShape, node)
		}
		p.place[node] = i
	}
	for node := range p.place {
		if p.place[node] == unvisited {
			p.explore(node)
		}
	}
	return p, nil
}

// explore adds the region of the eliminated node start.
func (p *partition) explore(start int) {
	var r region
	index := len(p.regions)
	p.place[start] = eliminated
	for stack := []int{start}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		cols, vals := p.k.Row(node)
		for q, other := range cols {
			switch i := p.place[other]; {
			case i == unvisited:
				p.place[other] = eliminated
				stack = append(stack, other)
			case i >= 0:
				if b := p.borders[i]; len(b) == 0 || b[len(b)-1].region != index {
					p.borders[i] = append(b, border{index, len(r.rim)})
					r.rim = append(r.rim, i)
				}
				r.links = append(r.links, link{p.borders[i][len(p.borders[i])-1].slot, node, vals[q]})
			}
		}
	}
	p.regions = append(p.regions, r)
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
		cols, vals := p.k.Row(node)
		for q, other := range cols {
			if j := p.place[other]; j >= 0 {
				add(j, vals[q])
			}
		}
		for _, b := range p.borders[i] {
			r := &p.regions[b.region]
			for slot, j := range r.rim {
				add(j, r.block[min(slot, b.slot)*len(r.rim)+max(slot, b.slot)])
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
