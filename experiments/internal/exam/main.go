// Exam fits the weights to a labelled set, and replaces the table of the exam in docs/method.md
// with what they keep in the cross-validation. Run it from the top of the repository:
//
//	go run ./experiments/internal/exam DIR
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/experiments/fitting"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/page"
)

const pagePath, tableName = "docs/method.md", "exam"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "exam:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("want one folder with a cases.json")
	}
	if err := page.Check(pagePath, tableName); err != nil {
		return err
	}
	sources, err := retention.Open(os.DirFS(args[0]), retention.DefaultCuts)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	result, err := fitting.Fit(context.Background(), sources, fitting.Options{})
	if err != nil {
		return err
	}
	if len(result.Rows) == 0 {
		return errors.New("the set has one project, so nothing can be held out")
	}
	return page.Rewrite(pagePath, map[string]string{tableName: table(result)})
}

func table(r *fitting.Result) string {
	rows := [][]string{{"Tokens", "Probes", "Identifiers", "What the solve adds to probes"}}
	for _, row := range r.Rows {
		identifiers, gain := fmt.Sprintf("%.2f", row.Identifiers.Mean), strings.ReplaceAll(row.OverLoads.Text("%+.3f"), "-", "−")
		rows = append(rows, []string{strconv.Itoa(row.Budget), row.Probes.Text("%.3f"), identifiers, gain})
	}
	note := fmt.Sprintf("%d probes at %d cuts of %d repositories, in %d folds, with 95%% intervals.\n\n", r.Probes, r.Cuts, r.Projects, r.Folds)
	return note + page.Table(rows...)
}
