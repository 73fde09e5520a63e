package krylov

import (
	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A sweep in lanes takes a stretch of consecutive nodes at a time, as lanes side by side.
const (
	lanes      = 8
	laneLength = 32
	stretch    = lanes * laneLength
)

// edgesInLanes lists a triangle of S A S for a sweep that visits the first node of each lane,
// then the second of each, and so on. That cuts a chain of neighbours, where each edge would
// wait for the last, into pieces that the processor overlaps.
func edgesInLanes(a *sym.Matrix, scale []float64) []kernel.Edge {
	edges := mem.Borrow[kernel.Edge](a.Arena, len(a.Ind))
	ptr, ind, val := a.Ptr[:len(scale)+1], a.Ind, a.Val[:len(a.Ind)]
	filled := 0
	for first := 0; first < len(scale); first += stretch {
		end := min(first+stretch, len(scale))
		for place := range laneLength {
			for i := first + place; i < end; i += laneLength {
				// The edges into i fill its part from the front, and those out of it from the back.
				p, stop := int(ptr[i]), int(ptr[i+1])
				back, own := filled+stop-p, scale[i]
				front := filled
				for filled = back; p < stop; p++ {
					j := ind[p]
					weight := own * val[p] * scale[j]
					if int(j) < end && int(j)&(laneLength-1) < place {
						edges[front] = kernel.Edge{From: j, To: int32(i), Weight: weight}
						front++
					} else {
						back--
						edges[back] = kernel.Edge{From: int32(i), To: j, Weight: weight}
					}
				}
			}
		}
	}
	return edges
}
