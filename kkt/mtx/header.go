package mtx

import (
	"bytes"
	"slices"
	"strings"
)

// header is what the banner and the size line say.
type header struct {
	array      bool    // every entry is listed, by columns and without indices
	pattern    bool    // entries have no value, and stand for 1
	mirror     float64 // factor from an entry to its mirror image; 0 if both are listed
	rows, cols int
	entries    int
}

// isBanner also accepts the single percent sign that printf leaves of two.
func (l *lines) isBanner() bool {
	return l.fields[0][0] == '%' && bytes.EqualFold(bytes.TrimLeft(l.fields[0], "%"), []byte("MatrixMarket"))
}

// readHeader starts on the banner and ends on the size line.
func readHeader(l *lines) (header, error) {
	const example = `a banner such as "%%MatrixMarket matrix coordinate real symmetric"`
	if !l.isBanner() || len(l.fields) != 5 {
		return header{}, l.errorf("expected %s, found %s", example, show(l.line))
	}
	var words [4]string
	for k, allowed := range [][]string{
		{"matrix"},
		{"coordinate", "array"},
		{"real", "double", "integer", "pattern"},
		{"general", "symmetric", "skew-symmetric"},
	} {
		words[k] = strings.ToLower(string(l.fields[k+1]))
		if !slices.Contains(allowed, words[k]) {
			return header{}, l.errorf("%s is not supported: expected %s", show([]byte(words[k])), strings.Join(allowed, " or "))
		}
	}
	h := header{array: words[1] == "array", pattern: words[2] == "pattern"}
	switch words[3] {
	case "symmetric":
		h.mirror = 1
	case "skew-symmetric":
		h.mirror = -1
	}
	if h.array && h.pattern {
		return header{}, l.errorf("an array cannot be a pattern")
	}
	err := h.readSize(l)
	return h, err
}

func (h *header) readSize(l *lines) (err error) {
	if !l.nextData() {
		return l.missing("the size of the matrix")
	}
	if h.array {
		err = l.expect(2, "the numbers of rows and columns")
	} else {
		err = l.expect(3, "the numbers of rows, columns and entries")
	}
	if err != nil {
		return err
	}
	if h.rows, err = l.integer(0, "the number of rows", 0, MaxDimension); err != nil {
		return err
	}
	if h.cols, err = l.integer(1, "the number of columns", 0, MaxDimension); err != nil {
		return err
	}
	switch {
	case h.mirror != 0 && h.rows != h.cols:
		return l.errorf("a symmetric matrix must be square, and this is %d×%d", h.rows, h.cols)
	case !h.array:
		h.entries, err = l.integer(2, "the number of entries", 0, MaxBytes)
	case h.mirror == 0:
		h.entries = h.rows * h.cols
	default:
		h.entries = h.rows * (h.rows + int(h.mirror)) / 2
	}
	return err
}

// firstRow returns the first row of a column that an array lists.
func (h *header) firstRow(col int) int {
	switch h.mirror {
	case 1:
		return col
	case -1:
		return col + 1
	}
	return 0
}
