package tokens

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

func TestFloor(t *testing.T) {
	for text, want := range map[string]float64{
		"":                  0,
		"a":                 0.25,
		"sixteen bytes ok":  4,
		"naïve café":        2.5,
		"压缩上下文":             5,
		"ひらがなとカタカナ":         9,
		"한국어":               3,
		"𠀀":                 1,
		"🙂":                 0.25,
		"\xff\xfe":          0.5,
		"12345678中12345678": 5,
	} {
		if got := Floor(text); got != want {
			t.Errorf("Floor(%q) = %v, want %v", text, got, want)
		}
	}
}

// mixedText returns a seeded mixture of n pieces of several scripts.
func mixedText(seed uint64, n int) string {
	pieces := []string{"we", "'ll", "Retry", " ", "  ", "\n", "\r\n", "1234", "/", "));", "é", "e\u0301", "队列", "。", "큐", "🙂"}
	rng := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	for range n {
		b.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return b.String()
}

func TestFloorAddsUp(t *testing.T) {
	text := mixedText(1, 200)
	for i := range text {
		if sum := Floor(text[:i]) + Floor(text[i:]); sum != Floor(text) {
			t.Fatalf("the parts at byte %d add up to %v, want %v", i, sum, Floor(text))
		}
	}
}

func TestO200kFromManyGoroutines(t *testing.T) {
	var wg sync.WaitGroup
	for text, want := range map[string]float64{"": 0, "hello world": 2, "func main() {}\n": 4, "你好，世界": 3, "<|endoftext|>": 7} {
		wg.Go(func() {
			if got := o200k(text); got != want {
				t.Errorf("o200k(%q) = %v, want %v", text, got, want)
			}
		})
	}
	wg.Wait()
}

func TestChunksDoNotChangeTheCount(t *testing.T) {
	for seed := range uint64(4) {
		text := mixedText(seed, 20*maxChunk)
		want, err := o200kCodec().Count(text)
		if got := o200k(text); err != nil || got != float64(want) {
			t.Errorf("seed %d: %v tokens in chunks, %d at once (error %v)", seed, got, want, err)
		}
	}
}

func TestEndlessWordIsCutBetweenCharacters(t *testing.T) {
	if n := chunkLength(strings.Repeat("队", maxChunk)); n > maxChunk || n < maxChunk-3 || n%3 != 0 {
		t.Errorf("the chunk has %d bytes", n)
	}
}

func BenchmarkCounters(b *testing.B) {
	for _, name := range []string{"estimate", "o200k"} {
		count, _ := ByName(name)
		for shape, unit := range map[string]string{"prose": "Retry the job twice. ", "word": "a", "capitals": "A", "spaces": " ", "blanks": "\n ", "chinese": "重试任务"} {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.Run(name+"/"+shape, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					count(text)
				}
			})
		}
	}
}

func ExampleEstimate() {
	fmt.Println(Estimate("a checkpoint"), Estimate("检查点"), Estimate("3.14, 2.72"), Counter(Estimate).Whole("hello"))
	// Output: 3 3 8 2
}

func ExampleByName() {
	count, _ := ByName("o200k")
	fmt.Println(count("a checkpoint"))
	_, err := ByName("words")
	fmt.Println(err)
	// Output:
	// 2
	// unknown tokenizer "words": want estimate or o200k
}
