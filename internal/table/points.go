package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"
)

// Points are vectors, with what their file says about them.
type Points struct {
	// IDs, Costs and Scores have a value for each vector, or are nil.
	IDs           []string
	Costs, Scores []float64
	// Keep lists the vectors that are marked to be kept.
	Keep []int

	values []float64
	dim    int
	rowOf  map[string]int // by id
}

// Vectors returns the vectors as rows.
func (p *Points) Vectors() *mat.Dense { return mat.NewDense(p.count(), p.dim, p.values) }

func (p *Points) count() int { return len(p.values) / p.dim }

// ReadPoints reads one vector a row, from a .npy array, JSON, or delimited text.
//
// In text, a column holds ids if its heading is id or name, or if it is the first and has
// text or an empty heading. Columns headed cost, score and keep are those, and other columns
// of text are passed over. A JSON record is
// an array, or an object with a vector or embedding, and optionally those four keys.
func ReadPoints(f File) (*Points, error) {
	p, err := readPoints(f, false)
	return p, f.named(err)
}

// ReadValues reads a number for each item: as one row or column, or as rows of an id and
// a number. The ids are nil unless the file has them.
func ReadValues(f File) (ids []string, values []float64, err error) {
	p, err := readPoints(f, true)
	if err == nil && p.dim > 1 && p.count() > 1 {
		err = fmt.Errorf("there are %d rows of %d numbers, where one row or one column is needed", p.count(), p.dim)
	}
	if err != nil {
		return nil, nil, f.named(err)
	}
	if p.dim > 1 {
		return nil, p.values, nil
	}
	return p.IDs, p.values, nil
}

func readPoints(f File, isList bool) (*Points, error) {
	text := f.open()
	start, _ := text.Peek(256) // a failure comes again with the rest
	if bytes.HasPrefix(start, []byte(npyMagic)) {
		return f.readWhole(text, readNumPy)
	}
	if bytes.IndexAny(bytes.TrimSpace(start), "[{") == 0 {
		return f.readWhole(text, readJSON)
	}
	rows, err := newRecords(f, text)
	if err != nil {
		return nil, err
	}
	roles, err := rows.pointColumns(isList)
	if err != nil {
		return nil, err
	}
	p := &Points{values: make([]float64, 0, min(rows.lines*len(roles), int(f.Size)/2))}
	for more := true; more; more = rows.next() {
		if err := p.addRow(rows, roles); err != nil {
			return nil, err
		}
	}
	if p.IDs != nil && strings.EqualFold(p.IDs[len(p.IDs)-1], "total") && !isList {
		return nil, fmt.Errorf("row %d looks like a total, not a point; remove it, or give it another id", rows.row)
	}
	return p, rows.finish()
}

func (f File) readWhole(r io.Reader, decode func([]byte) (*Points, error)) (*Points, error) {
	whole := bytes.NewBuffer(make([]byte, 0, f.Size+bytes.MinRead))
	if _, err := whole.ReadFrom(r); err != nil {
		return nil, err
	}
	return decode(whole.Bytes())
}

// A role is what a column holds.
type role uint8

const (
	coordinate role = iota
	id
	cost
	score
	keep
	label // text, which is passed over
)

func roleOf(heading string) role {
	switch strings.ToLower(heading) {
	case "id", "name":
		return id
	case "cost":
		return cost
	case "score":
		return score
	case "keep":
		return keep
	}
	return coordinate
}

// pointColumns returns the role of each column, and moves past the header if there is one.
func (r *records) pointColumns(isList bool) ([]role, error) {
	roles := make([]role, len(r.cells))
	if r.isHeader(isList) {
		for c, heading := range r.cells {
			if role := roleOf(heading); !isList && !slices.Contains(roles, role) {
				roles[c] = role
				if role > id {
					r.warnf("column %d is read as %s, and not as a dimension", c+1, strings.ToLower(heading))
				}
			}
		}
		if r.cells[0] == "" && !slices.Contains(roles, id) {
			roles[0] = id
		}
		if !r.next() {
			return nil, cmp.Or(r.err, errEmpty)
		}
		if len(r.cells) == len(roles)+1 && !isNumber(r.cells[0]) { // R gives row names no heading
			roles = slices.Insert(roles, 0, id)
		}
	}
	hasText := !isNumber(r.cells[0]) && (r.following() == nil || !isNumber(r.following()[0]))
	isKeyed := isList && len(roles) == 2 && (r.following() != nil || hasText)
	if len(roles) > 1 && roles[0] == coordinate && (hasText || isKeyed) && !slices.Contains(roles, id) {
		roles[0] = id
	}
	for c, role := range roles {
		isText := func(cells []string) bool { return c >= len(cells) || !isNumber(cells[c]) }
		if role == coordinate && c > 0 && r.following() != nil && isText(r.cells) && isText(r.following()) {
			roles[c] = label
			r.warnf("column %d has no numbers, and is passed over", c+1)
		}
	}
	if !slices.Contains(roles, coordinate) {
		return nil, errors.New("no column holds a dimension")
	}
	return roles, nil
}

