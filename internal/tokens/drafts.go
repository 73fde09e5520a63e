package tokens

import (
	"strings"
	"sync"
)

// ForDrafts is [ByName] for a series of lists that differ in a few items. It gives the same
// sizes, but counts each item only once, and keeps the texts that it has seen.
func ForDrafts(name string) (Counter, error) {
	if name == "estimate" {
		count := remembering(approximate)
		return func(text string) float64 { return max(Floor(text), count(text)) }, nil
	}
	count, err := ByName(name)
	if err != nil {
		return nil, err
	}
	return remembering(count), nil
}

// remembering cuts a text before each item of a list, which no token reaches across.
func remembering(count Counter) Counter {
	var mu sync.Mutex
	sizes := map[string]float64{}
	return func(text string) float64 {
		mu.Lock()
		defer mu.Unlock()
		total := 0.0
		for text != "" {
			end := len(text)
			if at := strings.Index(text, "\n- "); at >= 0 {
				end = at + 1
			}
			size, known := sizes[text[:end]]
			if !known {
				size = count(text[:end])
				sizes[text[:end]] = size
			}
			total, text = total+size, text[end:]
		}
		return total
	}
}
