package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-faster/jx"
)

// readJSON reads JSON Lines, or one JSON value, which may be an array of records.
func readJSON(text []byte) (*Points, error) {
	p := new(Points)
	d := jx.DecodeBytes(text)
	if inner, isArray := bytes.CutPrefix(bytes.TrimSpace(text), []byte("[")); isArray && isRecord(jx.DecodeBytes(inner)) {
		row := 0
		err := d.Arr(func(d *jx.Decoder) error {
			row++
			return p.addRecord(d, row)
		})
		if err == nil && !errors.Is(d.Skip(), io.EOF) {
			err = errors.New("there is more after the array of records")
		}
		return p, err
	}
	if d.Validate() == nil {
		return p, p.addRecord(jx.DecodeBytes(text), 1)
	}
	for row, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		d.ResetBytes(line)
		if err := p.addRecord(d, row+1); err != nil {
			return nil, err
		}
		if !errors.Is(d.Skip(), io.EOF) {
			return nil, fmt.Errorf("row %d: there is more after the record", row+1)
		}
	}
	return p, nil
}

func isRecord(d *jx.Decoder) bool { return d.Next() == jx.Array || d.Next() == jx.Object }

func (p *Points) addRecord(d *jx.Decoder, row int) (err error) {
	before := len(p.values)
	if d.Next() == jx.Array {
		err = p.addVector(d)
	} else {
		err = d.Obj(func(d *jx.Decoder, key string) error { return p.addField(d, key, row, before) })
	}
	if err == nil {
		err = p.checkRecord(before)
	}
	if cause, ours := errors.AsType[cellError](err); ours {
		return fmt.Errorf("row %d, column %d: %s is not a number", row, cause.column, cause.text)
	}
	if err != nil {
		return fmt.Errorf("row %d: %w", row, err)
	}
	return nil
}

type cellError struct {
	column int
	text   string
}

func (e cellError) Error() string { return e.text }

func (p *Points) addVector(d *jx.Decoder) error {
	before := len(p.values)
	return d.Arr(func(d *jx.Decoder) error {
		kind := d.Next()
		x, err := d.Float64()
		if err != nil {
			return cellError{len(p.values) - before + 1, "the " + kind.String() + " value"}
		}
		p.values = append(p.values, x)
		return nil
	})
}

// addField reads one key of the record whose vector goes at p.values[before:].
func (p *Points) addField(d *jx.Decoder, key string, row, before int) error {
	if d.Next() == jx.Null {
		return d.Null()
	}
	addNumber := func(to *[]float64) error {
		x, err := d.Float64()
		*to = append(*to, x)
		return err
	}
	switch strings.ToLower(key) {
	case "vector", "embedding":
		if len(p.values) > before {
			return errors.New("there are two vectors")
		}
		return p.addVector(d)
	case "cost":
		return addNumber(&p.Costs)
	case "score":
		return addNumber(&p.Scores)
	case "keep":
		mustKeep, err := d.Bool()
		if mustKeep {
			p.Keep = append(p.Keep, before/max(p.dim, 1))
		}
		return err
	case "id":
		id, err := readID(d)
		if err != nil {
			return err
		}
		return p.addID(id, row)
	}
	return d.Skip()
}

func readID(d *jx.Decoder) (string, error) {
	if d.Next() != jx.Number {
		return d.Str()
	}
	number, err := d.Num()
	return number.String(), err
}

// checkRecord holds the record just read to the form of the first.
func (p *Points) checkRecord(before int) error {
	dim := len(p.values) - before
	if dim == 0 {
		return errors.New(`there is no vector; give an array of numbers, alone or as "vector" or "embedding"`)
	}
	if before > 0 && dim != p.dim {
		return fmt.Errorf("the vector has %d dimensions, and the first has %d", dim, p.dim)
	}
	p.dim = dim
	for _, count := range []int{len(p.IDs), len(p.Costs), len(p.Scores)} {
		if count != 0 && count != p.count() {
			return errors.New("give an id, a cost or a score once in every record, or in none")
		}
	}
	return nil
}
