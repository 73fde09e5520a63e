package shell_test

import (
	"fmt"

	"github.com/structural-compression/continuum/internal/shell"
)

func ExampleParse() {
	script := shell.Parse("cd pump && go test | tail || rm old.go # and main.go")
	for _, c := range script.Commands {
		fmt.Printf("%v in %q, sure: %t\n", c.Words, c.Dir, c.Reach == shell.Always)
	}
	// Output:
	// [cd pump] in "", sure: true
	// [go test] in "pump", sure: true
	// [tail] in "pump", sure: true
	// [rm old.go] in "pump", sure: false
}
