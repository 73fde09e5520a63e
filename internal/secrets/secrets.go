// Package secrets finds and hides credentials in text.
//
// It knows three signs: a value's own shape, such as a vendor's key format from the
// rules of gitleaks; the words before it, such as "password:"; and, with a [Filter],
// that the same value was found elsewhere in the conversation. A secret with none
// of them is missed. Time is linear in the text.
package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// Mark stands where a credential was left out.
const Mark = "⟦secret⟧"

// span is a half-open range of bytes. The zero span means no match.
type span = [2]int

// Find returns the byte ranges of the credentials in text: half-open, sorted
// and disjoint. A range never splits a character.
func Find(text string) [][2]int { return merge(appendCued(appendShaped(nil, text), text)) }

// merge sorts found in place, and joins the ranges that touch.
func merge(found []span) []span {
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a[0], b[0]) })
	merged := found[:0]
	for _, s := range found {
		if last := len(merged) - 1; last >= 0 && s[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], s[1])
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Redact returns text with Mark in place of each credential.
func Redact(text string) string { return replace(text, Find(text)) }

func replace(text string, found []span) string {
	if len(found) == 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	done := 0
	for _, s := range found {
		b.WriteString(text[done:s[0]])
		b.WriteString(Mark)
		done = s[1]
	}
	b.WriteString(text[done:])
	return b.String()
}
