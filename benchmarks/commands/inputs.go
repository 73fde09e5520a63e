package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/structural-compression/continuum/internal/sample"
)

// An input is a file that is written when a row first needs it.
type input struct {
	// family is the same for inputs that differ only in size.
	family string
	// size is in tokens, or unknowns for a matrix. It is 0 for a given file.
	size      int
	extension string
	content   func() ([]byte, error)
}

func (in input) String() string {
	switch {
	case in.size == 0:
		return in.family
	case in.size%1e6 == 0:
		return fmt.Sprintf("%s %dM", in.family, in.size/1e6)
	}
	return fmt.Sprintf("%s %gk", in.family, float64(in.size)/1e3)
}

// path returns where the input is kept. It has a folder to itself, for sweep.
func (in input) path(dir string) string {
	return filepath.Join(dir, strings.ReplaceAll(in.String(), " ", "-"), "input"+in.extension)
}

func (in input) write(path string) error {
	data, err := in.content()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

var bundled = input{"sample", 0, ".json", func() ([]byte, error) { return sample.Session(), nil }}

// generated returns a conversation of one shape and format at each size.
func generated(s shape, f format, sizes ...int) (inputs []input) {
	family := s.name
	if f.name != chat.name {
		family = f.name
	}
	for _, size := range sizes {
		inputs = append(inputs, input{family, size, f.extension, func() ([]byte, error) {
			var file bytes.Buffer
			encoder := json.NewEncoder(&file)
			encoder.SetEscapeHTML(false)
			for _, record := range f.records(s.make(size)) {
				if err := encoder.Encode(record); err != nil {
					return nil, err
				}
			}
			return file.Bytes(), nil
		}})
	}
	return inputs
}

// meshes returns, for each number of unknowns, the stiffness matrix of a grounded
// grid that is 100 nodes wide.
func meshes(sizes ...int) (inputs []input) {
	const width = 100
	for _, n := range sizes {
		inputs = append(inputs, input{"mesh", n, ".mtx", func() ([]byte, error) {
			var entries []byte
			for i := 1; i <= n; i++ {
				entries = fmt.Appendln(entries, i, i, 4)
				if i%width != 1 {
					entries = fmt.Appendln(entries, i, i-1, -1)
				}
				if i > width {
					entries = fmt.Appendln(entries, i, i-width, -1)
				}
			}
			const header = "%%MatrixMarket matrix coordinate real symmetric"
			return fmt.Appendf(nil, "%s\n%d %d %d\n%s", header, n, n, bytes.Count(entries, []byte("\n")), entries), nil
		}})
	}
	return inputs
}

// given returns the user's file, decompressed so that the yardstick can read it
// and the bound on memory is fair.
func given(path string) input {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst"), ".zstd")
	return input{name, 0, filepath.Ext(name), func() ([]byte, error) {
		data, err := os.ReadFile(path)
		switch {
		case err != nil || name == filepath.Base(path):
			return data, err
		case filepath.Ext(path) != ".gz":
			return zstd.DecodeTo(nil, data)
		}
		r, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(r)
	}}
}
