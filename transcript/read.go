package transcript

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile reads the conversation in the named file.
func ReadFile(path string, formats ...Format) (*Transcript, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path, formats...)
}

// Read reads a conversation in one of formats, or in any that is built in. Errors
// and warnings call the input name. Every error is an [*Error].
//
// A Codex log that was rewound or forked goes on from other files. They are looked
// for near r if that is an [os.File].
func Read(r io.Reader, name string, formats ...Format) (*Transcript, error) {
	data, err := readAll(r)
	if err != nil {
		return nil, &Error{Name: name, Err: err}
	}
	path := ""
	if file, ok := r.(*os.File); ok && file != os.Stdin {
		path = file.Name()
	}
	return parse(data, name, path, formats)
}

// Parse is [Read] for input in memory. The transcript refers to data, which the
// caller must not change afterwards.
func Parse(data []byte, name string, formats ...Format) (*Transcript, error) {
	return parse(data, name, "", formats)
}

func parse(data []byte, name, path string, formats []Format) (*Transcript, error) {
	text, cutShort, err := unpack(data)
	if err != nil {
		return nil, &Error{Name: name, Err: err}
	}
	t, err := readAs(newInput(text, name, path), formats)
	if err == nil && cutShort {
		t.Warnings = slices.Insert(t.Warnings, 0, name+": the compressed data is cut short; reading what comes before")
	}
	return t, err
}

// unpack returns the text of a file, and whether its compressed data ends early.
func unpack(data []byte) (text string, cutShort bool, err error) {
	data, err = decompress(data)
	cutShort = errors.Is(err, io.ErrUnexpectedEOF) && len(data) > 0
	if err != nil && !cutShort {
		return "", false, err
	}
	text, err = decodeText(data)
	return text, cutShort, err
}

// readAll reads up to MaxBytes. A file takes one allocation; a stream is joined
// from chunks only once it is known to be within the limit.
func readAll(r io.Reader) ([]byte, error) {
	next := 64 << 10
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > MaxBytes {
				return nil, tooLarge()
			}
			next = int(info.Size()) + 1
		}
	}
	var chunks [][]byte
	for total := 0; total <= MaxBytes; next = min(total, 4<<20) {
		chunk, err := fill(r, next)
		chunks, total = append(chunks, chunk), total+len(chunk)
		switch {
		case err != nil:
			return nil, err
		case len(chunk) == next || total > MaxBytes:
		case len(chunks) == 1:
			return chunk, nil
		default:
			return bytes.Join(chunks, nil), nil
		}
	}
	return nil, tooLarge()
}

// fill reads size bytes, or fewer at the end of r. Unlike [io.ReadFull], it
// reports io.ErrUnexpectedEOF only when r does.
func fill(r io.Reader, size int) ([]byte, error) {
	buffer := make([]byte, size)
	for n := 0; n < size; {
		read, err := r.Read(buffer[n:])
		n += read
		if errors.Is(err, io.EOF) {
			return buffer[:n], nil
		} else if err != nil {
			return buffer[:n], err
		}
	}
	return buffer, nil
}

// decompress undoes gzip or zstd. Output beyond a first guess is measured before
// it is stored, so a decompression bomb is refused in little memory.
func decompress(data []byte) ([]byte, error) {
	var open func() (io.Reader, error)
	switch {
	case len(data) > MaxBytes:
		return nil, tooLarge()
	case bytes.HasPrefix(data, []byte{0x1f, 0x8b}):
		open = func() (io.Reader, error) { return gzip.NewReader(bytes.NewReader(data)) }
	case bytes.HasPrefix(data, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		// A decoder without concurrency starts no goroutine and needs no Close.
		open = func() (io.Reader, error) {
			return zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		}
	default:
		return data, nil
	}
	stream, err := open()
	if err != nil {
		return nil, err
	}
	guess := min(12*len(data), 48<<20)
	plain, err := fill(stream, guess)
	if err != nil || len(plain) < guess {
		return plain, err
	}
	// An error here comes again, at the same place, in the second pass.
	rest, _ := io.CopyN(io.Discard, stream, MaxBytes)
	if guess+int(rest) > MaxBytes {
		return nil, tooLarge()
	}
	if stream, err = open(); err != nil {
		return nil, err
	}
	return fill(stream, guess+int(rest)+1)
}

// decodeText returns data as valid UTF-8, without a copy if it already is.
func decodeText(data []byte) (string, error) {
	if utf8.Valid(data) {
		return asString(bytes.TrimPrefix(data, []byte(byteOrderMark))), nil
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder()), data)
	return asString(text), err
}
