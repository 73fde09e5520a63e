package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/experiments/fitting"
	"github.com/structural-compression/continuum/experiments/retention"
)

func newFitCommand() *cobra.Command {
	var opts fitting.Options
	cmd := &cobra.Command{
		Use:   "fit SET...",
		Short: "Fit the loads and springs to labelled conversations",
		Long: `Fit fits the weights that rank candidates to the probes of one or more labelled sets,
and writes them for compact --weights. It reports each coefficient, and what the fit gains
on projects that it held out: over the weights in use, and over loads without springs.

A set is a folder with a cases.json, as for sweep: its cuts, each with the identifiers that
the agent went on to use and with probes, the facts that it needed. A folder of plain logs
may be added; it teaches only the loads of bare names.`,
		Example: `  continuum fit labelled --out weights.json
  continuum compact session.jsonl --weights weights.json`,
		Args: cobra.MinimumNArgs(1),
	}
	config := addConfigFlags(cmd, "budget", "mode", "focus", "model-notes", "extractor-max-tokens", "max-retained-images", "retain-tokens")
	cmd.Flags().StringP("out", "o", "", "write the weights to this `file`")
	cmd.Flags().IntSliceVar(&opts.Budgets, "budgets", []int{2000, 3000, 6000}, "`tokens` at which to measure the gain")
	cmd.Flags().IntVar(&opts.Folds, "folds", 5, "`parts` into which the projects are dealt; 1 skips the cross-validation")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.load(cmd)
		if err != nil {
			return err
		}
		switch {
		case !cmd.Flags().Changed("out"):
			return usageError(errors.New("--out is required"))
		case opts.Folds < 1:
			return usageError(errors.New("--folds must be at least 1"))
		case slices.ContainsFunc(opts.Budgets, func(budget int) bool { return budget < 1 }):
			return usageError(errors.New("each of --budgets must be at least 1"))
		}
		destination, err := newOutputFile(cmd, "out")
		if err != nil {
			return err
		}
		sources, err := openSets(args, destination.path)
		if err != nil {
			return err
		}
		opts.Base = &cfg
		opts.Progress = func(done, total int) { fmt.Fprintf(cmd.ErrOrStderr(), "fit %d of %d\n", done, total) }
		result, err := fitting.Fit(cmd.Context(), sources, opts)
		if err != nil {
			return pipelineError(err)
		}
		if err := destination.write(func(w io.Writer) error { return writeJSON(w, result.Weights) }); err != nil {
			return err
		}
		return result.WriteReport(cmd.OutOrStdout())
	}
	return cmd
}

// openSets lists the transcripts of some folders, none of whose inputs may be the file out.
func openSets(folders []string, out string) ([]retention.Source, error) {
	var sources []retention.Source
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s: a set is a folder with a cases.json, not a file", folder)
		}
		set := os.DirFS(folder)
		found, err := retention.Open(set, retention.DefaultCuts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", folder, err)
		}
		if target, err := os.Stat(out); err == nil {
			for _, name := range retention.Files(set, found) {
				if input, err := fs.Stat(set, name); err == nil && os.SameFile(input, target) {
					return nil, usageError(fmt.Errorf("--out would replace the input %s", filepath.Join(folder, name)))
				}
			}
		}
		sources = append(sources, found...)
	}
	return sources, nil
}
