package mtx_test

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/mtx"
)

const (
	banner    = "%%MatrixMarket matrix "
	general   = banner + "coordinate real general\n"
	symmetric = banner + "coordinate real symmetric\n"
	lower     = symmetric + "% a comment\n2 2 3\n1 1 4\n2 1 -1.5e0\n2 2 .5\n"
)

func ExampleRead() {
	k, err := mtx.Read(strings.NewReader(`%%MatrixMarket matrix coordinate real symmetric
2 2 3
1 1 4
2 1 -1
2 2 3
`), "k.mtx")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(k))
	// Output:
	// ⎡ 4  -1⎤
	// ⎣-1   3⎦
}

func inUTF16(text string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	return string(data)
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, text)
	w.Close()
	return packed.String()
}

var (
	twoByTwo = []float64{4, -1.5, -1.5, 0.5}
	matrices = map[string]struct {
		text string
		want []float64 // two rows
	}{
		"lower triangle":  {lower, twoByTwo},
		"upper triangle":  {strings.Replace(lower, "2 1 ", "1 2 ", 1), twoByTwo},
		"byte order mark": {"\ufeff" + lower, twoByTwo},
		"UTF-16":          {inUTF16(lower), twoByTwo},
		"CRLF and blanks": {strings.ReplaceAll("\n"+lower, "\n", " \r\n\r\n\t"), twoByTwo},
		"gzip":            {gzipped(lower), twoByTwo},
		"CRLF":            {strings.ReplaceAll(lower, "\n", "\r\n"), twoByTwo},
		"CR":              {strings.ReplaceAll(lower, "\n", "\r"), twoByTwo},
		"upper case":      {strings.ToUpper(lower), twoByTwo},
		"no last newline": {strings.TrimSpace(lower), twoByTwo},
		"repeats add up":  {general + "2 1 3\n2 1 1\n1 1 5\n2 1 2\n", []float64{5, 3}},
		"pattern":         {banner + "coordinate pattern symmetric\n2 2 1\n2 1\n", []float64{0, 1, 1, 0}},
		"array":           {banner + "array integer general\n2 3\n1\n2\n3\n0\n5\n6\n", []float64{1, 3, 5, 2, 0, 6}},
		"symmetric array": {banner + "array real symmetric\n2 2\n4\n-1.5\n0.5\n", twoByTwo},
		"skew array":      {banner + "array real skew-symmetric\n2 2\n7\n", []float64{0, -7, 7, 0}},
	}
	malformed = map[string]string{
		"":                                           "k:1: the file ends without a Matrix Market banner",
		"2 2 1\n":                                    "k:1: expected a banner",
		banner + "coordinate complex general\n":      `k:1: "complex" is not supported`,
		banner + "array pattern general\n":           "k:1: an array cannot be a pattern",
		general:                                      "k:1: the file ends without the size",
		general + "2 2\n":                            "k:2: expected the numbers of rows, columns and entries",
		general + "-2 2 0\n":                         `k:2: the number of rows is "-2"`,
		general + "2 9999999999 0\n":                 "to 67108864",
		general + "60000000 60000000 1\n":            "k:2: 1 entries in 60000000 rows leave more than the limit",
		symmetric + "2 3 0\n":                        "k:2: a symmetric matrix must be square",
		general + "2 2 3\n1 1 1\n":                   "k:3: the file ends without 2 of its 3 entries",
		general + "2 2 1\n1 1 1\n2 2 1\n":            "k:4: more entries than the 1",
		general + "2 2 1\n0 1 1\n":                   `k:3: the row is "0", not a whole number from 1 to 2`,
		general + "2 2 1\n1 3 1\n":                   `k:3: the column is "3"`,
		general + "2 2 1\n1 1\n":                     "k:3: expected a row, a column and a value",
		general + "2 2 1\n1 1 1,5\n":                 `k:3: "1,5" is not a finite number`,
		general + "2 2 1\n1 1 1_0\n":                 `k:3: "1_0" is not a finite number`,
		general + "2 2 1\n1 1 my-password-is-long\n": "k:3: a text of 19 bytes is not",
		general + "2 2 1\n1 1 NaN\n":                 `k:3: "NaN" is not a finite number`,
		symmetric + "2 2 2\n2 1 1\n1 2 1\n":          "k:4: a symmetric file lists one triangle",
		banner + "coordinate real skew-symmetric\n1 1 1\n1 1 1\n": "k:3: a skew-symmetric matrix has nothing on its diagonal",
	}
)

func TestRead(t *testing.T) {
	for name, test := range matrices {
		got, err := mtx.Read(strings.NewReader(test.text), "k")
		if err != nil || !mat.Equal(got, mat.NewDense(2, len(test.want)/2, test.want)) {
			t.Errorf("%s: %v, error %v", name, got, err)
		}
	}
}

