package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/mtx"
)

// solveFiles names the files of a problem. All but the matrix may be empty.
type solveFiles struct{ matrix, rhs, constraints, values string }

func newSolveCommand() *cobra.Command {
	var (
		files      solveFiles
		solverName string
		asJSON     bool
	)
	cmd := &cobra.Command{
		Use:   "solve K.mtx",
		Short: "Solve a symmetric system from Matrix Market files",
		Long: `Solve K u + Cᵀλ = f subject to C u = d, and print u, one number a line.

Matrices are Matrix Market files. A vector is one too, or plain numbers separated
by white space. No answer with a backward error above 1e-10 is printed.`,
		Example: `  continuum solve K.mtx
  continuum solve K.mtx --rhs f.txt --solver cg
  continuum solve K.mtx --rhs f.txt --constraints C.mtx --values d.txt --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files.matrix = args[0]
			solver, err := kkt.ByName(solverName)
			if err := errors.Join(err, files.check()); err != nil {
				return usageError(err)
			}
			problem, err := files.read(cmd)
			if err != nil {
				return err
			}
			solution, err := kkt.Solve(cmd.Context(), problem, solver)
			if err != nil {
				return fmt.Errorf("%s: %w", inputName(files.matrix), err)
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(solution)
			}
			return writeNumbers(cmd.OutOrStdout(), solution.U)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&files.rhs, "rhs", "", "`file` of the loads f (default: ones)")
	flags.StringVar(&files.constraints, "constraints", "", "`file` of the matrix C, one constraint a row")
	flags.StringVar(&files.values, "values", "", "`file` of the constraints' values d (default: zeros)")
	flags.StringVar(&solverName, "solver", "auto", "one of "+strings.Join(kkt.Names(), ", "))
	flags.BoolVar(&asJSON, "json", false, "print u, the multipliers, the backward error and statistics as JSON")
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

func (f solveFiles) read(cmd *cobra.Command) (p kkt.Problem, err error) {
	if p.K, err = readMarketFile(cmd, f.matrix, mtx.Read); err != nil {
		return p, err
	}
	n, _ := p.K.Dims()
	if p.F, err = readVectorFile(cmd, f.rhs, 1, n, f.matrix); err != nil || f.constraints == "" {
		return p, err
	}
	if p.C, err = readMarketFile(cmd, f.constraints, mtx.Read); err != nil {
		return p, err
	}
	m, _ := p.C.Dims()
	p.D, err = readVectorFile(cmd, f.values, 0, m, f.constraints)
	return p, err
}

// readVectorFile reads a value for each of a matrix's rows. With no path, they
// all have the fallback value.
func readVectorFile(cmd *cobra.Command, path string, fallback float64, rows int, matrix string) ([]float64, error) {
	if path == "" {
		return slices.Repeat([]float64{fallback}, rows), nil
	}
	values, err := readMarketFile(cmd, path, mtx.ReadVector)
	if err == nil && len(values) != rows {
		err = fmt.Errorf("%s has %d values, and %s has %d rows", inputName(path), len(values), inputName(matrix), rows)
	}
	return values, err
}

func readMarketFile[T any](cmd *cobra.Command, path string, read func(io.Reader, string) (T, error)) (value T, err error) {
	input, name, err := openInput(cmd, path)
	if err != nil {
		return value, err
	}
	defer input.Close()
	return read(input, name)
}

// writeNumbers prints the shortest decimals that read back exactly.
func writeNumbers(w io.Writer, values []float64) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, v := range values {
		if _, err := out.Write(append(strconv.AppendFloat(out.AvailableBuffer(), v, 'g', -1, 64), '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
