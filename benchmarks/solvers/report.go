package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/structural-compression/continuum/plots"
)

const (
	megabyte = 1e6
	// The widths are fixed so that each workload can be printed as it finishes.
	layout = "%-22s %9s  %-12s %10s %10s %9s %10s %6s %8s %8s %8s\n"
)

func printHeader(w io.Writer) {
	fmt.Fprintf(w, `solve: order + factor + solve. call: the whole kkt.Solve, with its checks.
x solve, x call: the solve time of %s divided by those. error: backward error.

`+layout, baseline, "workload", "unknowns", "solver", "solve ms", "call ms", "MB", "fill", "steps", "error", "x solve", "x call")
}

func printRows(w io.Writer, rows []row) {
	base := slices.IndexFunc(rows, func(r row) bool { return r.solver == baseline && r.err == nil })
	speedUp := func(d time.Duration) string {
		if base < 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f", rows[base].Backend.Seconds()/d.Seconds())
	}
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1e3) }
	for _, r := range rows {
		if r.err != nil {
			fmt.Fprintf(w, "%-22s %9s  %-12s failed: %v\n", r.workload.name, "", r.solver, r.err)
			continue
		}
		name := r.solver
		if r.Stats.Solver != name {
			name += ":" + r.Stats.Solver
		}
		fmt.Fprintf(w, layout, r.workload.name, count(r.Stats.Unknowns), name, milliseconds(r.Backend), milliseconds(r.Call),
			fmt.Sprintf("%.2f", float64(r.Bytes)/megabyte), count(r.Stats.Fill), count(r.Stats.Iterations),
			fmt.Sprintf("%.0e", r.Residual), speedUp(r.Backend), speedUp(r.Call))
	}
}

func count(n int) string {
	if n == 0 {
		return "-"
	}
	return fmt.Sprint(n)
}

// savePlots draws time and memory against size, for each family that ran.
func (b *bench) savePlots(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for family, title := range map[string]string{"reference": "Reference spans", "terms": "Term graphs", "mesh": "Square meshes"} {
		var times, memory []plots.Series
		for _, c := range b.contenders {
			seconds := plots.Series{Name: c.name}
			if c.name == baseline || c.name == "bowman" {
				seconds.Style = plots.Dashed
			}
			megabytes := seconds
			for _, r := range b.series(family, c.name) {
				seconds.X = append(seconds.X, float64(r.Stats.Unknowns))
				seconds.Y = append(seconds.Y, r.Backend.Seconds())
				megabytes.X, megabytes.Y = seconds.X, append(megabytes.Y, float64(r.Bytes)/megabyte)
			}
			if seconds.X != nil {
				times, memory = append(times, seconds), append(memory, megabytes)
			}
		}
		if times == nil {
			continue
		}
		left := plots.Scaling(title+": order, factor and solve", "unknowns", "seconds", times...)
		left.NoLegend = true
		right := plots.Scaling(title+": memory", "unknowns", "MB", memory...)
		if err := plots.Save(filepath.Join(dir, "solvers-"+family), plots.Row{left, right}); err != nil {
			return err
		}
	}
	return nil
}
