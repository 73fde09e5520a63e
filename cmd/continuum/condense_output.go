package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/experiments/selection"
	"github.com/structural-compression/continuum/kkt/mtx"
	"github.com/structural-compression/continuum/plots"
)

// condenseOutputs are the files that condense writes. None is written until all are ready.
type condenseOutputs struct {
	result                outputFile
	stiffness, load, plot *pendingFile // nil unless asked for
	render                func(plots.Figure) ([]byte, error)
}

type pendingFile struct {
	outputFile
	bytes.Buffer
}

func newCondenseOutputs(cmd *cobra.Command) (o condenseOutputs, err error) {
	if o.result, err = newOutputFile(cmd, "out"); err != nil {
		return o, err
	}
	taken := map[string]bool{filepath.Clean(cmp.Or(cmd.Flag("out").Value.String(), "-")): true}
	for flag, file := range map[string]**pendingFile{"out-stiffness": &o.stiffness, "out-load": &o.load, "plot": &o.plot} {
		path := cmd.Flag(flag).Value.String()
		if path == "" {
			continue
		}
		if taken[filepath.Clean(path)] {
			return o, usageError(fmt.Errorf("two outputs would go to %s", path))
		}
		taken[filepath.Clean(path)] = true
		*file = new(pendingFile)
		if (*file).outputFile, err = newOutputFile(cmd, flag); err != nil {
			return o, err
		}
	}
	renderers := map[string]func(plots.Figure) ([]byte, error){".svg": plots.SVG, ".png": plots.PNG}
	o.render = renderers[strings.ToLower(filepath.Ext(cmd.Flag("plot").Value.String()))]
	if o.plot != nil && o.render == nil {
		return o, usageError(errors.New("--plot needs a file that ends in .svg or .png"))
	}
	return o, nil
}

func (o condenseOutputs) prepare(ctx context.Context, p *namedProblem, result *problem.Result) error {
	if o.plot == nil && o.stiffness == nil && o.load == nil {
		return nil
	}
	if len(result.Kept) == 0 {
		return errors.New("nothing is kept, so there is nothing to plot or to condense onto")
	}
	if o.plot != nil {
		image, err := o.render(selection.Figure(p.Problem, result))
		if err != nil {
			return err
		}
		o.plot.Write(image)
	}
	if o.stiffness == nil && o.load == nil {
		return nil
	}
	return o.prepareReduced(ctx, p, result)
}

func (o condenseOutputs) prepareReduced(ctx context.Context, p *namedProblem, result *problem.Result) error {
	sys, err := p.System(ctx, result.Selector)
	if err != nil {
		return err
	}
	p.OnStage("condensing")
	condensed, err := condense.Onto(ctx, sys, result.Kept, p.Solver)
	if err != nil {
		return err
	}
	if o.stiffness != nil {
		stiffness, err := condensed.Stiffness(ctx)
		if err != nil {
			return err
		}
		if err := mtx.Write(o.stiffness, stiffness); err != nil {
			return err
		}
	}
	if o.load == nil {
		return nil
	}
	load, err := condensed.Load(ctx)
	if err != nil {
		return err
	}
	return writeNumbers(o.load, load)
}

func (o condenseOutputs) write(p *namedProblem, result *problem.Result, asJSON bool) error {
	for _, file := range []*pendingFile{o.stiffness, o.load, o.plot} {
		if file == nil {
			continue
		}
		if err := file.writeBytes(file.Bytes()); err != nil {
			return err
		}
	}
	return o.result.write(func(w io.Writer) error {
		if asJSON {
			return json.NewEncoder(w).Encode(newCondenseReport(p, result))
		}
		for _, item := range result.Kept {
			if _, err := fmt.Fprintln(w, p.id(item)); err != nil {
				return err
			}
		}
		return nil
	})
}

type condenseReport struct {
	Selector            string              `json:"selector"`
	Items               int                 `json:"items"`
	Picks               []condensePick      `json:"picks"`
	Cost                float64             `json:"cost"`
	Objective           float64             `json:"objective"`
	MeanSquaredDistance *float64            `json:"meanSquaredDistance,omitempty"`
	Bound               *float64            `json:"bound"`
	Certificate         certify.Certificate `json:"certificate"`
}

type condensePick struct {
	ID       string  `json:"id"`
	Index    int     `json:"index"`
	Gain     float64 `json:"gain"`
	Cost     float64 `json:"cost"`
	Required bool    `json:"required,omitempty"`
}

func newCondenseReport(p *namedProblem, result *problem.Result) condenseReport {
	report := condenseReport{
		Selector: condense.Name(result.Selector), Items: p.Len(), Picks: []condensePick{},
		Cost: result.Cost, Objective: result.Objective,
		Bound: result.Certificate.OptimalityBound, Certificate: result.Certificate,
	}
	for order, item := range result.Kept {
		report.Picks = append(report.Picks, condensePick{p.id(item), item, result.Gains[order], p.Cost(item), order < result.Required})
	}
	if len(result.Distances) > 0 {
		report.MeanSquaredDistance = &result.Distances[len(result.Distances)-1]
	}
	return report
}
