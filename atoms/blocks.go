package atoms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/structural-compression/continuum/internal/tokens"
)

// blockTokens is the size to which text is grouped: large enough to be read on
// its own, and small enough to be chosen on its own.
const blockTokens = 48

// A block is a piece of text that makes sense whole: a short paragraph, a few
// sentences, a list item or some lines of code.
type block struct {
	start, end int
	shape      shape
	// lead is the block that introduces this one, or none.
	lead int
}

type shape uint8

const (
	paragraph shape = iota
	heading
	listItem
	code
)

// splitBlocks divides the bytes of text from start up to end, read as Markdown.
func splitBlocks(text string, start, end int) []block {
	var blocks []block
	lead, parent := none, none
	for at := start; at < end; {
		line := lineAt(text[:end], at)
		body := strings.TrimSpace(line)
		next := at + len(line)
		if strings.Trim(body, "-|:=*_ ") == "" { // blank, a rule, or a table's divider
			at = next
			continue
		}
		b := block{start: at, shape: shapeOf(body), lead: lead}
		switch {
		case b.shape == code:
			next = fenceEnd(text[:end], next)
		case b.shape == heading:
			b.lead, lead, parent = none, len(blocks), none
		case b.shape == listItem && line[0] <= ' ' && parent != none:
			b.lead = parent
		case b.shape == listItem:
			parent = len(blocks)
		default:
			if parent != none && line[0] > ' ' { // the list has ended, and with it what introduced it
				b.lead, lead = none, none
			}
			next, parent = paragraphEnd(text[:end], next), none
		}
		b.end = next
		if last := len(blocks) - 1; last >= 0 && continues(text, blocks[last], b) && last != lead {
			b.start, b.lead, blocks = blocks[last].start, blocks[last].lead, blocks[:last]
			parent = min(parent, last)
		}
		blocks = appendPieces(blocks, text, b)
		if b.shape == paragraph && announces(text[at:next]) {
			lead = len(blocks) - 1
		} else if b.shape == paragraph && lead != none && blocks[lead].shape != heading {
			lead = none
		}
		at = next
	}
	return blocks
}

// continues reports whether two paragraphs, or two items of a list, are short enough to
// be one block. Choosing among them one by one would shred a thought.
func continues(text string, previous, b block) bool {
	return previous.shape == b.shape && (b.shape == paragraph || b.shape == listItem) && !announces(text[b.start:b.end]) &&
		b.end-previous.start <= 4*blockTokens && tokens.Estimate(text[previous.start:b.end]) <= blockTokens
}

// lineAt returns the line that starts at an offset, with its line break.
func lineAt(text string, at int) string {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return text[at : at+n+1]
	}
	return text[at:]
}

