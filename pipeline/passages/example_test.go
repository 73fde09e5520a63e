package passages_test

import (
	"context"
	"fmt"
	"log"

	"github.com/structural-compression/continuum/pipeline/passages"
)

// The sentences that follow a match come with it, although they share no word
// with the query.
func Example() {
	manual := []string{
		"Unpack the pump and check it for damage.",
		"Bolt it to a level floor.",
		"Connect the inlet before the outlet.",
		"Frost can crack the housing.",
		"Drain it every autumn.",
		"Leave the plug out until spring.",
		"Replace the seal every two years.",
		"Use only the grease supplied.",
		"Return worn parts to the dealer.",
	}
	kept, err := passages.NewIndex(manual).Select(context.Background(), "How do I guard against frost?", 22, passages.DefaultModel())
	if err != nil {
		log.Fatal(err)
	}
	for _, i := range kept {
		fmt.Println(manual[i])
	}
	// Output:
	// Frost can crack the housing.
	// Drain it every autumn.
	// Leave the plug out until spring.
}

// The request matches the question. Its reply, which shares no word with it, comes next.
func ExampleRank() {
	blocks := []passages.Block{
		{Text: "Which glaze suits the teapots?", Message: 1, Speaker: passages.User},
		{Text: "Celadon, since it never crazes.", Message: 2, Speaker: passages.Reply},
		{Text: "call order item: clay", Message: 3, Speaker: passages.Call},
		{Text: "ordered 20 kg", Message: 4, Speaker: passages.Output},
	}
	chances, err := passages.Rank(context.Background(), blocks, "What glaze did we choose?")
	if err != nil {
		log.Fatal(err)
	}
	for i, chance := range chances {
		if chance > 0.001 {
			fmt.Println(blocks[i].Text)
		}
	}
	// Output:
	// Which glaze suits the teapots?
	// Celadon, since it never crazes.
}
