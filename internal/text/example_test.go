package text_test

import (
	"fmt"

	"github.com/structural-compression/continuum/internal/text"
)

func ExampleBlocks() {
	const reply = "The steps:\n- drop the table\n- rotate the key\n\nNone of this is done."
	for _, b := range text.Blocks(reply, text.Whole(reply)) {
		fmt.Printf("%q lead %d, caveat %d\n", b.Of(reply), b.Lead, b.Caveat)
	}
	// Output:
	// "The steps:" lead -1, caveat 3
	// "- drop the table" lead 0, caveat 3
	// "- rotate the key" lead 0, caveat 3
	// "None of this is done." lead -1, caveat -1
}

func ExampleRange_Clip() {
	const line = "the volume is unsafe to delete"
	fmt.Println(text.Whole(line).Clip(line, 17).Of(line))
	// Output: the volume is
}
