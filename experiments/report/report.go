// Package report turns the result of a sweep into files: tidy CSV tables,
// figures as SVG and PNG, a recommended configuration, and one self-contained
// HTML page. None of them holds any text of a conversation. [Open] reads
// the tables back, and [Compare] sets two runs against each other.
package report

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/plots"
)

// The names of the files that a reader opens first.
const (
	PageFile   = "report.html"
	ConfigFile = "recommended.json"
)

const (
	resultsFile   = "results.csv"
	baselinesFile = "baselines.csv"
	cutsFile      = "cuts.csv"
)

// Report is the result of a sweep, with what is needed to present it.
type Report struct {
	result  *experiments.Result
	advice  *experiments.Recommendation
	Figures []Figure
}

// New recommends a setting for the target and plans the figures. For two of
// them it compacts one cut again, and times the solvers on another.
func New(ctx context.Context, result *experiments.Result, target experiments.Target) (*Report, error) {
	advice, err := result.Recommend(target)
	if err != nil {
		return nil, err
	}
	r := &Report{result: result, advice: advice}
	r.Figures = append([]Figure{r.tradeOff(), r.threshold(), r.heatMap(), r.budget()}, r.closeUps(ctx)...)
	return r, ctx.Err()
}

// Write saves the report's files in dir, each whole or not at all.
func (r *Report) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range map[string]func() ([]byte, error){
		PageFile:        r.page,
		ConfigFile:      r.advice.ConfigJSON,
		resultsFile:     r.resultsCSV,
		baselinesFile:   r.baselinesCSV,
		cutsFile:        r.cutsCSV,
		"ablations.csv": r.ablationsCSV,
	} {
		data, err := content()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := atomic.WriteFile(filepath.Join(dir, name), bytes.NewReader(data)); err != nil {
			return err
		}
	}
	for _, figure := range r.Figures {
		if err := plots.Save(filepath.Join(dir, figure.Name), figure.Plot); err != nil {
			return err
		}
	}
	return nil
}
