package secrets

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Filter hides the credentials of one conversation, also where they recur with
// nothing to give them away. It is safe for concurrent use. A nil Filter hides
// nothing.
type Filter struct {
	// direct holds what [Find] gave for each text that the filter learnt from.
	direct map[string][]span
	// values are hidden wherever they stand. It is nil if there are none.
	values *dictionary
}

// NewFilter learns the credentials in texts, on all processors.
func NewFilter(texts []string) *Filter {
	f := &Filter{direct: make(map[string][]span, len(texts))}
	evidence := map[string]bool{}
	for i, found := range findInEach(texts) {
		f.direct[texts[i]] = found
		for _, s := range found {
			for value := range formsOf(texts[i][s[0]:s[1]]) {
				evidence[value] = true
			}
		}
	}
	f.dropNames(evidence)
	if len(evidence) > 0 {
		f.values = newDictionary(slices.Collect(maps.Keys(evidence)))
	}
	return f
}

func findInEach(texts []string) [][]span {
	const batch = 16
	found := make([][]span, len(texts))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (len(texts)+batch-1)/batch) {
		workers.Go(func() {
			for end := 0; end < len(texts); {
				end = int(taken.Add(batch))
				for i := end - batch; i < min(end, len(texts)); i++ {
					found[i] = Find(texts[i])
				}
			}
		})
	}
	workers.Wait()
	return found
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
