package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt/mtx"
	"github.com/structural-compression/continuum/pipeline"
)

func newExportCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "export FILE --out FOLDER",
		Short: "Write the system that a compaction solves as Matrix Market files",
		Long: `Export builds the structure that compact would, and writes its equations
K u + Cᵀλ = f, C u = d to K.mtx, f.mtx, C.mtx and d.mtx in FOLDER, for solve or for any
other solver. Without supports, C and d have no rows. The files hold numbers, and
none of the conversation's text.`,
		Example: `  continuum export session.jsonl --out span
  continuum solve span/K.mtx --rhs span/f.mtx --constraints span/C.mtx --values span/d.mtx`,
		Args: cobra.ExactArgs(1),
	}
	config := addConfigFlags(cmd, "selection-threshold", "min-keep", "selector", "solver", "mode",
		"extractor-max-tokens", "model-notes", "max-retained-images", "retain-tokens")
	cmd.Flags().StringVarP(&folder, "out", "o", "", "`folder` for the files, which is made if need be")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if folder == "" {
			return usageError(errors.New("--out must name a folder"))
		}
		cfg, err := config.load(cmd)
		if err != nil {
			return err
		}
		system, err := readSystem(cmd, args[0], cfg)
		if err != nil {
			return err
		}
		return writeSystem(cmd, folder, system)
	}
	return cmd
}

func readSystem(cmd *cobra.Command, path string, cfg pipeline.Config) (*fem.System, error) {
	t, err := readTranscript(cmd, path)
	if err != nil {
		return nil, err
	}
	span, err := pipeline.Prepare(cmd.Context(), t, cfg)
	if err != nil {
		return nil, pipelineError(err)
	}
	structure, err := span.Structure(cfg)
	if err != nil {
		return nil, pipelineError(err)
	}
	system, err := structure.Assemble()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return system, nil
}

func writeSystem(cmd *cobra.Command, folder string, system *fem.System) error {
	c, d := system.Constraints()
	files := []struct {
		name string
		fill func(io.Writer) error
	}{
		{"K.mtx", func(w io.Writer) error { return mtx.Write(w, system.K) }},
		{"f.mtx", func(w io.Writer) error { return mtx.WriteVectors(w, system.Load) }},
		{"C.mtx", func(w io.Writer) error { return mtx.Write(w, c) }},
		{"d.mtx", func(w io.Writer) error { return mtx.WriteVectors(w, d) }},
	}
	for _, file := range files {
		target, _ := os.Stat(filepath.Join(folder, file.name)) // one that is not there replaces nothing
		for name, input := range inputFiles(cmd, "out") {
			if os.SameFile(input, target) {
				return usageError(fmt.Errorf("%s would replace the input %s", file.name, name))
			}
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		if err := (outputFile{path: filepath.Join(folder, file.name), mode: 0o666}).write(file.fill); err != nil {
			return err
		}
	}
	return nil
}
