package compare

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	megabyte = 1e6
	// The widths are fixed so that each workload can be printed as it finishes.
	layout = "%-22s %9s  %-9s %-21s %10s %9s %10s %6s %8s %8s\n"
)

func printHeader(w io.Writer) {
	fmt.Fprintf(w, `ms: the whole kkt.Solve; for cholmod, pardiso and jacobi, only their own set-up and solve.
error: backward error. ratio: the time over that of the fastest peer.

`+layout, "workload", "unknowns", "solver", "method", "ms", "MB", "fill", "steps", "error", "ratio")
}

func printRows(w io.Writer, rows []row) {
	for _, r := range rows {
		if r.err != nil {
			fmt.Fprintf(w, "%-22s %9s  %-9s failed: %v\n", r.workload.name, "", r.Name, r.err)
			continue
		}
		fmt.Fprintf(w, layout, r.workload.name, orDash("%d", r.Stats.Unknowns), r.Name,
			cmp.Or(r.Stats.Preconditioner, r.Stats.Ordering, "-"), fmt.Sprintf("%.3f", 1e3*r.seconds()),
			fmt.Sprintf("%.2f", float64(r.Bytes)/megabyte), orDash("%d", r.Stats.Fill), orDash("%d", r.Stats.Iterations),
			fmt.Sprintf("%.0e", r.Residual), orDash("%.2f", r.ratio))
	}
}

func orDash[T int | float64](format string, v T) string {
	if v == 0 {
		return "-"
	}
	return fmt.Sprintf(format, v)
}

func (b *bench) printSummary(w io.Writer) {
	fmt.Fprintln(w)
	for _, c := range b.contenders {
		var ratios []float64
		for _, r := range b.rows {
			if r.Name == c.Name && r.ratio > 0 {
				ratios = append(ratios, r.ratio)
			}
		}
		if len(ratios) > 0 && !c.Peer {
			fmt.Fprintf(w, "%s over the fastest peer, on the %d workloads that both solved: geometric mean %.2f, worst %.2f\n",
				c.Name, len(ratios), stat.GeometricMean(ratios, nil), slices.Max(ratios))
		}
	}
}
