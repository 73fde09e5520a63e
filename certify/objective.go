package certify

import (
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
)

// An objective scores items under one [Rule], as picks are taken.
type objective interface {
	score(i int) float64
	// take records a pick, and describes what is wrong with its evidence, if anything.
	take(i int) (violation string)
}

// objective returns the rule of s, before any pick.
func (s *Selection) objective(u []float64) objective {
	worth := func(node int) float64 { return math.Abs(u[node]) }
	if s.Signed {
		worth = func(node int) float64 { return u[node] }
	}
	switch s.Rule {
	case Threshold:
		return ranking{s.Items, worth}
	case Coverage:
		return newCover(s.Items, len(u), worth)
	case Novelty:
		field := s.Field.replay()
		return &novelty{newCover(s.Items, len(u), field.worth), field, s.Picks}
	case Facility:
		return newService(s)
	}
	return reported(s.Scores)
}

type reported []float64

func (r reported) score(i int) float64 { return r[i] }
func (reported) take(int) string       { return "" }

type ranking struct {
	items []Item
	worth func(node int) float64
}

func (r ranking) score(i int) float64 {
	item := &r.items[i]
	if item.Node >= 0 {
		return r.worth(item.Node)
	}
	largest := 0.0
	for p, term := range item.Terms {
		if worth := r.worth(term); p == 0 || worth > largest {
			largest = worth
		}
	}
	return largest
}

func (ranking) take(int) string { return "" }

type cover struct {
	items   []Item
	worth   func(node int) float64
	carried []bool  // by node
	counted []int32 // by node: the last evaluation that counted it
	epoch   int32
}

func newCover(items []Item, nodes int, worth func(node int) float64) *cover {
	return &cover{items: items, worth: worth, carried: make([]bool, nodes), counted: make([]int32, nodes)}
}

func (c *cover) score(i int) float64 {
	item := &c.items[i]
	c.epoch++
	gain := 0.0
	if item.Node >= 0 {
		gain = c.countOnce(item.Node)
	}
	for _, term := range item.Terms {
		gain += c.countOnce(term)
	}
	return item.perCost(gain)
}

func (c *cover) countOnce(node int) float64 {
	if c.carried[node] || c.counted[node] == c.epoch {
		return 0
	}
	c.counted[node] = c.epoch
	return c.worth(node)
}

func (c *cover) take(i int) string {
	for _, node := range c.items[i].nodes() {
		c.carried[node] = c.carried[node] || c.worth(node) >= 0 // every carrier pays a negative worth
	}
	return ""
}

type novelty struct {
	*cover
	field *fieldReplay
	picks []Pick
}

func (n *novelty) take(i int) string {
	next := n.field.picks + 1
	isRead := next == len(n.picks) || n.items[n.picks[next].Item].Cost > 0
	return n.field.advance(n.items[i].nodes(), isRead)
}

type service struct {
	*Selection
	served []float64 // by client: its best similarity to a kept item
	all    []int     // the clients of any row of a dense similarity
}

func newService(s *Selection) *service {
	_, clients := s.Similarity.Dims()
	all := make([]int, clients)
	for client := range all {
		all[client] = client
	}
	return &service{s, make([]float64, clients), all}
}

func (s *service) row(i int) (clients []int, similarities []float64) {
	if s.Items[i].Node < 0 {
		return nil, nil
	}
	if dense, ok := s.Similarity.(*mat.Dense); ok {
		return s.all, dense.RawRowView(s.Items[i].Node)
	}
	return rowOf(s.Similarity.(*sparse.CSR), s.Items[i].Node)
}

func (s *service) score(i int) float64 {
	gain, served := 0.0, s.served
	clients, similarities := s.row(i)
	for p, client := range clients {
		if more := similarities[p] - served[client]; more > 0 {
			gain += more
		}
	}
	return s.Items[i].perCost(gain)
}

func (s *service) take(i int) string {
	clients, similarities := s.row(i)
	for p, client := range clients {
		s.served[client] = max(s.served[client], similarities[p])
	}
	return ""
}
