package pipeline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

func ExampleCompact() {
	t, err := transcript.ReadFile("../internal/sample/session.json")
	if err != nil {
		log.Fatal(err)
	}
	cfg := pipeline.DefaultConfig()
	cfg.Budget = 2000
	result, err := pipeline.Compact(context.Background(), t, cfg)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("fits:", result.Audit.Tokens <= 2000)
	fmt.Println("quotes verbatim:", result.Audit.Certificate.QuotesVerbatim)
	// Output:
	// fits: true
	// quotes verbatim: true
}

// A span is extracted and solved once, however many thresholds are tried.
func ExamplePrepare() {
	t, err := transcript.ReadFile("../internal/sample/session.json")
	if err != nil {
		log.Fatal(err)
	}
	ctx, cfg := context.Background(), pipeline.DefaultConfig()
	cfg.Budget = 6000
	span, err := pipeline.Prepare(ctx, t, cfg)
	if err != nil {
		log.Fatal(err)
	}
	var kept []int
	for _, threshold := range []float64{0.01, 0.5} {
		cfg.SelectionThreshold = &threshold
		result, err := span.Compact(ctx, cfg)
		if err != nil {
			log.Fatal(err)
		}
		kept = append(kept, result.Audit.Kept)
	}
	fmt.Println("a higher threshold keeps less:", kept[1] < kept[0])
	// Output: a higher threshold keeps less: true
}
