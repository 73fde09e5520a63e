// Redraw runs the default sweep on a folder, and replaces the figures and tables
// of docs/tuning.md with its results. Run it from the top of the repository:
//
//	go run ./experiments/internal/redraw DIR
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/page"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/plots"
)

const pagePath = "docs/tuning.md"

func main() {
	if err := redraw(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "redraw:", err)
		os.Exit(1)
	}
}

func redraw(args []string) error {
	if len(args) != 1 {
		return errors.New("want one folder of transcripts")
	}
	data, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	r, err := measure(context.Background(), args[0])
	if err != nil {
		return err
	}
	tables := map[string]string{}
	for _, table := range r.Tables() {
		tables[table.Name] = table.Note + "\n\n" + page.Table(table.Cells...)
	}
	if err := page.Rewrite(pagePath, tables); err != nil {
		return err
	}
	for _, figure := range r.Figures {
		if link := "figures/" + figure.Name + ".svg"; bytes.Contains(data, []byte(link)) {
			svg, err := plots.SVG(figure.Plot)
			if err != nil {
				return err
			}
			if err := atomic.WriteFile("docs/"+link, bytes.NewReader(svg)); err != nil {
				return err
			}
		}
	}
	return nil
}

func measure(ctx context.Context, dir string) (*report.Report, error) {
	sources, err := retention.Open(os.DirFS(dir), retention.DefaultCuts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	result, err := experiments.Sweep{Base: pipeline.DefaultConfig()}.Run(ctx, sources)
	if err != nil {
		return nil, err
	}
	// The page says that every cut was measured.
	if err := errors.Join(append(result.Skipped, result.FirstFailure)...); err != nil {
		return nil, err
	}
	return report.New(ctx, result, experiments.Target{})
}
