package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot"
)

// texts returns the strings that the SVG form of f shows.
func texts(t *testing.T, f Figure) []string {
	t.Helper()
	doc, err := SVG(f)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for decoder := xml.NewDecoder(bytes.NewReader(doc)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		}
		if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			found = append(found, string(data))
		}
	}
}

func TestFiguresShowTheirLabels(t *testing.T) {
	const markup = `<script>&"`
	x, y := []float64{1, 10}, []float64{0.2, 0.8}
	chart := Chart{Title: "title", X: Axis{Label: "across", Log: true}, Y: Axis{Label: "up", Max: 1}, Series: []Series{
		{Name: markup, X: x, Y: y, Low: []float64{0.1, 0.7}, High: []float64{0.3, 0.9}},
		{Name: "dashed", X: x, Y: y, Low: y, High: y, Style: Dashed},
		{Name: "cloud", X: x, Y: y, Style: Cloud},
		{Name: "chosen", X: x[:1], Y: y[:1], Style: Highlight},
	}}
	heat := HeatMap{XLabel: "across", Columns: []string{"a", "b"}, Rows: []string{"r"}, Values: [][]float64{{0.125, math.NaN()}}, Decimals: 3}
	for name, test := range map[string]struct {
		figure Figure
		want   []string
	}{
		"chart":     {chart, []string{"title", "across", "up", markup, "dashed", "cloud", "chosen", "10", "0.6"}},
		"one point": {Scaling("", "n", "s", Series{Name: "only", X: []float64{0.5}, Y: []float64{1e-3}}), []string{"only"}},
		"heat map":  {heat, []string{"across", "a", "b", "r", "0.125"}},
		"profile":   {Profile{Items: []Item{{1, 0.1, Dropped}, {2, 0.2, Dropped}, {3, 1, Support}}}, []string{"dropped (2)", "kept (0)", "support (1)"}},
		"row":       {Row{chart, heat}, []string{"title", "0.125"}},
	} {
		got := texts(t, test.figure)
		for _, want := range test.want {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %q among %q", name, want, got)
			}
		}
	}
}

func TestBadDataIsAnError(t *testing.T) {
	one := []float64{1}
	for want, figure := range map[string]Figure{
		"no points":      Chart{Series: []Series{{Name: "empty"}}},
		"but 0 of Y":     Chart{Series: []Series{{X: one}}},
		"0 upper bounds": Chart{Series: []Series{{X: one, Y: one, Low: one}}},
		"not finite":     Chart{Series: []Series{{X: one, Y: []float64{math.NaN()}}}},
		"not positive":   Scaling("", "", "", Series{X: []float64{1, 2}, Y: []float64{0, 1}}),
		"0 on the log":   Chart{X: Axis{Log: true, Max: 5}, Series: []Series{{X: one, Y: one}}},
		"needs a value":  HeatMap{Columns: []string{"a", "b"}, Rows: []string{"r"}, Values: [][]float64{one}},
		"infinite":       HeatMap{Columns: []string{"a"}, Rows: []string{"r"}, Values: [][]float64{{math.Inf(1)}}},
		"no items":       Profile{},
		"unknown fate":   Profile{Items: []Item{{Fate: 9}}},
		"needs a figure": Row{},
	} {
		if _, err := SVG(figure); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one saying %q", err, want)
		}
	}
}

func TestTickLabels(t *testing.T) {
	for _, test := range []struct {
		ticks []plot.Tick
		want  string
	}{
		{linearTicks(0, 1), "0 0.2 0.4 0.6 0.8 1"},
		{linearTicks(-0.1, 0.3), "-0.1 0 0.1 0.2 0.3"},
		{linearTicks(300, 26000), "5k 10k 15k 20k 25k"},
		{logTicks(0.009, 0.3), "0.01 0.02 0.05 0.1 0.2"},
		{logTicks(90, 2e6), "100 1k 10k 100k 1M"},
	} {
		var labels []string
		for _, tick := range test.ticks {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if diff := cmp.Diff(test.want, strings.Join(labels, " ")); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSaveWritesBothFormats(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "figure")
	figure := Profile{Items: []Item{{1, 1, Kept}}}
	if err := Save(stem, figure); err != nil {
		t.Fatal(err)
	}
	want, _ := SVG(figure)
	if got, err := os.ReadFile(stem + ".svg"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the SVG file differs from the figure; error %v", err)
	}
	data, _ := os.ReadFile(stem + ".png")
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		t.Error(err)
	}
}
