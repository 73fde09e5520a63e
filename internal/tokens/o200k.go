package tokens

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// o200kCodec builds the vocabulary on first use.
var o200kCodec = sync.OnceValue(codec.NewO200kBase)

// maxChunk bounds what the tokenizer sees at once. It needs some 40 bytes of
// memory for each byte of a word, and quadratic time for a run of indented blank lines.
const maxChunk = 2 << 10

// o200k counts the tokens of the o200k_base encoding. It can be a token off
// wherever maxChunk bytes pass without a word or number ending, and the library
// can count one too many for a line that holds only white space.
func o200k(text string) float64 {
	total := 0
	for len(text) > 0 {
		n := chunkLength(text)
		// Count fails only in strict mode or on a match timeout, and neither is set.
		count, _ := o200kCodec().Count(text[:n])
		total += count
		text = text[n:]
	}
	return float64(total)
}

// chunkLength returns the length of the first chunk of text. It ends a chunk
// where a word or number ends, which no token reaches across.
func chunkLength(text string) int {
	if len(text) <= maxChunk {
		return len(text)
	}
	limit := maxChunk
	for limit > maxChunk-utf8.UTFMax && !utf8.RuneStart(text[limit]) {
		limit--
	}
	next, _ := utf8.DecodeRuneInString(text[limit:])
	for i := limit; i > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		endsWord := unicode.IsLetter(r) && !unicode.IsLetter(next) && !unicode.IsMark(next) && next != '\''
		if endsWord || unicode.IsNumber(r) && !unicode.IsNumber(next) {
			return i
		}
		i, next = i-size, r
	}
	return limit
}
