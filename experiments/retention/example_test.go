package retention_test

import (
	"fmt"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/transcript"
)

func Example() {
	t := &transcript.Transcript{Messages: []transcript.Message{
		{Kind: transcript.Request, Text: "Why does the import hang?"},
		{Kind: transcript.Result, Text: "store/lock.go:41: acquireLease waits on lease_table for as long as it takes"},
		{Kind: transcript.Assistant, Text: "I will give acquireLease in store/lock.go a deadline."},
	}}
	c := retention.Cut(t, 1)[0]
	score := retention.NewScorer(c).Score("user: Why does the import hang? See store/lock.go.")
	fmt.Println(c.Identifiers)
	fmt.Printf("identifiers %+v, requests %+v\n", score.Identifiers, score.Requests)
	// Output:
	// [acquireLease store/lock.go]
	// identifiers {Kept:1 Of:2}, requests {Kept:1 Of:1}
}
