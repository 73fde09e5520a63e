package peers

import (
	"errors"
	"time"
)

// ErrUnsuited reports a matrix that a peer is not meant for.
var ErrUnsuited = errors.New("unsuited")

// An account keeps what a peer has spent on its own work. That is its set-up and its first
// solve: neither copying into its format nor the driver's checks and refinement count.
type account struct {
	now     func() time.Duration // nil leaves the time at zero
	elapsed time.Duration
	solved  bool
	bytes   uint64
}

func (a *account) charge(work func()) {
	if a.now == nil || a.solved {
		work()
		return
	}
	start := a.now()
	work()
	a.elapsed += a.now() - start
}

func (a *account) chargeSolve(work func()) {
	a.charge(work)
	a.solved = true
}

// Cost returns the peer's own time, and the most memory that it has held.
func (a *account) Cost() (time.Duration, uint64) { return a.elapsed, a.bytes }

// narrow copies indices to the 32 bits that the peers are fastest with.
func narrow(indices []int) []int32 {
	narrowed := make([]int32, len(indices))
	for p, i := range indices {
		narrowed[p] = int32(i)
	}
	return narrowed
}
