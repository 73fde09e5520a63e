package condense

import (
	"context"
	"math"
	"slices"
)

// swaps is a local search for facility location. Knowing each client's two best
// servers, one reading of a dropped item's row prices its swap with every kept item.
type swaps struct {
	*facility
	open   []int // by slot: the item in it
	isKept []bool
	room   float64 // left over

	clients  []client
	servers  [][]server // by client: every kept item that serves it
	loss     []float64  // by slot: what emptying it would cost
	weakest  int        // the slot with the least loss
	refund   []float64  // by slot: how much of its loss the item being priced makes good
	refunded []int      // the slots with a refund
}

type server struct {
	slot       int // or fixed
	similarity float64
}

type client struct {
	best   server
	second float64
}

// fixed is the slot of the items that cannot be swapped.
const fixed = -1

func (f *facility) swap(ctx context.Context, open []int, room float64) ([]int, error) {
	const mostRounds = 30
	s := f.newSwaps(open, room)
	// Nothing smaller than the round-off in the losses counts as a gain.
	least := 0.0
	for _, served := range f.served {
		least += 1e-13 * served
	}
	n := len(f.items)
	for step, lastSwap := 0, 0; step < min(lastSwap+n, mostRounds*n) && len(s.open) > 0; step++ {
		i := step % n
		if s.isKept[i] {
			continue
		}
		if slot, gain := s.price(i); gain > least {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.leave(slot)
			s.enter(i, slot)
			s.weakest = slices.Index(s.loss, slices.Min(s.loss))
			lastSwap = step
		}
	}
	return s.open, nil
}

func (f *facility) newSwaps(open []int, room float64) *swaps {
	s := &swaps{
		facility: f, isKept: make([]bool, len(f.items)),
		clients: make([]client, len(f.served)), servers: make([][]server, len(f.served)),
	}
	for c := range s.clients {
		s.clients[c].best.slot = fixed
	}
	for _, i := range f.kept[:len(f.kept)-len(open)] {
		s.enter(i, fixed)
	}
	s.room = room
	if f.Guess != nil {
		open = f.Guess
	}
	for _, i := range open {
		if !s.isKept[i] && f.items[i].Cost <= s.room {
			s.open, s.loss, s.refund = append(s.open, i), append(s.loss, 0), append(s.refund, 0)
			s.enter(i, len(s.open)-1)
		}
	}
	if len(s.loss) > 0 {
		s.weakest = slices.Index(s.loss, slices.Min(s.loss))
	}
	return s
}

// price returns the best slot for the dropped item i, and what the swap would gain.
// It considers the slots whose clients i would serve, and the weakest.
func (s *swaps) price(i int) (slot int, gain float64) {
	s.refunded = append(s.refunded[:0], s.weakest)
	clients, similarities := s.row(i)
	for p, c := range clients {
		similarity, now := similarities[p], &s.clients[c]
		if similarity <= now.second {
			continue
		}
		gain += max(similarity-now.best.similarity, 0)
		if owner := now.best.slot; owner != fixed {
			if s.refund[owner] == 0 {
				s.refunded = append(s.refunded, owner)
			}
			s.refund[owner] += min(similarity, now.best.similarity) - now.second
		}
	}
	leastLoss := math.Inf(1)
	for _, other := range s.refunded {
		fits := s.items[i].Cost <= s.room+s.items[s.open[other]].Cost
		if loss := s.loss[other] - s.refund[other]; fits && loss < leastLoss {
			slot, leastLoss = other, loss
		}
		s.refund[other] = 0
	}
	return slot, gain - leastLoss
}

func (s *swaps) enter(i, slot int) {
	s.isKept[i] = true
	s.room -= s.items[i].Cost
	if slot != fixed {
		s.open[slot] = i
	}
	clients, similarities := s.row(i)
	for p, c := range clients {
		arrival := server{slot, similarities[p]}
		s.servers[c] = append(s.servers[c], arrival)
		if arrival.similarity > s.clients[c].second {
			s.assign(c, s.clients[c].with(arrival))
		}
	}
}

func (s *swaps) leave(slot int) {
	i := s.open[slot]
	s.isKept[i] = false
	s.room += s.items[i].Cost
	clients, similarities := s.row(i)
	for p, c := range clients {
		s.servers[c] = slices.DeleteFunc(s.servers[c], func(other server) bool { return other.slot == slot })
		if similarities[p] < s.clients[c].second {
			continue
		}
		now := client{best: server{slot: fixed}}
		for _, other := range s.servers[c] {
			now = now.with(other)
		}
		s.assign(c, now)
	}
}

// assign changes the best servers of client c, and the losses with them.
func (s *swaps) assign(c int, now client) {
	if before := s.clients[c]; before.best.slot != fixed {
		s.loss[before.best.slot] -= before.best.similarity - before.second
	}
	if now.best.slot != fixed {
		s.loss[now.best.slot] += now.best.similarity - now.second
	}
	s.clients[c] = now
}

// with returns the client as it is with one more server.
func (c client) with(s server) client {
	if s.similarity > c.best.similarity {
		return client{best: s, second: c.best.similarity}
	}
	return client{best: c.best, second: max(c.second, s.similarity)}
}
