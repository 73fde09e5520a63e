// Package page lets a program that measures something write its table into the manual,
// between the comments <!-- NAME --> and <!-- /NAME -->.
package page

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// Row returns a line of a Markdown table.
func Row(cells ...string) string {
	var b strings.Builder
	for _, cell := range cells {
		b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return b.String() + "|\n"
}

// Table returns a Markdown table whose first row is its head.
func Table(rows ...[]string) string {
	var b strings.Builder
	for i, cells := range rows {
		b.WriteString(Row(cells...))
		if i == 0 {
			b.WriteString(Row(slices.Repeat([]string{"---"}, len(cells))...))
		}
	}
	return b.String()
}

// Check reports whether the page has the comments for each name. A program asks before it measures.
func Check(path string, names ...string) error {
	parts := map[string]string{}
	for _, name := range names {
		parts[name] = ""
	}
	_, err := spliced(path, parts)
	return err
}

// Rewrite puts each part between the comments with its name. It changes all of them or none.
func Rewrite(path string, parts map[string]string) error {
	text, err := spliced(path, parts)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

func spliced(path string, parts map[string]string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text := string(data)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		opening, closing := "<!-- "+name+" -->", "<!-- /"+name+" -->"
		before, rest, _ := strings.Cut(text, opening)
		_, after, found := strings.Cut(rest, closing)
		if !found {
			return "", fmt.Errorf("%s: no %s followed by %s", path, opening, closing)
		}
		text = before + opening + "\n" + parts[name] + closing + after
	}
	return text, nil
}
