package plots

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"

	"github.com/natefinch/atomic"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	pngDPI = 144
	margin = 8 // points of white around a figure
)

// Figure is something that can be drawn: a Chart, HeatMap, Profile or Row.
type Figure interface {
	size() (width, height vg.Length)
	draw(c draw.Canvas) error
}

var _ = []Figure{Chart{}, HeatMap{}, Profile{}, Row{}}

// SVG renders f as an SVG document on a white ground.
func SVG(f Figure) ([]byte, error) {
	doc, err := render(f, vgsvg.New(outerSize(f)))
	// Few machines have the Liberation fonts, and Arial has the same metrics.
	const family = "font-family:Liberation Sans"
	return bytes.ReplaceAll(doc, []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), err
}

// PNG renders f as a PNG image at 144 dots an inch.
func PNG(f Figure) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(outerSize(f)), vgimg.UseDPI(pngDPI))
	return render(f, vgimg.PngCanvas{Canvas: canvas})
}

// Save writes f to stem+".svg" and stem+".png", each atomically.
func Save(stem string, f Figure) error {
	for ext, encode := range map[string]func(Figure) ([]byte, error){".svg": SVG, ".png": PNG} {
		data, err := encode(f)
		if err != nil {
			return err
		}
		if err := atomic.WriteFile(stem+ext, bytes.NewReader(data)); err != nil {
			return fmt.Errorf("plots: %w", err)
		}
	}
	return nil
}

func outerSize(f Figure) (width, height vg.Length) {
	width, height = f.size()
	return width + 2*margin, height + 2*margin
}

func render(f Figure, canvas vg.CanvasWriterTo) ([]byte, error) {
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	if err := f.draw(draw.Crop(c, margin, -margin, margin, -margin)); err != nil {
		return nil, fmt.Errorf("plots: %w", err)
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

// Row sets figures side by side, each at its own width.
type Row []Figure

func (r Row) size() (width, height vg.Length) {
	for _, f := range r {
		w, h := f.size()
		width, height = width+w, max(height, h)
	}
	return width, height
}

func (r Row) draw(c draw.Canvas) error {
	if len(r) == 0 {
		return errors.New("a row needs a figure")
	}
	for _, f := range r {
		width, _ := f.size()
		c.Max.X = c.Min.X + width
		if err := f.draw(c); err != nil {
			return err
		}
		c.Min.X = c.Max.X
	}
	return nil
}
