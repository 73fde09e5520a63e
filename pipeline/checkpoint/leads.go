package checkpoint

import (
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// stranded returns the blocks of prose whose lead-in negates them, as "Not done:" does, and
// is not among what is shown of the source.
func stranded(source, shown string) []text.Range {
	const longest = 16 << 10 // bytes; a longer text is not divided as a whole
	const near = 1000        // bytes; a lead-in further off may lie outside the end of a text that is divided alone
	if len(source) > longest {
		return nil
	}
	var ranges []text.Range
	blocks := text.Blocks(source, text.Whole(source))
	for _, b := range blocks {
		if b.Lead == text.None || !blocks[b.Lead].Introduces || b.End-blocks[b.Lead].Start > near {
			continue
		}
		if lead := blocks[b.Lead].Of(source); text.Negations.In(lead) && !hasAnEnd(shown, lead) {
			ranges = append(ranges, b.Range)
		}
	}
	return ranges
}

// hasAnEnd reports whether shown has either end of a block. A path or a credential may be hidden between them.
func hasAnEnd(shown, block string) bool {
	const end = 16 // bytes
	return strings.Contains(shown, text.Head(block, end)) || strings.Contains(shown, block[max(0, len(block)-end):])
}

// shownOf returns all that a document quotes of an entry's message and speaker, which may lie in several sections.
func (d *Document) shownOf(e *Entry) string {
	var b strings.Builder
	for i := range d.Entries {
		if other := &d.Entries[i]; other.Seq == e.Seq && other.Speaker == e.Speaker {
			b.WriteString(other.Text + "\n")
		}
	}
	return normalised(b.String())
}