func shapeOf(line string) shape {
	const longestHeading = 100
	afterNumber := strings.TrimLeft(line, "0123456789")
	bold := strings.HasPrefix(line, "**") && strings.Count(line, "**") == 2 && strings.HasSuffix(strings.TrimRight(line, ":："), "**")
	switch {
	case strings.HasPrefix(line, "```"):
		return code
	case len(line) < longestHeading && (bold || line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")):
		return heading
	case line[0] == '|', strings.HasPrefix(line, "- "), strings.HasPrefix(line, "* "), strings.HasPrefix(line, "• "),
		afterNumber != line && (strings.HasPrefix(afterNumber, ". ") || strings.HasPrefix(afterNumber, ") ")):
		return listItem
	}
	return paragraph
}

// announces reports whether text ends by pointing at what follows.
func announces(text string) bool {
	text = strings.TrimRight(text, "* \n")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func fenceEnd(text string, at int) int {
	for at < len(text) {
		line := lineAt(text, at)
		at += len(line)
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			break
		}
	}
	return at
}

func paragraphEnd(text string, at int) int {
	for at < len(text) {
		line := lineAt(text, at)
		if body := strings.TrimSpace(line); body == "" || shapeOf(body) != paragraph {
			break
		}
		at += len(line)
	}
	return at
}

// appendPieces appends b, in several pieces if it is long.
func appendPieces(blocks []block, text string, b block) []block {
	split := sentenceEnds
	if b.shape == code {
		split = lineEnds
	}
	for _, piece := range group(text, b.start, b.end, split) {
		b.start, b.end = piece[0], piece[1]
		blocks = append(blocks, b)
		if b.shape == listItem { // its opening matters most
			b.shape = paragraph
		}
	}
	return blocks
}

// group divides a range of text into trimmed pieces of about blockTokens, at the
// offsets that split gives for it.
func group(text string, start, end int, split func(string) []int) [][2]int {
	var pieces [][2]int
	emit := func(from, to int) {
		if from, to = trim(text, from, to); from < to {
			pieces = append(pieces, [2]int{from, to})
		}
	}
	if tokens.Estimate(text[start:end]) <= blockTokens*1.5 {
		emit(start, end)
		return pieces
	}
	from, at, size := start, start, 0.0
	for _, offset := range split(text[start:end]) {
		for next := start + offset; at < next; {
			// Only an endless sentence or line is cut short.
			unit := prefix(text[at:next], 3*blockTokens)
			unitSize := tokens.Estimate(unit)
			if size > 0 && size+unitSize > blockTokens {
				emit(from, at)
				from, size = at, 0
			}
			at, size = at+len(unit), size+unitSize
		}
	}
	emit(from, end)
	return pieces
}

func lineEnds(text string) []int {
	var ends []int
	for at := 0; at < len(text); {
		at += len(lineAt(text, at))
		ends = append(ends, at)
	}
	return ends
}

// sentenceEnds returns the offsets at which sentences end. A line that was
// wrapped in mid-sentence ends none, so that a negation stays with its verb.
func sentenceEnds(text string) []int {
	var ends []int
	// The segmenter is quadratic in a run of spaces or brackets, so it gets short windows.
	const window = 150 // tokens
	for from := 0; from < len(text); {
		part := prefix(text[from:], window)
		for it := sentences.FromString(part); it.Next(); {
			if end := from + it.End(); end == len(text) || endsSentence(text, end, it.End() == len(part)) {
				ends = append(ends, end)
			}
		}
		from += len(part)
	}
	return ends
}

// endsSentence reports whether a break that the segmenter made at an offset is real. It
// makes one at the edge of each window, whatever is there.
func endsSentence(text string, at int, atEdge bool) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:at])
	final, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(text[max(0, at-blockTokens):at]))
	following, _ := utf8.DecodeRuneInString(text[at:])
	wrapped := last == '\n' && (unicode.IsLetter(final) || final == ',') && unicode.IsLower(following) && !strings.HasSuffix(text[:at], "\n\n")
	midWord := last < utf8.RuneSelf && !unicode.IsSpace(last) // as after the "?" of a URL
	return !wrapped && !midWord && (!atEdge || last == '\n' || strings.ContainsRune(".!?。！？", final))
}

// trim narrows a range of text to leave out the white space at its ends.
func trim(text string, start, end int) (int, int) {
	end = start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
	return end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace)), end
}

// prefix returns the longest start of text within size estimated tokens, ending at
// a line break or a space if one is near. It is not empty unless text is.
func prefix(text string, size float64) string {
	quarters := int(4 * size)
	if len(text) <= quarters*3/4 { // no character costs more than 4/3 of its bytes
		return text
	}
	for i, r := range text {
		if quarters--; tokens.IsCJK(r) {
			quarters -= 3
		}
		if quarters >= 0 || i == 0 {
			continue
		}
		for _, separator := range []byte{'\n', ' '} {
			if at := strings.LastIndexByte(text[:i], separator); at > i/2 {
				return text[:at+1]
			}
		}
		return text[:i]
	}
	return text
}

// fits reports whether text is within size estimated tokens, without reading past that.
func fits(text string, size float64) bool { return len(prefix(text, size)) == len(text) }

// tailStart returns the offset of about the last size bytes of text, at the start
// of a line if one is near, and always at the start of a character.
func tailStart(text string, size int) int {
	at := max(0, len(text)-size)
	if at == 0 {
		return 0
	}
	if n := strings.IndexByte(text[at:], '\n'); 0 <= n && n < size/2 {
		return at + n + 1
	}
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}
