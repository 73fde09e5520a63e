package dissect

import (
	"math"
	"slices"
)

// While a separator is refined, a node's level is its side, 0 or 1, or else this.
const between = 2

// A cut is a part with a separator between its two sides.
type cut struct {
	separator []int32
	sides     [2]int
}

// cost is the separator's size against those of the sides, or infinite if one is too small.
func cost(separator, before, after int) float64 {
	const leastShare = 0.15
	if float64(min(before, after)) < leastShare*float64(separator+before+after) {
		return math.Inf(1)
	}
	return float64(separator) / (float64(before) * float64(after))
}

// refine thins a level, which on an irregular mesh is ragged, by the method of Fiduccia and
// Mattheyses. The part lists the first side, then the level, and then the second side.
func (d *searcher) refine(part []int32, from, to int) []int32 {
	const maxPasses = 12
	for p, i := range part {
		switch {
		case p < from:
			d.level[i] = 0
		case p < to:
			d.level[i] = between
		default:
			d.level[i] = 1
		}
	}
	c := cut{slices.Clone(part[from:to]), [2]int{from, len(part) - to}}
	for pass, idle := 0, 0; pass < maxPasses && idle < 2; pass++ {
		if idle++; d.advance(&c, int32(pass%2)) {
			idle = 0
		}
	}
	return c.separator
}

// advance moves nodes of the separator to one side, which pulls their neighbours on the
// other into it, those that pull fewest first. It goes on past moves that lose, returns to
// the best cut that it saw, and reports whether that is a new one.
func (d *searcher) advance(c *cut, side int32) bool {
	other := 1 - side
	d.byPull = d.byPull[:0]
	for _, i := range c.separator {
		d.enqueue(i, other)
	}
	d.moves = d.moves[:0]
	size, sides := len(c.separator), c.sides
	lowest, kept, patience := cost(size, sides[0], sides[1]), 0, min(size, 400)
	for idle := 0; idle < patience; idle++ {
		i := d.dequeue()
		if i < 0 {
			break
		}
		d.level[i], d.moves = side, append(d.moves, i)
		for _, j := range d.Neighbours(i) {
			if d.level[j] == other {
				d.pullIn(j, other)
				size, sides[other] = size+1, sides[other]-1
			}
		}
		size, sides[side] = size-1, sides[side]+1
		if now := cost(size, sides[0], sides[1]); now < lowest {
			lowest, kept, c.sides, idle = now, len(d.moves), sides, 0
		}
	}
	for _, i := range slices.Backward(d.moves[kept:]) {
		if d.level[i] == side {
			d.level[i] = between
		} else {
			d.level[i] = other
		}
	}
	c.separator = slices.DeleteFunc(append(c.separator, d.moves[:kept]...), func(i int32) bool { return d.level[i] != between })
	return kept > 0
}

func (d *searcher) pullIn(j, other int32) {
	d.level[j], d.moves = between, append(d.moves, j)
	for _, k := range d.Neighbours(j) {
		if d.level[k] == between {
			d.pull[k]--
			d.file(k)
		}
	}
	d.enqueue(j, other)
}

// enqueue counts the neighbours that moving node i would pull in from the other side.
func (d *searcher) enqueue(i, other int32) {
	var pull int32
	for _, j := range d.Neighbours(i) {
		if d.level[j] == other {
			pull++
		}
	}
	d.pull[i] = pull
	d.file(i)
}

func (d *searcher) file(i int32) {
	for pull := int(d.pull[i]); len(d.byPull) <= pull; {
		d.byPull = slices.Grow(d.byPull, 1)[:len(d.byPull)+1]
		d.byPull[len(d.byPull)-1] = d.byPull[len(d.byPull)-1][:0]
	}
	d.byPull[d.pull[i]] = append(d.byPull[d.pull[i]], i)
}

// dequeue returns the node of the separator that pulls fewest, or −1. A node is filed
// again whenever that number falls, so its older entries come up only once it has moved.
func (d *searcher) dequeue() int32 {
	for pull := range d.byPull {
		for list := &d.byPull[pull]; len(*list) > 0; {
			i := (*list)[len(*list)-1]
			if *list = (*list)[:len(*list)-1]; d.level[i] == between {
				return i
			}
		}
	}
	return -1
}
