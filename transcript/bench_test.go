package transcript_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/transcript"
)

// benchmarkParse times Parse beside the yardstick, the standard library's
// decoding of the same bytes into any.
func benchmarkParse(b *testing.B, data []byte) {
	for name, parse := range map[string]func() error{
		"parse":     func() error { _, err := transcript.Parse(data, "input"); return err },
		"yardstick": func() error { return unmarshalAll(data) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if err := parse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// unmarshalAll decodes a document, or each of its lines.
func unmarshalAll(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, new(any))
	}
	for line := range bytes.Lines(data) {
		if err := json.Unmarshal(line, new(any)); err != nil {
			return err
		}
	}
	return nil
}

func BenchmarkRealSession(b *testing.B) {
	benchmarkShared(b, "retention", "transcripts", "agentv-01466bf.json.gz")
}

func BenchmarkRealClaudeCodeLog(b *testing.B) {
	benchmarkShared(b, "native", "claude-code.agent-tail-6446af9.jsonl.gz")
}

func BenchmarkRealCodexLog(b *testing.B) {
	benchmarkShared(b, "native", "codex.agentv-f5ae798.jsonl.gz")
}

func benchmarkShared(b *testing.B, elem ...string) {
	b.Helper()
	file, err := os.Open(shareddata.Path(b, elem...))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	data, err := io.ReadAll(plain)
	if err != nil {
		b.Fatal(err)
	}
	benchmarkParse(b, data)
}

func BenchmarkTinyMessages(b *testing.B) {
	const pair = `{"role":"user","content":"go on"},{"role":"assistant","content":"ok"}`
	benchmarkParse(b, []byte("["+strings.Repeat(pair+",", 50_000)+pair+"]"))
}

func BenchmarkHugeMessage(b *testing.B) {
	benchmarkParse(b, []byte(`[{"role":"user","content":"`+strings.Repeat(`不要破坏缓存 keep the cache\n`, 100_000)+`"}]`))
}
