package ledger_test

import (
	"log"
	"os"

	"github.com/structural-compression/continuum/pipeline/ledger"
	"github.com/structural-compression/continuum/transcript"
)

func Example() {
	const path = "../../transcript/testdata/harness-v0.jsonl"
	t, err := transcript.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	if err := ledger.NewReport(ledger.Of(t, path)).WriteTable(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// SESSION   FORMAT   CALLS  UNCACHED  CACHED  OUTPUT  COST  HIT RATE  STEADY HIT RATE
	// 5b840157  harness  6      238       270     30      265   53.1%     90.9%
	//
	// COMPACTION   BACK-END                 REPLACED  OWN COST  RE-READ UNCACHED  RE-READ COST  COST
	// 5b840157@12  continuum deterministic  70        -         50                52            52
	// 5b840157@17  (failed)                 -         -         -                 -             -
	// 5b840157@19  host                     70        15        30                32            47
	//
	// BACK-END   COMPACTIONS  OWN COST  RE-READ COST  MEAN COST
	// continuum  1            -         52            52
	// host       1            15        32            47
	//
	// PRUNING     RESULTS  FREED  RE-READ UNCACHED
	// 5b840157@7  1        36     40
	//
	// Cost is in input tokens: uncached + 0.1 × cached.
}
