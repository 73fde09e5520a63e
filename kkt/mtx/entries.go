package mtx

import (
	"fmt"

	"github.com/structural-compression/continuum/kkt/internal/mem"
)

type entry struct {
	i, j int32 // from 0
	v    float64
}

// readEntries reads the rest of the file. It leaves out the zeros.
func readEntries(l *lines, h header) ([]entry, error) {
	// The size line is not trusted with more memory than this.
	list := mem.Make[entry](min(h.entries, 1<<20))[:0]
	next := entry{i: int32(h.firstRow(0))} // position in an array
	var lower, upper bool
	for count := range h.entries {
		e, ok := readPlainEntry(l, &h, next)
		if !ok {
			if !l.nextData() {
				return nil, l.missing(fmt.Sprintf("%d of its %d entries", h.entries-count, h.entries))
			}
			var err error
			if e, err = readEntry(l, h, next); err != nil {
				return nil, err
			}
		}
		if next.i++; int(next.i) == h.rows {
			next.j++
			next.i = int32(h.firstRow(int(next.j)))
		}
		if e.v == 0 {
			continue
		}
		lower, upper = lower || e.i > e.j, upper || e.i < e.j
		switch {
		case h.mirror != 0 && lower && upper:
			return nil, l.errorf(`a symmetric file lists one triangle, and this has entries in both: call it "general"`)
		case h.mirror < 0 && e.i == e.j:
			return nil, l.errorf("a skew-symmetric matrix has nothing on its diagonal")
		}
		list = append(mem.Grow(list, 1), e)
	}
	if l.nextData() {
		return nil, l.errorf("more entries than the %d that the size line gives", h.entries)
	}
	return list, l.err()
}

// readPlainEntry is a short cut for a next line that is as programs write it. It leaves any
// other to readEntry, which also explains what is wrong.
func readPlainEntry(l *lines, h *header, e entry) (_ entry, ok bool) {
	if h.pattern || !l.more() {
		return e, false
	}
	text := l.rest
	if !h.array {
		e.i, text = cutIndex(text, h.rows)
		e.j, text = cutIndex(text, h.cols)
	}
	e.v, text = cutDecimal(text)
	if len(text) > 0 && text[0] == '\r' {
		text = text[1:]
	}
	if len(text) == 0 || text[0] != '\n' {
		return e, false
	}
	l.rest = text[1:]
	l.number++
	return e, true
}

// cutIndex parses a number from 1 to limit and the spaces after it, and returns it less one.
// The rest is nil if text does not start so.
func cutIndex(text []byte, limit int) (index int32, rest []byte) {
	var v, p int
	for ; p < len(text) && text[p]-'0' <= 9 && v <= limit; p++ {
		v = 10*v + int(text[p]-'0')
	}
	digits := p
	for p < len(text) && text[p] == ' ' {
		p++
	}
	if p == digits || v < 1 || v > limit {
		return 0, nil
	}
	return int32(v - 1), text[p:]
}

// readEntry parses the current line. An array's entry takes the position of e.
func readEntry(l *lines, h header, e entry) (_ entry, err error) {
	switch {
	case h.array:
		err = l.expect(1, "one value")
	case h.pattern:
		err = l.expect(2, "a row and a column")
	default:
		err = l.expect(3, "a row, a column and a value")
	}
	if err != nil {
		return e, err
	}
	if !h.array {
		i, err := l.integer(0, "the row", 1, h.rows)
		if err != nil {
			return e, err
		}
		j, err := l.integer(1, "the column", 1, h.cols)
		if err != nil {
			return e, err
		}
		e.i, e.j = int32(i-1), int32(j-1)
	}
	e.v = 1
	if !h.pattern {
		e.v, err = l.float(l.fields[len(l.fields)-1])
	}
	return e, err
}

// each visits the entries of a list, and their mirror images.
func (h *header) each(list []entry, visit func(i, j int, v float64)) {
	for _, e := range list {
		visit(int(e.i), int(e.j), e.v)
		if h.mirror != 0 && e.i != e.j {
			visit(int(e.j), int(e.i), h.mirror*e.v)
		}
	}
}
