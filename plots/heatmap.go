package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const cellWidth, cellHeight = 34, 24 // the least size of a cell, in points

// HeatMap shows a table as shaded cells, lighter where the value is higher.
// Each cell also prints its value, so no colour scale is needed.
type HeatMap struct {
	Title, XLabel, YLabel string
	// Columns run from left to right, and Rows from bottom to top.
	Columns, Rows []string
	// Values[r][c] belongs to Rows[r] and Columns[c]. NaN leaves a cell blank.
	Values [][]float64
	// Decimals is the number of digits printed after the point.
	Decimals int
	// Marked cells are framed.
	Marked []Cell
}

// Cell is a place in a HeatMap.
type Cell struct{ Row, Column int }

func (h HeatMap) size() (width, height vg.Length) {
	return max(panelWidth, vg.Length(len(h.Columns)+2)*cellWidth) + legendGap,
		max(panelHeight*2/3, vg.Length(len(h.Rows)+3)*cellHeight)
}

func (h HeatMap) draw(c draw.Canvas) error {
	ragged := slices.ContainsFunc(h.Values, func(row []float64) bool { return len(row) != len(h.Columns) })
	if len(h.Rows) == 0 || len(h.Columns) == 0 || len(h.Values) != len(h.Rows) || ragged {
		return fmt.Errorf("the heat map %q needs a value for each of its %d rows and %d columns", h.Title, len(h.Rows), len(h.Columns))
	}
	shades := cells{h, math.Inf(1), math.Inf(-1)}
	for _, v := range slices.Concat(h.Values...) {
		if math.IsInf(v, 0) {
			return fmt.Errorf("the heat map %q has an infinite value", h.Title)
		}
		if !math.IsNaN(v) {
			shades.low, shades.high = min(shades.low, v), max(shades.high, v)
		}
	}
	p := newPlot(h.Title, h.XLabel, h.YLabel)
	p.Add(shades)
	nominal(&p.X, h.Columns)
	nominal(&p.Y, h.Rows)
	p.Draw(draw.Crop(c, 0, -legendGap, 0, 0))
	return nil
}

// nominal makes axis a row of named cells centred on 0, 1, 2 and so on.
func nominal(axis *plot.Axis, names []string) {
	ticks := make(plot.ConstantTicks, len(names))
	for i, name := range names {
		ticks[i] = plot.Tick{Value: float64(i), Label: name}
	}
	axis.Min, axis.Max = -0.5, float64(len(names))-0.5
	axis.Tick.Marker, axis.Color, axis.Padding = ticks, color.Transparent, 0
}

// cells draws the body of a heat map whose values lie in [low, high].
type cells struct {
	HeatMap
	low, high float64
}

func (h cells) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	box := func(cx, cy float64) vg.Path {
		return vg.Rectangle{
			Min: vg.Point{X: x(cx-0.5) + 0.5, Y: y(cy-0.5) + 0.5},
			Max: vg.Point{X: x(cx+0.5) - 0.5, Y: y(cy+0.5) - 0.5},
		}.Path()
	}
	// Differences too small to print should not span the whole ramp.
	span := max(h.high-h.low, 10*math.Pow10(-h.Decimals))
	for r, row := range h.Values {
		for col, v := range row {
			if math.IsNaN(v) {
				continue
			}
			level := 1 - (h.high-v)/span
			cx, cy := float64(col), float64(r)
			c.SetColor(ramp(level))
			c.Fill(box(cx, cy))
			style := textStyle(tickSize-1, color.Black)
			if level < 0.5 {
				style.Color = color.White
			}
			style.XAlign, style.YAlign = text.XCenter, text.YCenter
			c.FillText(style, vg.Point{X: x(cx), Y: y(cy)}, strconv.FormatFloat(v, 'f', h.Decimals, 64))
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: vermilion, Width: 2.5})
	for _, cell := range h.Marked {
		c.Stroke(box(float64(cell.Column), float64(cell.Row)))
	}
}

// ramp runs from dark blue at 0 to yellow at 1, rising steadily in lightness.
func ramp(level float64) color.Color {
	mix := func(from, to float64) uint8 { return uint8(from + level*(to-from)) }
	return color.NRGBA{mix(0x00, 0xFA), mix(0x28, 0xE6), mix(0x68, 0x6E), 0xFF}
}
