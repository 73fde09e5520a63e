package plots

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes are in points.
const (
	panelWidth  = 400
	panelHeight = 290
	legendGap   = 14
	titleSize   = 12
	labelSize   = 10.5
	tickSize    = 9.5
)

// The Okabe-Ito colours, less the yellow, which is faint on white.
var (
	blue      = color.NRGBA{0x00, 0x72, 0xB2, 0xFF}
	vermilion = color.NRGBA{0xD5, 0x5E, 0x00, 0xFF}
	green     = color.NRGBA{0x00, 0x9E, 0x73, 0xFF}
	purple    = color.NRGBA{0xCC, 0x79, 0xA7, 0xFF}
	orange    = color.NRGBA{0xE6, 0x9F, 0x00, 0xFF}
	sky       = color.NRGBA{0x56, 0xB4, 0xE9, 0xFF}
	black     = color.NRGBA{0x00, 0x00, 0x00, 0xFF}
	grey      = color.NRGBA{0xA0, 0xA0, 0xA0, 0xFF}
)

// marker returns the colour and shape of the i-th series. There are seven
// colours and eight shapes, so no pair comes twice in 56 series.
func marker(i int) draw.GlyphStyle {
	colours := [...]color.NRGBA{blue, vermilion, green, purple, orange, sky, black}
	shapes := [...]draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{},
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
	return draw.GlyphStyle{Color: colours[i%len(colours)], Shape: shapes[i%len(shapes)], Radius: 2.8}
}

func faded(c color.Color, alpha uint8) color.Color {
	out := color.NRGBAModel.Convert(c).(color.NRGBA)
	out.A = alpha
	return out
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func textStyle(size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: sans(size), Handler: plot.DefaultTextHandler}
}

// newPlot returns an empty plot in the package's type and spacing.
func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.TextStyle.Font = sans(titleSize)
	p.Title.Padding = 8
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(labelSize)
		axis.Label.Padding = 5
		axis.Tick.Label.Font = sans(tickSize)
		axis.Tick.Length = 4
	}
	return p
}

func grid() *plotter.Grid {
	line := draw.LineStyle{Color: color.Gray{0xE4}, Width: 0.5}
	return &plotter.Grid{Vertical: line, Horizontal: line}
}

// legend stands to the right of a plot, where it hides no data.
type legend struct{ plot.Legend }

func newLegend() *legend {
	l := plot.NewLegend()
	l.TextStyle.Font = sans(tickSize)
	l.Top, l.Left = true, true
	l.Padding, l.ThumbnailWidth = 4, 26
	l.YOffs = -2 * titleSize
	return &legend{l}
}

// legendWidth returns the room that a legend of these names needs.
func legendWidth(names ...string) vg.Length {
	l := newLegend()
	var width vg.Length
	for _, name := range names {
		if name != "" {
			width = max(width, 2*legendGap+l.ThumbnailWidth+l.TextStyle.Width(name))
		}
	}
	return width
}

// drawBeside draws p at the given width, and the legend in the rest of c.
func (l *legend) drawBeside(p *plot.Plot, c draw.Canvas, width vg.Length) {
	p.Draw(draw.Crop(c, 0, width-c.Size().X, 0, 0))
	l.Draw(draw.Crop(c, width+legendGap, 0, 0, 0))
}
