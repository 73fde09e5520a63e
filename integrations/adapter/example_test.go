package adapter_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/structural-compression/continuum/integrations/adapter"
)

func ExampleServe() {
	request := `{"op": "describe", "host": "dsh", "config": {"minKeep": -1}}`
	if err := adapter.Serve(context.Background(), strings.NewReader(request), os.Stdout, "v1"); err != nil {
		log.Fatal(err)
	}
	// Output: {"error":{"kind":"config","message":"minKeep: -1 is less than 0"}}
}
