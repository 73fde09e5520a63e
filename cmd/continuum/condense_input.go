package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/internal/table"
)

// problemFlags describe a selection problem, for condense and sweep.
type problemFlags struct {
	points, edges, matrix     string
	ids, costs, scores, query string
	keep                      []string
	bipartite                 bool
	neighbours                int
	ground, diversity         float64
}

func (f *problemFlags) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&f.points, "points", "", "`file` of vectors, one a row: CSV, .npy or JSON Lines")
	flags.StringVar(&f.edges, "edges", "", "`file` of a graph's edges: from, to and an optional weight")
	flags.StringVar(&f.matrix, "matrix", "", "`file` of a stiffness or of similarities: Matrix Market, CSV or .npy")
	flags.BoolVar(&f.bipartite, "bipartite", false, "each edge runs from an item to a thing that it covers")
	flags.StringVar(&f.ids, "ids", "", "`file` of the items' ids, one a line")
	flags.StringVar(&f.costs, "costs", "", "`file` of the items' costs, in order or after their ids (default 1 each)")
	flags.StringVar(&f.scores, "scores", "", "`file` of the items' relevance, load or weight, in order or after their ids")
	flags.StringVar(&f.query, "query", "", "`file` of one vector; its cosine to each point is the score")
	flags.StringSliceVar(&f.keep, "keep", nil, "`ids` or numbers of the items that must be kept")
	flags.IntVar(&f.neighbours, "neighbours", 10, "`number` of springs from each point, for selectors that solve")
	flags.Float64Var(&f.ground, "ground", 0, "`weight` of each node's ground spring (default 1% of a graph's mean degree)")
	flags.Float64Var(&f.diversity, "diversity", 0.7, "`share` of its score that a copy of a kept item loses under diversity")
}

// isGiven reports whether the flags name a problem.
func (f *problemFlags) isGiven() bool { return f.points+f.edges+f.matrix+f.scores != "" }

func (f *problemFlags) check() error {
	given := func(paths ...string) int {
		return len(slices.DeleteFunc(paths, func(path string) bool { return path == "" }))
	}
	files := []string{f.points, f.edges, f.matrix, f.ids, f.costs, f.scores, f.query}
	switch {
	case !f.isGiven() || given(f.points, f.edges, f.matrix) > 1:
		return errors.New("give one of --points, --edges and --matrix, or --scores alone")
	case f.query != "" && (f.points == "" || f.scores != ""):
		return errors.New("--query needs --points, and takes the place of --scores")
	case f.bipartite && f.edges == "":
		return errors.New("--bipartite needs --edges")
	case f.neighbours < 1:
		return errors.New("--neighbours must be at least 1")
	case !(f.ground >= 0):
		return errors.New("--ground must not be negative")
	case !(0 < f.diversity && f.diversity <= 1):
		return errors.New("--diversity must be above 0 and at most 1; for scores alone, use --selector coverage")
	case slices.Contains(files[slices.Index(files, "-")+1:], "-"):
		return errors.New("only one file can be standard input")
	}
	return nil
}

// selector returns the named selector, or the default one of the problem for no name.
func (f *problemFlags) selector(name string, p problem.Problem) (condense.Selector, error) {
	selector := p.DefaultSelector()
	if name != "" {
		var err error
		if selector, err = condense.ByName(name); err != nil {
			return nil, usageError(err)
		}
	}
	if _, isDiversity := selector.(condense.Diversity); isDiversity {
		return condense.Diversity{Weight: f.diversity}, nil
	}
	return selector, nil
}

// A namedProblem is a problem with the ids of its items.
type namedProblem struct {
	problem.Problem
	name string   // of its main file
	ids  []string // nil if the items go by number
}

func (p *namedProblem) id(item int) string {
	if p.ids == nil {
		return strconv.Itoa(item)
	}
	return p.ids[item]
}

// itemsByID returns each item's number.
func (p *namedProblem) itemsByID() map[string]int {
	items := make(map[string]int, p.Len())
	for i := range p.Len() {
		items[p.id(i)] = i
	}
	return items
}

// withFile calls read on the file at path, unless that is empty.
func withFile(cmd *cobra.Command, path string, read func(table.File) error) error {
	if path == "" {
		return nil
	}
	input, name, err := openInput(cmd, path)
	if err != nil {
		return err
	}
	defer input.Close()
	file := table.File{Reader: input, Name: name, Warn: func(text string) { warn(cmd, text) }}
	if info, err := statStream(input); err == nil {
		file.Size = info.Size()
	}
	return read(file)
}

// A valueList has a number for each item, in order unless it has ids.
type valueList struct {
	name   string
	ids    []string
	values []float64
}

func (l *valueList) read(f table.File) (err error) {
	l.name = f.Name
	l.ids, l.values, err = table.ReadValues(f)
	return err
}

// inOrder returns the number of values if they go by position, and otherwise 0.
func (l *valueList) inOrder() int {
	if l.ids != nil {
		return 0
	}
	return len(l.values)
}

