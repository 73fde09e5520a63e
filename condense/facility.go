package condense

import (
	"context"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/certify"
)

// Facility keeps the nodes that stand for the rest best: it maximises the sum, over all
// clients, of the client's greatest similarity to a kept node. An item's score is what
// its node adds to that sum, divided by its cost. Terms are ignored.
//
// After the greedy pass, a kept item is swapped for a dropped one for as long as that
// adds to the sum. Each round of swaps reads the similarities once.
type Facility struct {
	// Similarity has a row for each node and a column for each client. It is a *mat.Dense,
	// or a *sparse.CSR that stores no entry twice. An entry that is absent or negative
	// counts as 0. To give a client more weight, scale its column. Nil means the
	// [Similarities] of the structure, weighted by its load.
	Similarity mat.Matrix
	// Guess lists items that are thought to be a good answer. The swaps start from
	// those of them that fit, and the greedy answer stands if it is still better.
	Guess []int
}

// Similarities reads the springs of a stiffness matrix as similarities, with each node
// as similar to itself as the most similar pair is. Column b is scaled by weights[b];
// nil means 1.
func Similarities(k *sparse.CSR, weights []float64) *sparse.CSR {
	net := networkOf(k)
	n, self := len(net.diagonal), net.stiffestSpring()
	start, column, value := make([]int, n+1), make([]int, 0, len(net.column)), make([]float64, 0, len(net.column))
	for a := range n {
		column, value = append(column, a), append(value, self)
		columns, entries := net.row(a)
		for p, b := range columns {
			if b != a && entries[p] < 0 {
				column, value = append(column, b), append(value, -entries[p])
			}
		}
		start[a+1] = len(column)
	}
	if weights != nil {
		for p, b := range column {
			value[p] *= weights[b]
		}
	}
	return sparse.NewCSR(n, n, start, column, value)
}

// Start implements [Selector].
func (s Facility) Start(_ context.Context, r *Response, items []Item) (Scorer, error) {
	if s.Similarity == nil {
		s.Similarity = Similarities(r.System.K, r.System.Load)
	}
	rows := rowsOf(s.Similarity)
	if rows == nil {
		return nil, invalid("the similarity is a %T, and not a matrix of the type *mat.Dense or *sparse.CSR", s.Similarity)
	}
	nodes, clients := s.Similarity.Dims()
	switch {
	case nodes != len(r.U):
		return nil, invalid("the similarity has %d rows, for %d nodes", nodes, len(r.U))
	case slices.ContainsFunc(s.Guess, func(i int) bool { return i < 0 || i >= len(items) }):
		return nil, invalid("the guess is not among the %d items", len(items))
	}
	for node := range nodes {
		if _, row := rows(node); slices.ContainsFunc(row, func(x float64) bool { return !isFinite(x) }) {
			return nil, invalid("a similarity is not finite")
		}
	}
	return &facility{Facility: s, rows: rows, items: items, served: make([]float64, clients)}, nil
}

// A rowReader returns the entries of a row, with their columns.
type rowReader func(row int) (columns []int, entries []float64)

// rowsOf returns the reader of a dense or a CSR matrix, and otherwise nil.
func rowsOf(m mat.Matrix) rowReader {
	if dense, ok := m.(*mat.Dense); ok && dense != nil {
		all := make([]int, dense.RawMatrix().Cols)
		for column := range all {
			all[column] = column
		}
		return func(row int) ([]int, []float64) { return all, dense.RawRowView(row) }
	}
	if csr, ok := m.(*sparse.CSR); ok && csr != nil {
		raw := csr.RawMatrix()
		return func(row int) ([]int, []float64) {
			from, to := raw.Indptr[row], raw.Indptr[row+1]
			return raw.Ind[from:to], raw.Data[from:to]
		}
	}
	return nil
}

type facility struct {
	Facility
	lastGain
	rows   rowReader
	items  []Item
	served []float64 // by client: its greatest similarity to a kept node
	kept   []int
}

// row returns the clients of item i.
func (f *facility) row(i int) (clients []int, similarities []float64) {
	node := f.items[i].Node
	if node == NoNode {
		return nil, nil
	}
	return f.rows(node)
}

func (f *facility) gain(i int) (gain float64) {
	clients, similarities := f.row(i)
	served := f.served
	for p, client := range clients {
		if more := similarities[p] - served[client]; more > 0 {
			gain += more
		}
	}
	return gain
}

func (f *facility) Score(i int) float64 { return perCost(f.gain(i), f.items[i].Cost) }

func (f *facility) Keep(_ context.Context, i int) error {
	f.lastGain = lastGain(f.gain(i))
	f.kept = append(f.kept, i)
	clients, similarities := f.row(i)
	for p, client := range clients {
		f.served[client] = max(f.served[client], similarities[p])
	}
	return nil
}

func (*facility) Diminishing() bool { return true }

func (f *facility) testify() certify.Selection { return certify.Selection{Similarity: f.Similarity} }
