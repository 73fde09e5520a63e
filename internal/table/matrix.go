package table

import (
	"bytes"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/mtx"
)

// ReadMatrix reads a Matrix Market file, or a full matrix in any form that [ReadPoints]
// takes, with the ids of its rows if it has them.
func ReadMatrix(f File) (matrix *sparse.CSR, ids []string, err error) {
	text := f.open()
	if start, _ := text.Peek(256); bytes.HasPrefix(bytes.TrimSpace(start), []byte("%")) {
		matrix, err = mtx.Read(text, f.Name)
		return matrix, nil, err
	}
	f.Reader = text
	p, err := ReadPoints(f)
	if err != nil {
		return nil, nil, err
	}
	matrix = new(sparse.CSR)
	matrix.Clone(p.Vectors())
	return matrix, p.IDs, nil
}
