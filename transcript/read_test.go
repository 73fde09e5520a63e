package transcript_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/structural-compression/continuum/transcript"
)

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

// zstdFrames compresses each line into a frame of its own, as the Harness does.
func zstdFrames(t testing.TB, text string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	var out []byte
	for line := range strings.Lines(text) {
		out = encoder.EncodeAll([]byte(line), out)
	}
	return string(out)
}

func TestResavedFormsReadTheSame(t *testing.T) {
	utf16 := func(text string, order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	for name, input := range fixtures(t) {
		var indented bytes.Buffer
		for decoder := json.NewDecoder(strings.NewReader(input)); decoder.More(); {
			var record json.RawMessage
			if err := errors.Join(decoder.Decode(&record), json.Indent(&indented, record, "", "\t")); err != nil {
				t.Fatal(err)
			}
		}
		want := outline(parse(t, input).Messages)
		for form, resaved := range map[string]string{
			"BOM":         "\uFEFF" + input,
			"UTF-16LE":    utf16(input, unicode.LittleEndian),
			"UTF-16BE":    utf16(input, unicode.BigEndian),
			"CRLF":        strings.ReplaceAll(input, "\n", "\r\n"),
			"CR":          strings.ReplaceAll(input, "\n", "\r"),
			"blank lines": "\n" + strings.ReplaceAll(input, "\n", "\n \n"),
			"indented":    indented.String(),
			"gzip":        gzipped(t, input),
			"dense gzip":  gzipped(t, input+strings.Repeat(" ", 1<<18)),
			"zstd":        zstdFrames(t, input),
		} {
			read, err := transcript.Read(iotest.HalfReader(strings.NewReader(resaved)), name)
			if err != nil || outline(read.Messages) != want || len(read.Warnings) > 0 {
				t.Errorf("%s as %s differs: %v", name, form, err)
			}
		}
	}
}

func TestSkippedInputIsReported(t *testing.T) {
	log := fixtures(t)["pi.jsonl"]
	header, entries, _ := strings.Cut(log, "\n")
	frames := zstdFrames(t, log+`{"type":"label","label":"in the last frame"}`)
	for input, warning := range map[string]string{
		log + `{"type":"mess`:       "input: line 11, column 14: invalid JSON: it is cut short; skipped a torn last line",
		log + `{"type":"` + "不"[:2]: "skipped a torn last line",
		log + `{"type":"message","id":"x","parentId":"9","message":{"role":"oracle"}}`: "line 11, column 1: skipped a message with an unknown role",
		"// a\n# b\n" + log:                 "input: line 1, column 1: skipped a comment line and 1 more",
		header + "\n{\"type\"!\n" + entries: "line 2, column 8: invalid JSON: invalid character '!' after object key; skipped a damaged line",
		frames[:len(frames)-20]:             "the compressed data is cut short",
	} {
		read := parse(t, input)
		if len(read.Warnings) != 1 || !strings.Contains(read.Warnings[0], warning) {
			t.Errorf("warnings %q, want %q", read.Warnings, warning)
		}
		if outline(read.Messages) != outline(parse(t, log).Messages) {
			t.Errorf("with %q the rest is\n%s", warning, outline(read.Messages))
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	const hello = `{"role":"user","content":"héllo"}`
	for input, want := range map[string]string{
		"":                                  "input: not a conversation in a known format: the input is empty",
		"Dear diary":                        "line 1, column 1: not a conversation in a known format: expected a JSON object or array. These are read: the logs of Claude Code",
		"42":                                "line 1, column 1: not a conversation",
		`{"name":"kiln"}`:                   `line 1, column 1: not a conversation in a known format: expected a message with a "role"`,
		"[" + hello + ",\n 7]":              "line 2, column 2: not a conversation",
		"[" + hello + ",]":                  "line 1, column 36: invalid JSON: invalid character ']'",
		"[" + hello:                         "line 1, column 35: invalid JSON: it is cut short",
		"[" + hello + "]\n[]":               "line 2, column 1: more text follows",
		hello + "\n{oops}\n" + hello:        "line 2, column 2: invalid JSON",
		`[{"role":"wizard"}]`:               `line 1, column 2: not a conversation in a known format: unknown role "wizard"`,
		`[{"role":"user","body":[]}]`:       `no "content"`,
		`[{"role":"user","content":1}]`:     `"content" is neither`,
		`[{"messages":[]},{"messages":[]}]`: "give one at a time",
		"[\x00{\x00":                        "UTF-16",
		"\x1f\x8bnot really gzip":           "input: gzip: invalid header",
	} {
		_, err := transcript.Parse([]byte(input), "input")
		if _, typed := errors.AsType[*transcript.Error](err); !typed || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", input, err, want)
		}
	}
}

func TestBrokenCharactersAreReplaced(t *testing.T) {
	for _, prefix := range []string{"", "\uFEFF"} {
		got := parse(t, prefix+`[{"role":"user","content":"a\ud83d b`+"\xff"+` \ude00 \ud83d\ude00"}]`).Messages[0].Text
		if want := "a\uFFFD b\uFFFD \uFFFD 😀"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func isLimit(err error) bool {
	_, ok := errors.AsType[*transcript.LimitError](err)
	return ok
}

func TestNestingLimit(t *testing.T) {
	message := func(depth int) string {
		return `{"role":"user","content":"[[[","x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for _, depth := range []int{transcript.MaxDepth, transcript.MaxDepth + 1, 100_000} {
		for _, input := range []string{message(depth), "[" + message(depth-1) + "]", message(2) + "\n" + message(depth)} {
			_, err := transcript.Parse([]byte(input), "input")
			if past := depth > transcript.MaxDepth; isLimit(err) != past || !past && err != nil {
				t.Errorf("depth %d: error %v", depth, err)
			}
		}
	}
}

func TestOversizedInputIsRefusedInLittleMemory(t *testing.T) {
	sparse := filepath.Join(t.TempDir(), "sparse")
	if err := errors.Join(os.WriteFile(sparse, nil, 0o600), os.Truncate(sparse, transcript.MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	block := strings.Repeat(" ", 1<<20)
	gzipBomb, zstdBomb := strings.Repeat(gzipped(t, block), 513), strings.Repeat(zstdFrames(t, block), 513)
	for name, read := range map[string]func() (*transcript.Transcript, error){
		"file": func() (*transcript.Transcript, error) { return transcript.ReadFile(sparse) },
		"gzip": func() (*transcript.Transcript, error) { return transcript.Parse([]byte(gzipBomb), "bomb") },
		"zstd": func() (*transcript.Transcript, error) { return transcript.Parse([]byte(zstdBomb), "bomb") },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read()
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !isLimit(err) || allocated > 64<<20 {
			t.Errorf("%s: error %v after allocating %d bytes", name, err, allocated)
		}
	}
}

// lineCounter is a format that takes any JSON, and fails at its third record.
type lineCounter struct{}

var errThird = errors.New("a third record")

func (lineCounter) Name() string { return "lines" }

func (lineCounter) Recognizes(*transcript.Input) bool { return true }

func (lineCounter) Read(in *transcript.Input, b *transcript.Builder) error {
	records := slices.Collect(in.Records())
	if len(records) > 2 {
		return errThird
	}
	for _, record := range records {
		b.Add(transcript.Message{Kind: transcript.Request, Text: record + "\xff"})
	}
	return nil
}

func TestACallersFormatComesFirst(t *testing.T) {
	read, err := transcript.Parse([]byte(`{"messages":[{"role":"user"}]}`), "input", lineCounter{})
	if err != nil || read.Format != "lines" || read.Messages[0].Text != `{"role":"user"}`+"\uFFFD" {
		t.Errorf("read %+v, error %v", read, err)
	}
	_, err = transcript.Parse([]byte(`["one message","and another","and a third"]`), "input", lineCounter{})
	if _, typed := errors.AsType[*transcript.Error](err); !typed || !errors.Is(err, errThird) {
		t.Errorf("error %v", err)
	}
}
