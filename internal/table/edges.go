package table

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/condense/problem"
)

// Edges are the edges of a graph.
type Edges struct {
	List []problem.Edge
	// Names has the name of each node. It is nil if the
	// file numbers its nodes, and List then has those numbers.
	Names []string
}

// ReadEdges reads rows of from, to and a weight, which is 1 if there is no such column.
// Headings such as source, target and weight may put them in another order. In a bipartite
// graph, the things in the to column are numbered apart from the nodes.
func ReadEdges(f File, bipartite bool) (*Edges, error) {
	edges, err := readEdges(f, bipartite)
	return edges, f.named(err)
}

func readEdges(f File, bipartite bool) (*Edges, error) {
	rows, err := newRecords(f, f.open())
	if err != nil {
		return nil, err
	}
	columns, err := rows.edgeColumns()
	if err != nil {
		return nil, err
	}
	list := make([]problem.Edge, 0, rows.lines)
	from := new(namer)
	to := from
	if bipartite {
		to = new(namer)
	}
	for more := true; more; more = rows.next() {
		e := problem.Edge{Weight: 1}
		var errFrom, errTo, errWeight error
		e.From, errFrom = from.read(rows, columns.from)
		e.To, errTo = to.read(rows, columns.to)
		if columns.weight >= 0 {
			e.Weight, errWeight = rows.number(columns.weight)
		}
		if err := cmp.Or(errFrom, errTo, errWeight, rows.checkWidth(columns.width)); err != nil {
			return nil, err
		}
		if e.Weight < 0 {
			return nil, rows.errorf(columns.weight, "the weight %v is negative", e.Weight)
		}
		list = append(list, e)
	}
	for p, e := range list {
		list[p].From, list[p].To = from.settle(e.From), to.settle(e.To)
	}
	return &Edges{list, from.names}, rows.finish()
}

type edgeColumns struct{ from, to, weight, width int }

// edgeColumns finds the columns, and moves past the header if there is one.
func (r *records) edgeColumns() (edgeColumns, error) {
	headed := func(names ...string) int {
		return slices.IndexFunc(r.cells, func(cell string) bool { return slices.Contains(names, strings.ToLower(cell)) })
	}
	c := edgeColumns{
		from: headed("from", "source", "src", "node1"), to: headed("to", "target", "dst", "node2"),
		weight: headed("weight", "similarity"), width: len(r.cells),
	}
	if at := headed("distance"); at >= 2 && c.weight < 0 {
		return c, r.errorf(at, "a weight is a similarity, so greater means nearer; convert the distances, and head the column weight")
	}
	isHeader := c.from >= 0 && c.to >= 0
	if isHeader && c.weight < 0 && c.width == 3 && c.from+c.to == 1 && len(r.following()) == 3 && isNumber(r.following()[2]) {
		c.weight = 2
	}
	if !isHeader {
		if c.width != 2 && c.width != 3 {
			return c, r.errorf(0, "there are %d columns, where from, to and an optional weight are needed", c.width)
		}
		c.from, c.to, c.weight = 0, 1, []int{-1, 2}[c.width-2]
		isHeader = !slices.ContainsFunc(r.cells, isNumber) && (c.width == 3 || r.following() != nil && all(r.following(), isNumber))
	}
	if isHeader && !r.next() {
		return c, cmp.Or(r.err, errors.New("there are no edges"))
	}
	return c, nil
}

// A namer reads nodes. A number stands for itself, and the i-th name for −1−i.
type namer struct {
	names  []string
	byName map[string]int
}

func (n *namer) read(r *records, column int) (int, error) {
	cell := r.cell(column)
	if node, ok := nodeNumber(cell); ok {
		return node, nil
	}
	if err := checkID(cell); err != nil {
		return 0, r.errorf(column, "%v", err)
	}
	return -1 - n.place(cell), nil
}

// nodeNumber reads a whole number, also as NumPy and pandas write one. 007 is a name.
func nodeNumber(cell string) (node int, ok bool) {
	if cell == "" || cell[0] < '0' || cell[0] > '9' || len(cell) > 1 && cell[0] == '0' && cell[1] != '.' {
		return 0, false
	}
	node, err := strconv.Atoi(cell)
	if err == nil {
		return node, node < problem.MaxItems
	}
	x, err := strconv.ParseFloat(cell, 64)
	isWritten := strings.HasSuffix(cell, ".0") || strings.Contains(cell, "e+")
	return int(x), err == nil && isWritten && x < problem.MaxItems && x == float64(int(x))
}

func (n *namer) place(name string) int {
	place, met := n.byName[name]
	if !met {
		if n.byName == nil {
			n.byName = map[string]int{}
		}
		place = len(n.names)
		n.byName[name] = place
		n.names = append(n.names, name)
	}
	return place
}

// settle returns the final number of a node that read returned. Among names, a number is
// one more name.
func (n *namer) settle(node int) int {
	switch {
	case node < 0:
		return -1 - node
	case n.names != nil:
		return n.place(strconv.Itoa(node))
	}
	return node
}
