package geometry

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// lanes is the number of points in a panel.
const lanes = 32

// Panels hold points so that the distances to all of them are quick to take. Within a
// panel, the values of one dimension lie side by side.
type Panels struct {
	count int
	data  []float32
}

// Pack returns the points as panels.
func (p *Points) Pack() Panels {
	n := p.Len()
	packed := Panels{n, make([]float32, padded(n)*p.dim)}
	for i := range n {
		panel := packed.data[i/lanes*lanes*p.dim:]
		for j, x := range p.At(i) {
			panel[j*lanes+i%lanes] = x
		}
	}
	return packed
}

func padded(n int) int { return (n + lanes - 1) / lanes * lanes }

// Distances returns the squared distance from x to each point, in buffer if it has room.
func (p Panels) Distances(buffer, x []float32) []float32 {
	size := padded(p.count)
	if cap(buffer) < size {
		buffer = make([]float32, size)
	}
	if size > 0 {
		panelDistances(buffer[:size], x, p.data)
	}
	return buffer[:p.count]
}

// portableDistances adds in the same order as the assembly, and so gives the same bits.
func portableDistances(distances, x, panels []float32) {
	for ; len(distances) > 0; distances = distances[lanes:] {
		sums := (*[lanes]float32)(distances)
		clear(sums[:])
		for _, v := range x {
			for lane, y := range (*[lanes]float32)(panels) {
				d := v - y
				sums[lane] += float32(d * d)
			}
			panels = panels[lanes:]
		}
	}
}

// least returns the place of the first smallest value.
func least(values []float32) (place int) {
	smallest := values[0]
	for p, v := range values {
		if v < smallest {
			place, smallest = p, v
		}
	}
	return place
}

// inParallel calls do for ranges of at most step that make up [0, n), on all cores.
func inParallel(ctx context.Context, n, step int, do func(from, to int)) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for from := 0; from < n && ctx.Err() == nil; from += step {
		workers.Go(func() error {
			do(from, min(from+step, n))
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
