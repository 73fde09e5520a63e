package condense

import "math"

type candidate struct {
	score float64
	item  int32
	next  int32 // in a lazySearch: 1 + the next candidate on its shelf, or 0
}

func (c candidate) beats(other candidate) bool {
	return c.score > other.score || c.score == other.score && c.item < other.item
}

// A rescorer returns an item's present score, unless it is out of the running.
type rescorer func(item int32) (score float64, ok bool)

// A search finds the best candidates, one after another.
type search interface {
	// best removes and returns the candidate with the best present score, provided
	// that this is at least floor.
	best(floor float64) (candidate, bool)
}

func newSearch(candidates []candidate, rescore rescorer, diminishing bool) search {
	if !diminishing {
		return &fullSearch{candidates, rescore}
	}
	s := &lazySearch{candidates: candidates, rescore: rescore, shelf: shelves}
	for _, c := range candidates {
		s.bottom = max(s.bottom, levelOf(c.score)+1-shelves)
	}
	for p := range candidates {
		s.shelve(int32(p))
	}
	return s
}

// fullSearch scores every candidate again for each pick.
type fullSearch struct {
	candidates []candidate
	rescore    rescorer
}

func (s *fullSearch) best(floor float64) (candidate, bool) {
	top, at := candidate{score: floor, item: math.MaxInt32}, -1
	for p, c := range s.candidates {
		var ok bool
		if c.score, ok = s.rescore(c.item); ok && c.beats(top) {
			top, at = c, p
		}
	}
	if at < 0 {
		return top, false
	}
	last := len(s.candidates) - 1
	s.candidates[at], s.candidates = s.candidates[last], s.candidates[:last]
	return top, true
}

// lazySearch is for scores that only fall. An old score is then an upper bound,
// so a candidate that is still ahead after it is scored again is the best.
//
// Most candidates never come near the top. They wait unsorted on shelves, one
// for each level of score, and only those of the top level are kept in a heap.
type lazySearch struct {
	candidates []candidate
	rescore    rescorer
	first      [shelves]int32 // 1 + the first candidate on each shelf, or 0
	bottom     int            // the level of the lowest shelf, which also takes all below
	shelf      int            // of the heap; those from here up are empty
	heap       []candidate    // with next as the place in candidates
}

// shelves is enough for scores down to 2⁻¹²⁸ of the best.
const shelves = 256

// levelBits counts the sign and exponent of a float64 and the first bit of its
// mantissa, which makes two levels for each doubling.
const levelBits = 13

// levelOf never falls as the score rises.
func levelOf(score float64) int {
	const zero = 1 << (levelBits - 1)
	size := int(math.Float64bits(score) << 1 >> (65 - levelBits))
	if score < 0 {
		return zero - 1 - size
	}
	return zero + size
}

func (s *lazySearch) shelfOf(score float64) int { return max(0, levelOf(score)-s.bottom) }

func (s *lazySearch) shelve(p int32) {
	first := &s.first[s.shelfOf(s.candidates[p].score)]
	s.candidates[p].next, *first = *first, p+1
}

func (s *lazySearch) best(floor float64) (candidate, bool) {
	for {
		for len(s.heap) == 0 {
			if s.shelf <= s.shelfOf(floor) {
				return candidate{}, false
			}
			s.descend()
		}
		top := &s.heap[0]
		score, stays := s.refresh(top.next)
		if stays && score < top.score {
			top.score = score
			s.siftDown(0)
			continue
		}
		c := *top
		*top = s.heap[len(s.heap)-1]
		s.heap = s.heap[:len(s.heap)-1]
		s.siftDown(0)
		if stays {
			c.score = score // round-off may have raised it
			return c, score >= floor
		}
	}
}

// descend fills the heap from the next shelf down.
func (s *lazySearch) descend() {
	s.shelf--
	for link := s.first[s.shelf]; link != 0; {
		p := link - 1
		link = s.candidates[p].next
		if score, stays := s.refresh(p); stays {
			s.heap = append(s.heap, candidate{score, s.candidates[p].item, p})
		}
	}
	for i := len(s.heap)/2 - 1; i >= 0; i-- {
		s.siftDown(i)
	}
}

// refresh scores candidate p again, and reports whether it still belongs in the
// heap. If it has only fallen, it goes to a lower shelf.
func (s *lazySearch) refresh(p int32) (score float64, stays bool) {
	score, ok := s.rescore(s.candidates[p].item)
	if ok && s.shelfOf(score) < s.shelf {
		s.candidates[p].score = score
		s.shelve(p)
		return score, false
	}
	return score, ok
}

// siftDown stands in for container/heap, whose calls through an interface would
// dominate the search.
func (s *lazySearch) siftDown(i int) {
	h := s.heap
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].beats(h[child]) {
			child++
		}
		if !h[child].beats(h[i]) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}