func (f *problemFlags) read(cmd *cobra.Command) (*namedProblem, error) {
	p := &namedProblem{Problem: problem.Problem{Bipartite: f.bipartite, Neighbours: f.neighbours, Ground: f.ground}}
	var costs, scores, query valueList
	var ids []string
	readIDs := func(file table.File) (err error) {
		ids, err = table.ReadIDs(file)
		return err
	}
	err := errors.Join(
		withFile(cmd, f.ids, readIDs), withFile(cmd, f.costs, costs.read),
		withFile(cmd, f.scores, scores.read), withFile(cmd, f.query, query.read),
	)
	if err != nil {
		return nil, err
	}
	p.Query = query.values
	switch {
	case f.points != "":
		err = withFile(cmd, f.points, p.readPoints)
	case f.matrix != "":
		err = withFile(cmd, f.matrix, p.readMatrix)
	case f.edges != "":
		listed := max(len(ids), costs.inOrder(), scores.inOrder())
		err = withFile(cmd, f.edges, func(file table.File) error { return p.readEdges(file, listed) })
	default:
		p.name, p.ids, p.Scores = scores.name, scores.ids, scores.values
		scores = valueList{}
	}
	if err != nil {
		return nil, err
	}
	if ids != nil {
		if len(ids) != p.Len() {
			return nil, fmt.Errorf("%s has %d ids, and %s has %d items", inputName(f.ids), len(ids), p.name, p.Len())
		}
		p.ids = ids
	}
	if err := errors.Join(p.assign(&p.Costs, costs), p.assign(&p.Scores, scores), p.mustKeep(f.keep)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(p.Costs, func(cost float64) bool { return cost <= 0 }); i >= 0 {
		return nil, fmt.Errorf("%s: item %s costs %v, and a cost must be positive", cmp.Or(costs.name, p.name), p.id(i), p.Costs[i])
	}
	return p, nil
}

func (p *namedProblem) readPoints(file table.File) error {
	points, err := table.ReadPoints(file)
	if err != nil {
		return err
	}
	p.name, p.ids, p.Points = file.Name, points.IDs, points.Vectors()
	p.Costs, p.Keep = points.Costs, points.Keep
	if p.Query == nil {
		p.Scores = points.Scores
	}
	return nil
}

func (p *namedProblem) readMatrix(file table.File) (err error) {
	p.name = file.Name
	p.Matrix, p.ids, err = table.ReadMatrix(file)
	return err
}

// readEdges reads a graph. If other files list items in order, the nodes are numbers into
// those lists. Otherwise the items are the nodes that the edges mention.
func (p *namedProblem) readEdges(file table.File, listed int) error {
	edges, err := table.ReadEdges(file, p.Bipartite)
	if err != nil {
		return err
	}
	p.name, p.ids, p.Edges = file.Name, edges.Names, edges.List
	switch {
	case listed == 0 && p.ids == nil:
		p.dropUnmentioned()
	case listed == 0:
	case p.ids != nil:
		return fmt.Errorf("%s names its nodes, so it takes no --ids, and each cost or score needs its node's name before it", p.name)
	case p.Len() > listed:
		return fmt.Errorf("%s has node %d, and only %d items are listed; nodes count from 0", p.name, p.Len()-1, listed)
	default:
		p.Nodes = listed
	}
	p.Nodes = p.Len()
	return nil
}

// dropUnmentioned closes the gaps in a graph's numbers, which become its ids.
func (p *namedProblem) dropUnmentioned() {
	place := make([]int32, p.Len()) // 1 + the new number
	for _, e := range p.Edges {
		place[e.From] = 1
		if !p.Bipartite {
			place[e.To] = 1
		}
	}
	if !slices.Contains(place, 0) {
		return
	}
	for node, mentioned := range place {
		if mentioned != 0 {
			p.ids = append(p.ids, strconv.Itoa(node))
			place[node] = int32(len(p.ids))
		}
	}
	for i := range p.Edges {
		e := &p.Edges[i]
		e.From = int(place[e.From] - 1)
		if !p.Bipartite {
			e.To = int(place[e.To] - 1)
		}
	}
}

// assign sets one value for each item, unless the list is empty.
func (p *namedProblem) assign(to *[]float64, list valueList) error {
	if list.values == nil {
		return nil
	}
	if list.ids == nil {
		if len(list.values) != p.Len() {
			return fmt.Errorf("%s has %d values, and %s has %d items", list.name, len(list.values), p.name, p.Len())
		}
		*to = list.values
		return nil
	}
	values, unset := make([]float64, p.Len()), p.itemsByID()
	for row, id := range list.ids {
		item, known := unset[id]
		if !known {
			return fmt.Errorf("%s: %s has no item %q", list.name, p.name, id)
		}
		values[item] = list.values[row]
		delete(unset, id)
	}
	if len(unset) > 0 {
		return fmt.Errorf("%s has no value for %d items, such as %q", list.name, len(unset), slices.Min(slices.Collect(maps.Keys(unset))))
	}
	*to = values
	return nil
}

func (p *namedProblem) mustKeep(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	items := p.itemsByID()
	for _, id := range ids {
		item, known := items[strings.TrimSpace(id)]
		if !known {
			return fmt.Errorf("--keep: %s has no item %q", p.name, id)
		}
		p.Keep = append(p.Keep, item)
	}
	return nil
}
