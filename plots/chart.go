package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style says how a series is drawn.
type Style uint8

// The styles of a series.
const (
	Solid       Style = iota // markers joined by a line, with intervals as a band
	Dashed                   // markers joined by a dashed line, with intervals as bars
	Cloud                    // small grey dots behind the other series
	Highlight                // a large ring around each point
	Guide                    // a thin dotted line with no markers
	Dots                     // markers alone, with intervals as bars
	Steps                    // a staircase that rises at each point
	DashedSteps              // the same, dashed
)

// Series is a named sequence of points.
type Series struct {
	// Name is the legend's entry. An empty name gives none.
	Name string
	X, Y []float64
	// Low and High bound an interval around each Y. Both may be nil.
	Low, High []float64
	Style     Style
}

// Chart shows series against two axes, with a legend beside them.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	// NoLegend leaves the legend out, for a Row whose last chart has the same series.
	NoLegend bool
}

// Scaling returns a log-log chart of cost against size. A guide of slope one,
// starting under the cheapest series, shows what linear growth looks like.
func Scaling(title, sizeLabel, costLabel string, series ...Series) Chart {
	chart := Chart{Title: title, X: Axis{Label: sizeLabel, Log: true}, Y: Axis{Label: costLabel, Log: true}, Series: series}
	smallest, largest, unitCost := math.Inf(1), 0.0, math.Inf(1)
	for _, s := range series {
		for i := range min(len(s.X), len(s.Y)) {
			smallest, largest = min(smallest, s.X[i]), max(largest, s.X[i])
			unitCost = min(unitCost, s.Y[i]/s.X[i]/2)
		}
	}
	if smallest < largest {
		chart.Series = append(slices.Clip(series), Series{
			Name: "linear growth", Style: Guide,
			X: []float64{smallest, largest}, Y: []float64{smallest * unitCost, largest * unitCost},
		})
	}
	return chart
}

func (ch Chart) size() (width, height vg.Length) {
	if ch.NoLegend {
		return panelWidth + legendGap, panelHeight
	}
	names := make([]string, len(ch.Series))
	for i, s := range ch.Series {
		names[i] = s.Name
	}
	return panelWidth + legendWidth(names...), panelHeight
}

func (ch Chart) draw(c draw.Canvas) error {
	p, key := newPlot(ch.Title, ch.X.Label, ch.Y.Label), newLegend()
	var back, front []plot.Plotter
	coloured := 0
	for _, s := range ch.Series {
		if err := s.check(ch.X, ch.Y); err != nil {
			return fmt.Errorf("series %q: %w", s.Name, err)
		}
		glyph := marker(coloured)
		if s.Style == Solid || s.Style == Dashed || s.Style >= Dots {
			coloured++
		}
		if len(s.X) == 0 {
			continue
		}
		s.X, s.Y, s.Low, s.High = ch.X.places(s.X), ch.Y.places(s.Y), ch.Y.places(s.Low), ch.Y.places(s.High)
		layers := s.layers(glyph)
		var thumbnails []plot.Thumbnailer
		for _, layer := range layers {
			thumbnails = append(thumbnails, layer)
			if s.Style == Cloud {
				back = append(back, layer)
			} else {
				front = append(front, layer)
			}
		}
		if s.Low != nil {
			back = append(back, s.intervals(glyph))
		}
		if s.Name != "" && !ch.NoLegend {
			key.Add(s.Name, thumbnails...)
		}
	}
	if len(back)+len(front) == 0 {
		return fmt.Errorf("the chart %q has no points", ch.Title)
	}
	p.Add(slices.Concat([]plot.Plotter{grid()}, back, front)...)
	if err := errors.Join(ch.X.apply(&p.X), ch.Y.apply(&p.Y)); err != nil {
		return err
	}
	key.drawBeside(p, c, panelWidth)
	return nil
}

func (s Series) check(x, y Axis) error {
	switch n := len(s.X); {
	case len(s.Y) != n:
		return fmt.Errorf("%d values of X but %d of Y", n, len(s.Y))
	case (s.Low != nil || s.High != nil) && (len(s.Low) != n || len(s.High) != n):
		return fmt.Errorf("%d points but %d lower and %d upper bounds", n, len(s.Low), len(s.High))
	}
	return errors.Join(x.check(s.X...), y.check(slices.Concat(s.Y, s.Low, s.High)...))
}

// layer is a part of a series that also shows in the legend.
type layer interface {
	plot.Plotter
	plot.Thumbnailer
}

func (s Series) layers(glyph draw.GlyphStyle) []layer {
	points := pairs(s.X, s.Y)
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: glyph.Color, Width: 1.6}}
	marks := &plotter.Scatter{XYs: points, GlyphStyle: glyph}
	switch s.Style {
	case Dashed:
		line.Width, line.Dashes = 1, []vg.Length{4, 2.5}
	case Steps, DashedSteps:
		line.StepStyle = plotter.PostStep
		if s.Style == DashedSteps {
			line.Dashes = []vg.Length{4, 2.5}
		}
		return []layer{line}
	case Dots:
		return []layer{marks}
	case Cloud:
		marks.GlyphStyle = draw.GlyphStyle{Color: grey, Shape: draw.CircleGlyph{}, Radius: 1.3}
		return []layer{marks}
	case Highlight:
		marks.GlyphStyle = draw.GlyphStyle{Color: black, Shape: boldRing{}, Radius: 6}
		return []layer{marks}
	case Guide:
		line.LineStyle = draw.LineStyle{Color: black, Width: 0.7, Dashes: []vg.Length{1, 2.5}}
		return []layer{line}
	}
	return []layer{line, marks}
}

func (s Series) intervals(glyph draw.GlyphStyle) plot.Plotter {
	if s.Style == Solid && len(s.X) > 1 {
		back := pairs(s.X, s.High)
		slices.Reverse(back)
		return &plotter.Polygon{XYs: []plotter.XYs{append(pairs(s.X, s.Low), back...)}, Color: faded(glyph.Color, 0x30)}
	}
	bars := &plotter.YErrorBars{XYs: pairs(s.X, s.Y), LineStyle: draw.LineStyle{Color: faded(glyph.Color, 0xA0), Width: 0.6}, CapWidth: 3}
	bars.YErrors = make(plotter.YErrors, len(s.Y))
	for i, y := range s.Y {
		bars.YErrors[i].Low, bars.YErrors[i].High = max(y-s.Low[i], 0), max(s.High[i]-y, 0)
	}
	return bars
}

func pairs(x, y []float64) plotter.XYs {
	points := make(plotter.XYs, len(x))
	for i := range points {
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return points
}

// boldRing is a ring with a heavier line than draw.RingGlyph.
type boldRing struct{}

func (boldRing) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, centre vg.Point) {
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: 1.4})
	var ring vg.Path
	ring.Move(centre.Add(vg.Point{X: style.Radius}))
	ring.Arc(centre, style.Radius, 0, 2*math.Pi)
	ring.Close()
	c.Stroke(ring)
}
