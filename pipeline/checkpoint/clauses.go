package checkpoint

import (
	"slices"
	"strconv"
	"strings"
)

// A clause puts one field of a T into words, and reads it back.
type clause[T any] struct {
	// write returns "" if the field says nothing.
	write func(*T) string
	// read reports whether the words are this clause's.
	read func(*T, string) bool
}

const clauseSeparator = ", "

func writeClauses[T any](clauses []clause[T], value *T) string {
	var parts []string
	for _, c := range clauses {
		if words := c.write(value); words != "" {
			parts = append(parts, words)
		}
	}
	return strings.Join(parts, clauseSeparator)
}

// readClauses reports whether some clause takes each part of the words.
func readClauses[T any](clauses []clause[T], value *T, words string) bool {
	return words == "" || !slices.ContainsFunc(strings.Split(words, clauseSeparator), func(part string) bool {
		return !slices.ContainsFunc(clauses, func(c clause[T]) bool { return c.read(value, part) })
	})
}

func flag[T any](phrase string, field func(*T) *bool) clause[T] {
	return choice("", map[bool]string{true: phrase}, field)
}

// choice words a value by a table.
func choice[T any, V comparable](prefix string, phrases map[V]string, field func(*T) *V) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if phrase, ok := phrases[*field(t)]; ok {
				return prefix + phrase
			}
			return ""
		},
		read: func(t *T, words string) bool {
			for value, phrase := range phrases {
				if words == prefix+phrase {
					*field(t) = value
					return true
				}
			}
			return false
		},
	}
}

// word puts a text after a prefix.
func word[T any](prefix string, field func(*T) *string) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if *field(t) == "" {
				return ""
			}
			return prefix + *field(t)
		},
		read: func(t *T, words string) bool {
			value, ok := strings.CutPrefix(words, prefix)
			if ok {
				*field(t) = value
			}
			return ok
		},
	}
}

// number puts a positive number after a prefix.
func number[T any](prefix string, field func(*T) *int) clause[T] {
	return positive(func(n int) string { return prefix + strconv.Itoa(n) }, prefix, field)
}

// count words a positive number of things, as "1 edit since" or "3 edits since".
func count[T any](noun, suffix string, field func(*T) *int) clause[T] {
	return positive(func(n int) string { return counted(n, noun) + suffix }, "", field)
}

// atLeast is count for things of which there may be more than the log shows.
func atLeast[T any](noun, suffix string, field func(*T) *int) clause[T] {
	const prefix = "at least "
	return positive(func(n int) string { return prefix + counted(n, noun) + suffix }, prefix, field)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// positive is the clause of a phrase whose number follows a prefix.
func positive[T any](phrase func(int) string, prefix string, field func(*T) *int) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if *field(t) <= 0 {
				return ""
			}
			return phrase(*field(t))
		},
		read: func(t *T, words string) bool {
			digits, _, _ := strings.Cut(strings.TrimPrefix(words, prefix), " ")
			n := citation(digits)
			if n == 0 || phrase(n) != words {
				return false
			}
			*field(t) = n
			return true
		},
	}
}
