//go:build !cholmod

package compare

import (
	"errors"

	"github.com/structural-compression/continuum/benchmarks/measure"
)

func foreignSolvers(_ measure.Clock, mkl string) ([]Contender, error) {
	if mkl != "" {
		return nil, errors.New("-mkl needs the build tag cholmod")
	}
	return nil, nil
}
