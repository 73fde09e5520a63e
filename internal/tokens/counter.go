// Package tokens measures text in model tokens, by estimate or exactly.
package tokens

import (
	"fmt"
	"math"
)

// A Counter returns the size of text in tokens. The size may be fractional, so
// that rounding does not pile up over many small pieces.
type Counter func(text string) float64

// Whole returns the size of text, rounded up.
func (c Counter) Whole(text string) int { return int(math.Ceil(c(text))) }

// ByName returns the counter called "estimate" or "o200k". Both are safe for
// concurrent use.
func ByName(name string) (Counter, error) {
	switch name {
	case "estimate":
		return Estimate, nil
	case "o200k":
		return o200k, nil
	}
	return nil, fmt.Errorf("unknown tokenizer %q: want estimate or o200k", name)
}
