package text

import "strings"

// A Block is a sentence or a few lines, which can be quoted together with its lead and its caveat.
type Block struct {
	Range
	// Lead is the index of the earlier block that introduces this one, or [None].
	// Without it the block may mean something else: an item of "Not done:" is one.
	Lead int
	// Caveat is the index of the later block that takes this one back, as "None of this
	// is done" does, or [None].
	Caveat int
	// Introduces reports that the block is incomplete without the next, as a heading is.
	Introduces bool
	Shape      Shape
}

// A Shape is the form that a block has.
type Shape uint8

// The shapes.
const (
	Sentence Shape = iota
	Heading
	Item // of a list
	Row  // of a table
	Code
)

// The sizes of blocks, in bytes.
const (
	usualBlock   = 120
	longestBlock = 480
	// longestLabel bounds a line that serves as a title.
	longestLabel = 80
)

// A blockList collects the blocks of a text.
type blockList struct {
	s      string
	blocks []Block
}

// newBlockList returns a list with room for a block on each line of some ranges of s.
func newBlockList(s string, ranges []Range) blockList {
	const shortestUsual = 16 // bytes
	room := 0
	for _, r := range ranges {
		room += 1 + min(strings.Count(r.Of(s), "\n"), r.Len()/shortestUsual)
	}
	return blockList{s, make([]Block, 0, room)}
}

// last returns the index of the latest block, or None.
func (l *blockList) last() int { return len(l.blocks) - 1 }

func (l *blockList) text(block int) string { return l.blocks[block].Of(l.s) }

// add appends r, and returns the index of its first block or None. An overlong range
// becomes several, each led by the one before, so that only its end can be cut off.
func (l *blockList) add(r Range, shape Shape, lead int) (first int) {
	first = None
	for r = r.Trim(l.s); r.Len() > 0; r = r.Trim(l.s) {
		part := r.Clip(l.s, longestBlock)
		if part.Len() == 0 { // an endless word
			break
		}
		introduces := shape != Code && endsInColon(part.Of(l.s))
		l.blocks = append(l.blocks, Block{Range: part, Shape: shape, Lead: lead, Caveat: None, Introduces: introduces})
		lead, r.Start = l.last(), part.End
		if first == None {
			first = lead
		}
	}
	return first
}

// qualify makes a block the caveat of those from first on that lie before it and have none.
func (l *blockList) qualify(first, caveat int) {
	for i := first; i < caveat; i++ {
		if l.blocks[i].Caveat == None {
			l.blocks[i].Caveat = caveat
		}
	}
}
