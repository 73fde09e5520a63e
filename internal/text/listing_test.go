package text_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/text"
)

func TestANumberedListingHasTheBlocksOfItsDocument(t *testing.T) {
	const document = "# Plan\n\nNot done yet:\n- the index\n- the parser\n\n3 shops wait."
	want := text.Blocks(document, text.Whole(document))
	for _, format := range []string{"%6d→%s\n", "%d\t%s\n", "%05d| %s\n", "%d: %s\n", "%[2]s\n"} {
		var b strings.Builder
		for i, line := range strings.Split(document, "\n") {
			fmt.Fprintf(&b, format, i+1, line)
		}
		listing := b.String()
		got := text.BlocksOfListing(listing, text.Whole(listing), len(listing), 0)
		if len(got) != len(want) {
			t.Fatalf("%q: got %d blocks, want %d", format, len(got), len(want))
		}
		for i, block := range got {
			if block.Of(listing) != want[i].Of(document) || block.Lead != want[i].Lead || block.Shape != want[i].Shape {
				t.Errorf("%q: block %d is %q, %+v; want %q, %+v", format, i, block.Of(listing), block, want[i].Of(document), want[i])
			}
		}
	}
}

func FuzzBlocksOfListing(f *testing.F) {
	f.Add("     1→# Plan\n     2→\n     3→- a\n4\t  b\n5: | c |\n6|", uint8(20), uint8(30))
	f.Fuzz(func(t *testing.T, s string, head, tail uint8) {
		if !utf8.ValidString(s) {
			return
		}
		r, end := text.Whole(s), 0
		for i, b := range text.BlocksOfListing(s, r, int(head), int(tail)) {
			if b.Start < end || b.Len() <= 0 || !r.Contains(b.Range) || text.InsideWord(s, b.Start) || text.InsideWord(s, b.End) {
				t.Fatalf("block %d of %q is %+v", i, s, b)
			}
			end = b.End
		}
	})
}
