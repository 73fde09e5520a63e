package plots

import (
	"errors"
	"fmt"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const profileWidth = 1.7 * panelWidth

// Fate is what selection did with an item.
type Fate uint8

// The fates of an item, in the order in which they are drawn.
const (
	Dropped Fate = iota
	Kept
	Support
)

// Item is one point of a Profile.
type Item struct {
	Position, Value float64
	Fate            Fate
}

// Profile shows a value, such as displacement, for each item along a sequence,
// and marks the items that were kept and the supports.
type Profile struct {
	Title string
	X, Y  Axis
	Items []Item
}

func (pr Profile) size() (width, height vg.Length) {
	return profileWidth + legendWidth(fmt.Sprintf("dropped (%d)", len(pr.Items))), panelHeight
}

func (pr Profile) draw(c draw.Canvas) error {
	if len(pr.Items) == 0 {
		return fmt.Errorf("the profile %q has no items", pr.Title)
	}
	names := [...]string{Dropped: "dropped", Kept: "kept", Support: "support"}
	marks := [...]plotter.Scatter{
		Dropped: {GlyphStyle: draw.GlyphStyle{Color: grey, Shape: draw.BoxGlyph{}, Radius: 1.6}},
		Kept:    {GlyphStyle: draw.GlyphStyle{Color: blue, Shape: draw.CircleGlyph{}, Radius: 1.6}},
		Support: {GlyphStyle: draw.GlyphStyle{Color: vermilion, Shape: draw.PyramidGlyph{}, Radius: 4}},
	}
	for i, item := range pr.Items {
		if err := errors.Join(pr.X.check(item.Position), pr.Y.check(item.Value)); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
		if item.Fate > Support {
			return fmt.Errorf("item %d: unknown fate %d", i, item.Fate)
		}
		marks[item.Fate].XYs = append(marks[item.Fate].XYs, plotter.XY{X: pr.X.place(item.Position), Y: pr.Y.place(item.Value)})
	}
	p, key := newPlot(pr.Title, pr.X.Label, pr.Y.Label), newLegend()
	p.Add(grid())
	for fate := range marks {
		p.Add(&marks[fate])
		key.Add(fmt.Sprintf("%s (%d)", names[fate], marks[fate].Len()), &marks[fate])
	}
	if err := errors.Join(pr.X.apply(&p.X), pr.Y.apply(&p.Y)); err != nil {
		return err
	}
	key.drawBeside(p, c, profileWidth)
	return nil
}
