package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/mtx"
)

// solveFiles names the files of a problem. All but the matrix may be empty.
type solveFiles struct{ matrix, rhs, constraints, values string }

// solveJob is a problem with any number of right-hand sides, the same in f and d.
type solveJob struct {
	k, c mat.Matrix
	f, d [][]float64
}

func newSolveCommand() *cobra.Command {
	var (
		files            solveFiles
		solverName       string
		asJSON, diagnose bool
	)
	cmd := &cobra.Command{
		Use:   "solve K.mtx",
		Short: "Solve a symmetric system from Matrix Market files",
		Long: `Solve K u + Cᵀλ = f subject to C u = d, and print u, one unknown a line.

Matrices are Matrix Market files. A vector is one too, or plain numbers separated
by white space. Several columns are several right-hand sides, and give as many
columns of u. Any file may be compressed with gzip. No answer with a backward
error above 1e-10 is printed.`,
		Example: `  continuum solve K.mtx
  continuum solve K.mtx.gz --rhs f.txt --solver cg --diagnose
  continuum solve K.mtx --rhs f.txt --constraints C.mtx --values d.txt --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files.matrix = args[0]
			solver, err := kkt.ByName(solverName)
			if err := errors.Join(err, files.check()); err != nil {
				return usageError(err)
			}
			out, err := newOutputFile(cmd, "output")
			if err != nil {
				return err
			}
			job, err := files.read(cmd)
			if err != nil {
				return err
			}
			solutions, err := job.solve(cmd.Context(), solver, diagnose)
			if err != nil {
				return fmt.Errorf("%s: %w", inputName(files.matrix), err)
			}
			return out.write(func(w io.Writer) error {
				if asJSON || diagnose {
					return writeSolutions(w, solutions)
				}
				var columns [][]float64
				for _, solution := range solutions {
					columns = append(columns, solution.U)
				}
				return writeNumbers(w, columns...)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&files.rhs, "rhs", "", "`file` of the loads f, one right-hand side a column (default: ones)")
	flags.StringVar(&files.constraints, "constraints", "", "`file` of the matrix C, one constraint a row")
	flags.StringVar(&files.values, "values", "", "`file` of the constraints' values d (default: zeros)")
	flags.StringVar(&solverName, "solver", "auto", "one of "+strings.Join(kkt.Names(), ", "))
	flags.BoolVar(&asJSON, "json", false, "print u, the multipliers, the backward error and statistics as JSON, a line for each right-hand side")
	flags.BoolVar(&diagnose, "diagnose", false, "as --json, with the convergence history, a condition estimate and the time of each phase")
	flags.StringP("output", "o", "", "write to `file` instead of standard output")
	return cmd
}

func (f solveFiles) check() error {
	if f.values != "" && f.constraints == "" {
		return errors.New("--values needs --constraints")
	}
	paths := []string{f.matrix, f.rhs, f.constraints, f.values}
	if first := slices.Index(paths, "-"); slices.Contains(paths[first+1:], "-") {
		return errors.New("only one file can be standard input")
	}
	return nil
}

func (f solveFiles) read(cmd *cobra.Command) (job solveJob, err error) {
	if job.k, err = readMarketFile(cmd, f.matrix, mtx.Read); err != nil {
		return job, err
	}
	n, _ := job.k.Dims()
	if job.f, err = readVectorFile(cmd, f.rhs, 1, n); err != nil {
		return job, err
	}
	var m int
	if f.constraints != "" {
		if job.c, err = readMarketFile(cmd, f.constraints, mtx.Read); err != nil {
			return job, err
		}
		m, _ = job.c.Dims()
	}
	if job.d, err = readVectorFile(cmd, f.values, 0, m); err != nil {
		return job, err
	}
	// A single column goes with every column of the other file.
	switch {
	case len(job.d) == 1:
		job.d = slices.Repeat(job.d, len(job.f))
	case len(job.f) == 1:
		job.f = slices.Repeat(job.f, len(job.d))
	case len(job.f) != len(job.d):
		return job, fmt.Errorf("%s has %d columns, and %s has %d", inputName(f.rhs), len(job.f), inputName(f.values), len(job.d))
	}
	if n*len(job.f) > mtx.MaxDimension {
		return job, fmt.Errorf("%d solutions of %d unknowns are past the limit of %d values", len(job.f), n, mtx.MaxDimension)
	}
	return job, nil
}

// readVectorFile reads vectors of the given length. With no path, there is one of the fallback value.
func readVectorFile(cmd *cobra.Command, path string, fallback float64, length int) ([][]float64, error) {
	if path == "" {
		return [][]float64{slices.Repeat([]float64{fallback}, length)}, nil
	}
	return readMarketFile(cmd, path, func(r io.Reader, name string) ([][]float64, error) {
		return mtx.ReadVectors(r, name, length)
	})
}

func readMarketFile[T any](cmd *cobra.Command, path string, read func(io.Reader, string) (T, error)) (value T, err error) {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return value, err
	}
	defer input.Close()
	return read(input, name)
}

func (j solveJob) solve(ctx context.Context, solver kkt.Solver, diagnose bool) ([]*kkt.Solution, error) {
	if len(j.f) == 1 {
		solution, err := kkt.Solve(ctx, kkt.Problem{K: j.k, C: j.c, F: j.f[0], D: j.d[0], Diagnose: diagnose}, solver)
		return []*kkt.Solution{solution}, err
	}
	if _, ok := solver.(kkt.Auto); ok {
		solver = kkt.Auto{Solves: len(j.f)}
	}
	system, err := kkt.Factor(ctx, j.k, j.c, solver)
	if err != nil {
		return nil, err
	}
	if !diagnose {
		return system.SolveMany(ctx, j.f, j.d)
	}
	solutions := make([]*kkt.Solution, len(j.f))
	for r := range solutions {
		if solutions[r], err = system.Diagnose(ctx, j.f[r], j.d[r]); err != nil {
			return nil, fmt.Errorf("right-hand side %d: %w", r, err)
		}
	}
	return solutions, nil
}

func writeSolutions(w io.Writer, solutions []*kkt.Solution) error {
	for _, solution := range solutions {
		if err := json.NewEncoder(w).Encode(solution); err != nil {
			return err
		}
	}
	return nil
}

// writeNumbers prints vectors side by side, in the shortest decimals that read back exactly.
func writeNumbers(w io.Writer, columns ...[]float64) error {
	var line []byte
	for i := range columns[0] {
		line = line[:0]
		for _, column := range columns {
			line = append(strconv.AppendFloat(line, column[i], 'g', -1, 64), ' ')
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
