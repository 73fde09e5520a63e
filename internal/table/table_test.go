package table_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/internal/table"
)

func file(text string) table.File {
	return table.File{Reader: strings.NewReader(text), Name: "f", Size: int64(len(text))}
}

func encoded(order binary.ByteOrder, values any) string {
	data, _ := binary.Append(nil, order, values)
	return string(data)
}

func numpy(dtype, fortran, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", dtype, fortran, shape)
	return "\x93NUMPY\x01\x00" + encoded(binary.LittleEndian, uint16(len(header))) + header + data
}

// pointFiles all hold the vectors (1.5, −2) and (3, 4), under the ids that follow the name.
var pointFiles = map[string]string{
	"plain:":             "1.5,-2\n3,4",
	"header:":            "x, y\r\n1.5, -2\r\n\r\n3, 4\r\n,\r\n",
	"semicolons:":        "\ufeffsep=;\nx;y\n1,5;-2;\n3;4;\n",
	"tabs:":              "Survey of 2024\n\nx\ty\n1.5\t-2\n3\t4\n",
	"savetxt:":           "# x y\n 1.500e+00  -2.000e+00\n 3.000e+00   4.000e+00\n",
	"UTF-16:":            encoded(binary.LittleEndian, utf16.Encode([]rune("\ufeff1.5,-2\n3,4\n"))),
	"Macintosh:":         "x,y\r1.5,-2\r3,4\r",
	"labels:":            "x,kind,y\n1.5,cat,-2\n3,dog,4\n",
	"pandas:0 1":         ",0,1\n0,1.5,-2.0\n1,3.0,4.0\n",
	"pandas, no index:":  "0,1\n1.5,-2.0\n3.0,4.0\n",
	"R:a b":              "\"x\" \"y\"\n\"a\" 1.5 -2\n\"b\" 3 4\n",
	"ids:a;1 #2":         "\"a;1\",1.5,-2\n#2,3,4\n",
	"numbers as ids:7 9": "x,ID,y\n1.5,7,-2\n3,9,4\n",
	"arrays:":            "[1.5, -2]\n\n[3, 4]\n",
	"objects:a 2":        `{"id":"a","vector":[1.5,-2],"text":"…"}` + "\n" + `{"Embedding":[3,4],"id":2}`,
	"one array:":         "[\n [1.5, -2],\n [3, 4]\n]\n",
	"float64:":           numpy("<f8", "False", "(2, 2)", encoded(binary.LittleEndian, []float64{1.5, -2, 3, 4})),
	"Fortran float32:":   numpy(">f4", "True", "(2, 2)", encoded(binary.BigEndian, []float32{1.5, 3, -2, 4})),
	"float16:":           numpy("<f2", "False", "(2, 2)", encoded(binary.LittleEndian, []uint16{0x3e00, 0xc000, 0x4200, 0x4400})),
}

func TestPointsAsPeopleSaveThem(t *testing.T) {
	for name, text := range pointFiles {
		p, err := table.ReadPoints(file(text))
		if err != nil {
			t.Errorf("%s %v", name, err)
			continue
		}
		_, ids, _ := strings.Cut(name, ":")
		if v := p.Vectors().RawMatrix(); v.Cols != 2 || !slices.Equal(v.Data, []float64{1.5, -2, 3, 4}) || strings.Join(p.IDs, " ") != ids {
			t.Errorf("%s got %v with the ids %q", name, v, p.IDs)
		}
	}
}

