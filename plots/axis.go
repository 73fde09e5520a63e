package plots

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// Axis describes one axis of a chart.
type Axis struct {
	// Label names the quantity and its unit.
	Label string
	// Log makes the scale logarithmic. Every value must then be positive.
	Log bool
	// Min and Max, unless both are zero, are the least range shown. The axis
	// grows to hold all the data.
	Min, Max float64
}

// check returns an error for the first value that the axis cannot show.
func (a Axis) check(values ...float64) error {
	for _, v := range values {
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
			return fmt.Errorf("%v on the axis %q is not finite", v, a.Label)
		case a.Log && v <= 0:
			return fmt.Errorf("%v on the logarithmic axis %q is not positive", v, a.Label)
		}
	}
	return nil
}

// place returns where a value lies on the axis. Logarithms are taken here, since
// under plot.LogScale gonum reserves room for a label at the wrong end.
func (a Axis) place(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

// places is place for each value. It keeps a nil slice nil.
func (a Axis) places(values []float64) []float64 {
	placed := slices.Clone(values)
	for i, v := range values {
		placed[i] = a.place(v)
	}
	return placed
}

// apply sets the range and ticks of an axis that already spans its placed data.
func (a Axis) apply(axis *plot.Axis) error {
	if a.Min != 0 || a.Max != 0 {
		if err := a.check(a.Min, a.Max); err != nil {
			return err
		}
		axis.Min, axis.Max = min(axis.Min, a.place(a.Min)), max(axis.Max, a.place(a.Max))
	}
	axis.Tick.Marker = plot.TickerFunc(linearTicks)
	if a.Log {
		const padding = 0.04 // decades
		axis.Min, axis.Max = axis.Min-padding, axis.Max+padding
		ticks := logTicks(math.Pow(10, axis.Min), min(math.Pow(10, axis.Max), math.MaxFloat64))
		for i := range ticks {
			ticks[i].Value = a.place(ticks[i].Value)
		}
		axis.Tick.Marker = plot.ConstantTicks(ticks)
	}
	return nil
}

// linearTicks marks about six multiples of 1, 2 or 5 times a power of ten.
func linearTicks(low, high float64) []plot.Tick {
	rough := (high - low) / 7
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough {
			step *= factor
		}
	}
	var ticks []plot.Tick
	first := math.Ceil(low/step - 1e-9)
	for i := range int(high/step-first+1e-9) + 1 {
		v := (first + float64(i)) * step
		ticks = append(ticks, plot.Tick{Value: min(max(v, low), high), Label: tickLabel(v)})
	}
	return ticks
}

// logTicks labels the powers of ten, and 2 and 5 times them on a short axis.
func logTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high) - math.Log10(low)
	if decades < 0.8 {
		return linearTicks(low, high)
	}
	var ticks []plot.Tick
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for digit := 1; digit < 10; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			if digit == 1 || decades < 3 && (digit == 2 || digit == 5) {
				tick.Label = tickLabel(tick.Value)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// tickLabel writes v briefly, with thousands as k and millions as M.
func tickLabel(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size >= 1e9:
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e3:
		v, suffix = v/1e3, "k"
	}
	return strconv.FormatFloat(v, 'g', 6, 64) + suffix
}
