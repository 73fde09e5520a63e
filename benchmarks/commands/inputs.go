package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/transcript"
)

// An input is a file that is written when a row first needs it.
type input struct {
	// family is the same for inputs that differ only in size.
	family string
	// size is in tokens, unknowns or points. It is 0 for a given file.
	size      int
	extension string
	content   func() ([]byte, error)
	// folder replaces content for an input of several files, which it returns by their paths.
	folder func() (map[string][]byte, error)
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

func (in input) write(path string) (err error) {
	files := map[string][]byte{}
	if in.folder != nil {
		files, err = in.folder()
	} else {
		files[""], err = in.content()
	}
	if err != nil {
		return err
	}
	for name, data := range files {
		file := filepath.Join(path, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

var bundled = input{family: "sample", extension: ".json", content: func() ([]byte, error) { return sample.Session(), nil }}

// generated returns a conversation of one shape and format at each size.
func generated(s shape, f format, sizes ...int) (inputs []input) {
	family := s.name
	if f.name != chat.name {
		family = f.name
	}
	for _, size := range sizes {
		inputs = append(inputs, input{family: family, size: size, extension: f.extension, content: func() ([]byte, error) {
			return jsonLines(f.records(s.make(size)))
		}})
	}
	return inputs
}

// meshes returns, for each number of unknowns, the stiffness matrix of a grounded
// grid that is 100 nodes wide.
func meshes(sizes ...int) (inputs []input) {
	const width = 100
	for _, n := range sizes {
		inputs = append(inputs, input{family: "mesh", size: n, extension: ".mtx", content: func() ([]byte, error) {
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

// points returns, for each number of them, vectors that lie around a few dozen centres.
func points(sizes ...int) (inputs []input) {
	const dimensions, centres = 64, 40
	for _, n := range sizes {
		inputs = append(inputs, input{family: "points", size: n, extension: ".csv", content: func() ([]byte, error) {
			var file []byte
			noise := rand.New(rand.NewPCG(1, 0))
			for i := range n {
				centre := rand.New(rand.NewPCG(2, uint64(i%centres)))
				for range dimensions {
					file = fmt.Appendf(file, "%.4f,", centre.NormFloat64()+noise.NormFloat64())
				}
				file[len(file)-1] = '\n'
			}
			return file, nil
		}})
	}
	return inputs
}

// concatenated returns one conversation with the messages of all the files, and one with ten
// times as many. Real transcripts joined are denser and more varied than generated ones.
func concatenated(files []input) (inputs []input, err error) {
	var all []json.RawMessage
	bytesInAll := 0
	for _, file := range files {
		data, err := file.content()
		if err != nil {
			return nil, err
		}
		t, err := transcript.Parse(data, file.family)
		if err != nil {
			return nil, err
		}
		messages, _ := t.ChatRequest()
		for _, message := range messages {
			all, bytesInAll = append(all, message), bytesInAll+len(message)
		}
	}
	thousands := max(1, bytesInAll/4/1000) // of tokens
	for _, copies := range []int{1, 10} {
		inputs = append(inputs, input{family: "joined", size: copies * thousands * 1000, extension: ".json", content: func() ([]byte, error) {
			return jsonLines([]any{slices.Repeat(all, copies)})
		}})
	}
	return inputs, nil
}

// jsonLines encodes each value on a line of its own.
func jsonLines(values []any) ([]byte, error) {
	var lines bytes.Buffer
	encoder := newEncoder(&lines)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// given returns the user's file, decompressed so that the yardstick can read it
// and the bound on memory is fair.
func given(path string) input {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst"), ".zstd")
	return input{family: name, extension: filepath.Ext(name), content: func() ([]byte, error) {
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