// isHeader reports whether the first row is a header: it has no number, or its first cell
// heads ids, or it numbers the columns above fractions, as pandas does.
func (r *records) isHeader(isList bool) bool {
	if !slices.ContainsFunc(r.cells, isNumber) || roleOf(r.cells[0]) == id {
		return true
	}
	numbers := r.cells
	if numbers[0] == "" {
		numbers = numbers[1:]
	}
	for c, cell := range numbers {
		if cell != strconv.Itoa(c) {
			return false
		}
	}
	if r.cells[0] == "" {
		return true
	}
	isFraction := func(cell string) bool { return strings.ContainsAny(cell, ".,") }
	if isList || len(numbers) < 3 && !all(r.following(), isFraction) || !slices.ContainsFunc(r.following(), isFraction) {
		return false
	}
	r.warnf("row %d only numbers the columns, and is read as a header", r.row)
	return true
}

func all(cells []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !holds(cell) })
}

func (p *Points) addRow(r *records, roles []role) error {
	if err := r.checkWidth(len(roles)); err != nil {
		return err
	}
	before, mustKeep := len(p.values), false
	for c, role := range roles {
		var x float64
		var err error
		switch role {
		case coordinate:
			x, err = r.number(c)
			p.values = append(p.values, x)
		case cost:
			x, err = r.number(c)
			p.Costs = append(p.Costs, x)
		case score:
			x, err = r.number(c)
			p.Scores = append(p.Scores, x)
		case keep:
			mustKeep, err = r.flag(c)
		case label:
			if isNumber(r.cell(c)) {
				err = r.errorf(c, "%q is a number, and the column's first cells are not", r.cell(c))
			}
		case id:
			if err := p.addID(r.cell(c), r.row); err != nil {
				return r.errorf(c, "%v", err)
			}
		}
		if err != nil {
			return err
		}
	}
	p.dim = len(p.values) - before
	if mustKeep {
		p.Keep = append(p.Keep, p.count()-1)
	}
	return nil
}

func (r *records) flag(column int) (bool, error) {
	switch strings.ToLower(r.cell(column)) {
	case "", "0", "false", "no":
		return false, nil
	case "1", "true", "yes":
		return true, nil
	}
	return false, r.errorf(column, "%.40q is not true or false", r.cell(column))
}

func (p *Points) addID(id string, row int) error {
	if err := checkID(id); err != nil {
		return err
	}
	if first, met := p.rowOf[id]; met {
		return fmt.Errorf("the id %.40q is also in row %d", id, first)
	}
	if p.rowOf == nil {
		p.rowOf = map[string]int{}
	}
	id = strings.Clone(id) // or it would hold its whole row in memory
	p.rowOf[id] = row
	p.IDs = append(p.IDs, id)
	return nil
}

// checkID refuses an id that could not be printed on a line of its own.
func checkID(id string) error {
	switch {
	case id == "":
		return errors.New("the id is empty")
	case !utf8.ValidString(id):
		return fmt.Errorf("the id %.40q is not UTF-8; save the file as that", id)
	case strings.ContainsFunc(id, unicode.IsControl):
		return fmt.Errorf("the id %.40q has a line break or another control character", id)
	}
	return nil
}

// ReadIDs reads one id a line.
func ReadIDs(f File) ([]string, error) {
	text, err := io.ReadAll(f.open())
	if err != nil {
		return nil, f.named(err)
	}
	var p Points
	for row, line := range strings.Split(string(text), "\n") {
		id := strings.TrimSpace(line)
		if id == "" || p.IDs == nil && strings.EqualFold(id, "id") {
			continue
		}
		if err := p.addID(id, row+1); err != nil {
			return nil, f.named(fmt.Errorf("row %d: %w", row+1, err))
		}
	}
	if p.IDs == nil {
		return nil, f.named(errors.New("there are no ids"))
	}
	return p.IDs, nil
}
