package mtx

import "fmt"

type entry struct {
	i, j int32 // from 0
	v    float64
}

// readEntries reads the rest of the file. It leaves out the zeros.
func readEntries(l *lines, h header) ([]entry, error) {
	// The size line is not trusted with more memory than this.
	list := make([]entry, 0, min(h.entries, 1<<20))
	next := entry{i: int32(h.firstRow(0))} // position in an array
	var lower, upper bool
	for count := range h.entries {
		if !l.nextData() {
			return nil, l.missing(fmt.Sprintf("%d of its %d entries", h.entries-count, h.entries))
		}
		e, err := readEntry(l, h, next)
		if err != nil {
			return nil, err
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
		list = append(list, e)
	}
	if l.nextData() {
		return nil, l.errorf("more entries than the %d that the size line gives", h.entries)
	}
	return list, l.err()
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
		e.v, err = l.float(len(l.fields) - 1)
	}
	return e, err
}
