package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"
	"gonum.org/v1/gonum/mat"
)

const npyMagic = "\x93NUMPY"

// readNumPy reads a real array of one or two dimensions.
func readNumPy(file []byte) (*Points, error) {
	header, data, err := splitNumPy(file)
	if err != nil {
		return nil, err
	}
	shape := header.Descr.Shape
	if len(shape) == 1 {
		shape = []int{shape[0], 1}
	}
	if len(shape) != 2 || shape[0] < 1 || shape[1] < 1 {
		return nil, fmt.Errorf("the array has the shape %v, and needs rows and columns", shape)
	}
	values, err := decodeNumPy(strings.Trim(header.Descr.Type, "'"), data)
	if err != nil {
		return nil, err
	}
	if len(values)%shape[1] != 0 || len(values)/shape[1] != shape[0] {
		return nil, fmt.Errorf("there are %d numbers for the shape %v", len(values), shape)
	}
	if header.Descr.Fortran {
		values = mat.DenseCopyOf(mat.NewDense(shape[1], shape[0], values).T()).RawMatrix().Data
	}
	for p, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("row %d, column %d: %v is not finite", p/shape[1]+1, p%shape[1]+1, x)
		}
	}
	return &Points{values: values, dim: shape[1]}, nil
}

// splitNumPy returns a file's header, and the bytes after it.
func splitNumPy(file []byte) (header npy.Header, data []byte, err error) {
	malformed := errors.New("the .npy header is malformed")
	// The library trusts the header's length, and panics on a header that is out of order.
	const versionAt, lengthAt = 6, 8
	if len(file) < lengthAt+4 || file[versionAt] > 1 && int64(binary.LittleEndian.Uint32(file[lengthAt:])) > int64(len(file)) {
		return header, nil, malformed
	}
	defer func() {
		if recover() != nil {
			err = malformed
		}
	}()
	rest := bytes.NewBuffer(file)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return header, nil, err
	}
	return reader.Header, rest.Bytes(), nil
}

func decodeNumPy(dtype string, data []byte) ([]float64, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(dtype, ">") {
		order = binary.BigEndian
	}
	switch strings.TrimLeft(dtype, "<>|=") {
	case "f8":
		return decode[float64](data, order)
	case "f4":
		return decode[float32](data, order)
	case "f2":
		values, err := decode[uint16](data, order)
		for p, bits := range values {
			values[p] = float64(float16.Float16Frombits(uint16(bits)).Float32())
		}
		return values, err
	case "i8":
		return decode[int64](data, order)
	case "i4":
		return decode[int32](data, order)
	case "i2":
		return decode[int16](data, order)
	case "i1":
		return decode[int8](data, order)
	case "u8":
		return decode[uint64](data, order)
	case "u4":
		return decode[uint32](data, order)
	case "u2":
		return decode[uint16](data, order)
	case "u1", "b1":
		return decode[uint8](data, order)
	}
	return nil, fmt.Errorf("the type %.40q is not a real number; save the array with astype(float)", dtype)
}

type number interface {
	float64 | float32 | int64 | int32 | int16 | int8 | uint64 | uint32 | uint16 | uint8
}

func decode[T number](data []byte, order binary.ByteOrder) ([]float64, error) {
	typed := make([]T, len(data)/binary.Size(T(0)))
	_, err := binary.Decode(data, order, typed)
	if values, ok := any(typed).([]float64); ok {
		return values, err
	}
	values := make([]float64, len(typed))
	for p, x := range typed {
		values[p] = float64(x)
	}
	return values, err
}
