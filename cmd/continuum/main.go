// Continuum compacts agent conversations into cited checkpoints, and exposes
// the solver and the selector that choose what they keep.
//
// Run "continuum help" for the commands. Results go to standard output, and
// progress and warnings to standard error. The exit status is 0 for success,
// 1 for a failure, 2 for wrong usage, and 3 for a refusal to compact or a failed
// verification.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/structural-compression/continuum/internal/secrets"
)

func main() {
	tuneCollector(usualHeap)
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run executes one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	status := exitStatus(err)
	fmt.Fprintln(stderr, "continuum:", secrets.Redact(err.Error()))
	if status == exitUsage {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return status
}