func TestCostsScoresAndRequiredItemsBesideVectors(t *testing.T) {
	for _, text := range []string{
		"Cost,x,score,keep\n2,0,0.5,\n3,1,-1,TRUE\n",
		`{"cost":2,"vector":[0],"score":0.5,"keep":null}` + "\n" + `{"keep":true,"cost":3,"vector":[1],"score":-1}`,
	} {
		p, err := table.ReadPoints(file(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(p.Vectors().RawMatrix().Data, p.Costs, p.Scores, p.Keep); got != "[0 1] [2 3] [0.5 -1] [1]" {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestBadCellsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no rows",
		"x,y\n":                             "no rows",
		"x,y\n1,2\n\n3,oops\n":              `row 4, column 2: "oops" is not a number`,
		"oops,2\n3,4\n":                     `row 1, column 1: "oops" is not a number`,
		"1,2\n3,NaN\n":                      `row 2, column 2: "NaN" is not finite`,
		"1,2,3\n4,,6\n":                     "row 2, column 2: the cell is empty",
		"1,NA\n2,NA\n3,4\n":                 `row 3, column 2: "4" is a number`,
		"a,1\nb,2\nTotal,3\n":               "row 3 looks like a total",
		"1,2\n3\n":                          "row 2, column 2: the cell is empty",
		"1,2\n3,4,5\n":                      `row 2, column 3: "5" is past the 2 columns`,
		"1,5;2\n1.000;4\n":                  "row 2, column 1: \"1.000\" has '.'",
		"1,234\t2\n3\t4\n":                  "decimals or thousands",
		"a,1\nb,2\na,3\n":                   `row 3, column 1: the id "a" is also in row 1`,
		"\"a\nb\",1\nc,2\nd,3\n":            "line break",
		"1,2\n3,\"4\n":                      "line 2",
		"PK\x03\x04\x00":                    "not text",
		"[1,2]\n[3,null]\n":                 "row 2, column 2: the null value is not a number",
		"[1,2]\n[3]\n":                      "row 2: the vector has 1 dimensions",
		"[1,2] [3,4]\n":                     "row 1: there is more",
		`{"text":"a"}`:                      "row 1: there is no vector",
		"[1]\n" + `{"id":"a","vector":[2]}`: "row 2: give an id",
		"\x93NUMPY\x01\x00\x02\x00{}":       "header is malformed",

		numpy("<f8", "False", "(99999999999, 2)", ""):                                      "0 numbers for the shape",
		numpy("|O", "False", "(1,)", "x"):                                                  "not a real number",
		numpy("<f8", "False", "(1, 1, 1)", "12345678"):                                     "needs rows and columns",
		numpy("<f8", "False", "(1,)", encoded(binary.LittleEndian, []float64{math.NaN()})): "row 1, column 1: NaN",
	} {
		if _, err := table.ReadPoints(file(text)); err == nil || !strings.HasPrefix(err.Error(), "f: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	huge := file("1\n")
	huge.Size = table.MaxBytes + 1
	if _, err := table.ReadPoints(huge); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("a huge file: %v", err)
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"1\n2.5\n":             "[] [1 2.5]",
		"cost\n1\n2.5\n":       "[] [1 2.5]",
		"1,2.5\n":              "[] [1 2.5]",
		"[1,\n 2.5]":           "[] [1 2.5]",
		"7,1\n3,2.5\n":         "[7 3] [1 2.5]",
		"0,1\n1,2.5\n":         "[0 1] [1 2.5]",
		"node;score\na;1\nb;2": "[a b] [1 2]",
	} {
		if ids, values, err := table.ReadValues(file(text)); err != nil || fmt.Sprint(ids, values) != want {
			t.Errorf("%q: got %v %v, %v, want %s", text, ids, values, err, want)
		}
	}
}

var edgeFiles = map[string]string{
	"0,1,0.5\n1,3,2\n":                            "[{0 1 0.5} {1 3 2}] []",
	"# a graph\n0 1\n1 3\n":                       "[{0 1 1} {1 3 1}] []",
	"u;v\n0;1\n":                                  "[{0 1 1}] []",
	"0.0e+00 1.0e+00 5.0e-01\n":                   "[{0 1 0.5}] []",
	"a,b\nb,7\n":                                  "[{0 1 1} {1 2 1}] [a b 7]",
	"from,to\n007,7\n":                            "[{0 1 1}] [007 7]",
	"from,to,strength\na,b,3\n":                   "[{0 1 3}] [a b]",
	"Weight,Type,Target,Source\n2,Undirected,a,b": "[{0 1 2}] [b a]",
	"0,1,1\n1,2,-1\n":                             "f: row 2, column 3: the weight -1 is negative",
	"0,1,1\n1,2,x\n":                              `f: row 2, column 3: "x" is not a number`,
	"0,1\n,2\n":                                   "f: row 2, column 1: the id is empty",
	"from,to,distance\n0,1,2\n":                   "f: row 1, column 3: a weight is a similarity",
	"1,2,3,4\n":                                   "f: row 1, column 1: there are 4 columns",
}

func TestEdges(t *testing.T) {
	for text, want := range edgeFiles {
		edges, err := table.ReadEdges(file(text), false)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(edges.List, edges.Names)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	edges, err := table.ReadEdges(file("a,b\nb,a\na,c\n"), true)
	if err != nil || fmt.Sprint(edges.List, edges.Names) != "[{0 0 1} {1 1 1} {0 2 1}] [a b]" {
		t.Errorf("bipartite: %v, %v", edges, err)
	}
}

func FuzzPoints(f *testing.F) {
	for _, text := range pointFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = table.ReadValues(file(text))
		_, _ = table.ReadIDs(file(text))
		p, err := table.ReadPoints(file(text))
		if err != nil {
			return
		}
		n, _ := p.Vectors().Dims()
		for _, count := range []int{len(p.IDs), len(p.Costs), len(p.Scores)} {
			if count != 0 && count != n {
				t.Errorf("%d values for %d points", count, n)
			}
		}
		if slices.ContainsFunc(p.Keep, func(i int) bool { return i >= n }) {
			t.Errorf("%v must be kept, of %d points", p.Keep, n)
		}
	})
}

func FuzzEdges(f *testing.F) {
	for text := range edgeFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		edges, err := table.ReadEdges(file(text), false)
		if err != nil {
			return
		}
		for _, e := range edges.List {
			if min(e.From, e.To) < 0 || max(e.From, e.To) >= cmp.Or(len(edges.Names), problem.MaxItems) || !(e.Weight >= 0) {
				t.Errorf("the edge %v, among %q", e, edges.Names)
			}
		}
	})
}
