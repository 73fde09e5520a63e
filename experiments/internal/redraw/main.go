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
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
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
	page := string(data)
	for _, table := range r.Tables() {
		if page, err = splice(page, table); err != nil {
			return err
		}
	}
	for _, figure := range r.Figures {
		if link := "figures/" + figure.Name + ".svg"; strings.Contains(page, link) {
			svg, err := plots.SVG(figure.Plot)
			if err != nil {
				return err
			}
			if err := atomic.WriteFile("docs/"+link, bytes.NewReader(svg)); err != nil {
				return err
			}
		}
	}
	return atomic.WriteFile(pagePath, strings.NewReader(page))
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

// splice puts a table between the comments <!-- NAME --> and <!-- /NAME -->.
func splice(page string, table report.Table) (string, error) {
	opening, closing := "<!-- "+table.Name+" -->", "<!-- /"+table.Name+" -->"
	before, rest, _ := strings.Cut(page, opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return "", fmt.Errorf("%s: no %s followed by %s", pagePath, opening, closing)
	}
	var markdown strings.Builder
	rule := slices.Repeat([]string{"---"}, len(table.Cells[0]))
	for _, cells := range slices.Insert(slices.Clone(table.Cells), 1, rule) {
		fmt.Fprintf(&markdown, "| %s |\n", strings.Join(cells, " | "))
	}
	return fmt.Sprintf("%s%s\n%s\n\n%s%s%s", before, opening, table.Note, markdown.String(), closing, after), nil
}
