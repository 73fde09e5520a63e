package retention

import "strings"

// ProbesIn returns the indices of the case's probes whose evidence text quotes.
func (s *Scorer) ProbesIn(text string) []int {
	var found []int
	plain := letters(text)
	for i, spellings := range s.probes {
		for _, spelling := range spellings {
			if spelling != "" && strings.Contains(plain, spelling) {
				found = append(found, i)
				break
			}
		}
	}
	return found
}