func TestMalformedFilesNameTheLine(t *testing.T) {
	for text, want := range malformed {
		_, err := mtx.Read(strings.NewReader(text), "k")
		if _, ok := errors.AsType[*mtx.SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadVector(t *testing.T) {
	for _, text := range []string{
		"1\n0\n-2.5\n",
		"# loads\n1 0\t-2.5",
		banner + "array real general\n3 1\n1\n0\n-2.5\n",
		general + "1 3 2\n1 3 -2.5\n1 1 1\n",
	} {
		if got, err := mtx.ReadVector(strings.NewReader(text), "f"); err != nil || !slices.Equal(got, []float64{1, 0, -2.5}) {
			t.Errorf("%q: %v, error %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"\n": "without any number", "1\nx\n": `f:2: "x"`, lower: "one row or one column"} {
		if _, err := mtx.ReadVector(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadVectors(t *testing.T) {
	two := [][]float64{{1, 0, 3}, {4, 5, 6}}
	var written strings.Builder
	if err := mtx.WriteVectors(&written, two...); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][][]float64{
		"1 0 3":                           two[:1],
		"1 0\n3\n":                        two[:1],
		"1 4\n0 5\n\n3 6":                 two,
		written.String():                  two,
		general + "1 3 2\n1 1 1\n1 3 3\n": two[:1],
		symmetric + "3 3 1\n3 1 7\n":      {{0, 0, 7}, {0, 0, 0}, {7, 0, 0}},
	} {
		if got, err := mtx.ReadVectors(strings.NewReader(text), "f", 3); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%q: %v, error %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"1 2":                       "f:1: the file has 2 values in 1 rows, and a vector needs 3",
		"1 2 3\n4 5 6\n":            "f:2: the file has 6 values in 2 rows",
		"1 2\n3 4\n5\n":             "f:3: more than the 3 values",
		general + "4 1 0\n":         "f:2: the file is 4×1",
		general + "3 9999999 0\n":   "past the limit",
		strings.Repeat("1 ", 20000): "f:1: more than the 3 values",
	} {
		if _, err := mtx.ReadVectors(strings.NewReader(text), "f", 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestALongVectorIsRefusedBeforeItsEnd(t *testing.T) {
	r := strings.NewReader(strings.Repeat("1\n", 1<<20))
	if _, err := mtx.ReadVectors(r, "f", 2); err == nil || !strings.Contains(err.Error(), "f:3:") || r.Len() < 1<<20 {
		t.Errorf("error %v, with %d bytes unread", err, r.Len())
	}
}

func TestATruncatedArchiveIsRefused(t *testing.T) {
	packed := gzipped(lower)
	for end := 2; end < len(packed); end++ {
		if _, err := mtx.Read(strings.NewReader(packed[:end]), "k"); err == nil {
			t.Errorf("%d of %d bytes are accepted", end, len(packed))
		}
	}
}

func checkRoundTrip(t *testing.T, m mat.Matrix) {
	t.Helper()
	var text strings.Builder
	if err := mtx.Write(&text, m); err != nil {
		t.Fatal(err)
	}
	got, err := mtx.Read(iotest.HalfReader(strings.NewReader(text.String())), "k")
	if err != nil || !mat.Equal(got, m) {
		t.Errorf("%q does not read back: %v", &text, err)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	large := mat.NewDense(90, 80, nil) // longer than a buffer
	large.Apply(func(i, j int, _ float64) float64 { return float64(i%3) * math.Pow(-7.1, float64(i-3*j)) }, large)
	for _, m := range []mat.Matrix{large, mat.NewDense(2, 2, twoByTwo), mat.NewDense(2, 2, []float64{0, 1, 5e-324, 0}), kkt.Supports(3, 2)} {
		checkRoundTrip(t, m)
	}
	if mtx.Write(io.Discard, mat.NewDense(1, 1, []float64{math.NaN()})) == nil || mtx.WriteVectors(io.Discard, []float64{1}, nil) == nil {
		t.Error("a file is written that could not be read")
	}
}

func ExampleWrite() {
	if err := mtx.Write(os.Stdout, mat.NewSymDense(2, []float64{4, -1, -1, 3})); err != nil {
		log.Fatal(err)
	}
	// Output:
	// %%MatrixMarket matrix coordinate real symmetric
	// 2 2 3
	// 1 1 4
	// 2 1 -1
	// 2 2 3
}

func TestReadErrorsAreNotTakenForTheEnd(t *testing.T) {
	r := io.MultiReader(strings.NewReader("1\n2\n"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := mtx.ReadVector(r, "f"); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got error %v", err)
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "k.mtx"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(mtx.MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := mtx.Read(file, "k"); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Errorf("got error %v", err)
	}
}

// FuzzRead also solves what it reads, so that odd values reach every solver.
func FuzzRead(f *testing.F) {
	for _, test := range matrices {
		f.Add(test.text)
	}
	for text := range malformed {
		f.Add(text)
	}
	f.Add(symmetric + "4 4 7\n1 1 1e300\n2 1 -1\n2 2 1e-300\n3 1 2\n4 2 1\n4 3 5\n4 4 -1e-9\n")
	huge := regexp.MustCompile(`\d{5}`)
	f.Fuzz(func(t *testing.T, text string) {
		if huge.MatchString(strings.ReplaceAll(text, "\x00", "")) {
			t.Skip("a large size only costs time")
		}
		_, _ = mtx.ReadVector(strings.NewReader(text), "f")
		_, _ = mtx.ReadVectors(strings.NewReader(text), "f", 2)
		k, err := mtx.Read(strings.NewReader(text), "k")
		if err != nil {
			if _, ok := errors.AsType[*mtx.SyntaxError](err); !ok && !strings.HasPrefix(text, "\x1f\x8b") {
				t.Fatalf("untyped error %v", err)
			}
			return
		}
		if mtx.Write(io.Discard, k) == nil {
			checkRoundTrip(t, k)
		}
		n, _ := k.Dims()
		for _, name := range kkt.Names() {
			solver, _ := kkt.ByName(name)
			got, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: slices.Repeat([]float64{1}, n)}, solver)
			if err == nil && slices.ContainsFunc(got.U, func(v float64) bool { return math.IsNaN(v - v) }) {
				t.Fatalf("%s answered %v", name, got.U)
			}
		}
	})
}
