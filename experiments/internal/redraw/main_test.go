package main

import (
	"testing"

	"github.com/structural-compression/continuum/experiments/report"
)

func TestSplice(t *testing.T) {
	table := report.Table{Name: "sizes", Note: "In tokens.", Cells: [][]string{{"a", "b"}, {"1", "2"}}}
	const want = "top\n<!-- sizes -->\nIn tokens.\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n<!-- /sizes -->\nend"
	if got, err := splice("top\n<!-- sizes -->old<!-- /sizes -->\nend", table); got != want {
		t.Errorf("got %q, error %v", got, err)
	}
	if _, err := splice("<!-- sizes --> never closed", table); err == nil {
		t.Error("a page without the closing comment was accepted")
	}
}
