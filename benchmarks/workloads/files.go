package workloads

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/mtx"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// Matrix reads a Matrix Market file. The right-hand side is in the file of the
// same name with the extension .rhs, or is all ones if there is none.
func Matrix(path string) (kkt.Problem, error) {
	file, err := os.Open(path)
	if err != nil {
		return kkt.Problem{}, err
	}
	defer file.Close()
	k, err := mtx.Read(file, path)
	if err != nil {
		return kkt.Problem{}, err
	}
	stem := strings.TrimSuffix(path, ".gz")
	rhs, err := os.Open(strings.TrimSuffix(stem, filepath.Ext(stem)) + ".rhs")
	if errors.Is(err, fs.ErrNotExist) {
		n, _ := k.Dims()
		return kkt.Problem{K: k, F: slices.Repeat([]float64{1}, n)}, nil
	}
	if err != nil {
		return kkt.Problem{}, err
	}
	defer rhs.Close()
	f, err := mtx.ReadVector(rhs, rhs.Name())
	return kkt.Problem{K: k, F: f}, err
}

// Foundation returns the graph that a default compaction of a transcript solves.
func Foundation(ctx context.Context, path string) (kkt.Problem, error) {
	t, err := transcript.ReadFile(path)
	if err != nil {
		return kkt.Problem{}, err
	}
	cfg := pipeline.DefaultConfig()
	span, err := pipeline.Prepare(ctx, t, cfg)
	if err != nil {
		return kkt.Problem{}, err
	}
	structure, err := span.Structure(cfg)
	if err != nil {
		return kkt.Problem{}, err
	}
	return assemble(structure)
}
