package ldl

import (
	"slices"
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// tools is the memory that one thread works in. Touching fresh memory is dear, so a thread
// that ends leaves its tools to the next.
type tools struct {
	arena       *mem.Arena // nil in all but one set of tools
	left, right []float64  // the packed factors of a product
	pivots      []float64  // D, for a definite front
	products    []float64  // L D, for a front with pivoting
	packed      *product   // the last whose blocks were shared
	unused      []float64  // zeros for the next panels
}

func (j *job) takeTools() *tools {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.spare) == 0 {
		return new(tools)
	}
	t := j.spare[len(j.spare)-1]
	j.spare = j.spare[:len(j.spare)-1]
	return t
}

func (j *job) returnTools(t *tools) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.spare = append(j.spare, t)
}

// reserve makes a buffer at least n long, without keeping its contents.
func (t *tools) reserve(buffer *[]float64, n int) []float64 {
	if len(*buffer) < n {
		*buffer = mem.Borrow[float64](t.arena, max(n, 2*len(*buffer)))
	}
	return (*buffer)[:n]
}

// zeros returns the storage for a panel. L is allocated piece by piece, so that each thread
// clears its own, just before it is needed.
func (w *worker) zeros(n int) []float64 {
	const piece = 1 << 18
	if n > len(w.unused) {
		if n > piece/8 {
			return mem.Make[float64](n)
		}
		w.unused = mem.Zeros[float64](w.arena, max(n, min(piece, w.size)))
	}
	values := w.unused[:n:n]
	w.unused = w.unused[n:]
	return values
}

// touch writes a zero to each huge page of a large array, on all idle threads. Two that meet
// a fresh page at once would each have the system clear it.
func (w *worker) touch(values []float64) {
	const page = 1 << 18
	if len(values) > page {
		w.share(len(values)/page+1, float64(len(values)), func(task int, _ *tools) {
			values[min(task*page, len(values)-1)] = 0
		})
	}
}

// A heap holds updates that pass from one thread to another.
type heap struct {
	mutex  sync.Mutex
	size   int // of a block, which has room for any update
	blocks []block
}

type block struct {
	values []float64
	taken  []span // in ascending order, with an empty one at the end of the values
}

type span struct{ from, to int }

// take returns the first gap with room for n values, which are not cleared.
func (h *heap) take(n int) []float64 {
	if n == 0 {
		return nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for k := 0; ; k++ {
		if k == len(h.blocks) {
			h.blocks = append(h.blocks, block{mem.Make[float64](h.size), []span{{h.size, h.size}}})
		}
		b, from := &h.blocks[k], 0
		for at, next := range b.taken {
			if from+n <= next.from {
				b.taken = slices.Insert(b.taken, at, span{from, from + n})
				return b.values[from : from+n]
			}
			from = next.to
		}
	}
}

// release frees what take gave, which is not empty.
func (h *heap) release(values []float64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for k := range h.blocks {
		b := &h.blocks[k]
		b.taken = slices.DeleteFunc(b.taken, func(s span) bool { return s.from < s.to && &b.values[s.from] == &values[0] })
	}
}
