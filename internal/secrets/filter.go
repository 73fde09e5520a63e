package secrets

import (
	"maps"
	"slices"

	"github.com/structural-compression/continuum/internal/parallel"
)

// A Filter hides the credentials of one conversation, also where they recur with
// nothing to give them away. It is safe for concurrent use. A nil Filter hides
// nothing.
type Filter struct {
	// direct holds what [Find] gave for each long text that the filter learnt from.
	direct map[string][]span
	// values are hidden wherever they stand. It is nil if there are none.
	values *dictionary
}

// NewFilter learns the credentials in texts, on all processors.
func NewFilter(texts []string) *Filter {
	const long = 128 // bytes; a shorter text is searched again as fast as it is stored
	f := &Filter{direct: map[string][]span{}}
	byText := make([][]span, len(texts))
	parallel.For(len(texts), func(i int) { byText[i] = Find(texts[i]) })
	values := map[string]bool{}
	for i, found := range byText {
		if len(texts[i]) >= long {
			f.direct[texts[i]] = found
		}
		for _, s := range found {
			for value := range formsOf(texts[i][s[0]:s[1]]) {
				values[value] = true
			}
		}
	}
	dropNames(values, texts, byText)
	if len(values) > 0 {
		f.values = newDictionary(slices.Collect(maps.Keys(values)))
	}
	return f
}

// Find is like the function [Find], and adds the recurrences of what f has learnt.
// It takes any text, and is fastest on a whole one that f learnt from.
func (f *Filter) Find(text string) [][2]int {
	if f == nil {
		return nil
	}
	found, known := f.direct[text]
	if !known {
		found = Find(text)
	}
	found = slices.Clone(found)
	if f.values == nil {
		return found
	}
	return merge(slices.AppendSeq(found, occurrences(f.values, text)))
}

// Redact returns text with [Mark] in place of each range that [Filter.Find] gives.
func (f *Filter) Redact(text string) string { return replace(text, f.Find(text)) }
