package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/structural-compression/continuum/internal/page"
)

const megabyte = 1e6

// memoryBound is the peak memory allowed for an input of the given size.
func memoryBound(bytes float64) float64 { return 10*bytes + 40*megabyte }

// printCommands prints each row as soon as it is measured. A row that fails says
// so, and the others still run.
func (b *bench) printCommands(ctx context.Context, w io.Writer, rows []row) error {
	printHeader(w, "Command", "Input", "MB", "Time, ms", "× yardstick", "Peak, MB", "Of bound", "Growth: time, memory", "Note")
	results, failures := map[string]result{}, 0
	for _, r := range rows {
		got, err := b.measure(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures++
			printLine(w, r.command.name, r.input.String(), "", "", "", "", "", "", b.note("failed: "+err.Error()))
			continue
		}
		tenth := r
		tenth.input.size /= 10
		figures := got.figures(results[tenth.String()])
		printLine(w, append(append([]string{r.command.name, r.input.String()}, figures...), b.note(got.warning))...)
		results[r.String()] = got
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d rows failed", failures, len(rows))
	}
	return nil
}

// figures returns the cells of a result. tenth is the result for a tenth of the
// input, or zero. What cannot be measured is blank.
func (r result) figures(tenth result) []string {
	var ratio, peak, share, growth string
	if r.yardstick > 0 {
		ratio = fmt.Sprintf("%.1f", float64(r.time)/float64(r.yardstick))
	}
	if tenth.time > 0 {
		growth = fmt.Sprintf("%.1f×", float64(r.time)/float64(tenth.time))
	}
	if r.peak > 0 {
		peak, share = fmt.Sprintf("%.0f", r.peak/megabyte), fmt.Sprintf("%.0f%%", 100*r.peak/memoryBound(r.bytes))
	}
	if tenth.peak > 0 {
		growth += fmt.Sprintf(", %.1f×", r.peak/tenth.peak)
	}
	return []string{fmt.Sprintf("%.2f", r.bytes/megabyte), milliseconds(r.time), ratio, peak, share, growth}
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1e3)
	}
	return fmt.Sprint(d.Milliseconds())
}

// note makes a program's message fit in a cell.
func (b *bench) note(message string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(strings.ReplaceAll(message, b.dir, "")), " "))
}

func printHeader(w io.Writer, names ...string) { fmt.Fprint(w, page.Table(names)) }

func printLine(w io.Writer, cells ...string) { fmt.Fprint(w, page.Row(cells...)) }
