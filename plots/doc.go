// Package plots draws figures from plain series, as SVG and PNG.
//
// A figure is a value: a [Chart] of lines and points with intervals, a
// [HeatMap], or a [Profile] of a quantity along a sequence. [Scaling] makes the
// log-log chart of cost against size, and a [Row] sets figures side by side.
// [SVG], [PNG] and [Save] render any of them.
//
// Colours come from the Okabe-Ito palette and from a ramp of rising lightness,
// and each series also has its own marker, so that figures can be read with any
// colour vision and in grey.
package plots
