// Meter runs a command and prints, after its output and on a last line, the
// elapsed and processor time in nanoseconds and the peak resident memory in bytes.
//
//	meter TIMEOUT COMMAND [ARG...]
//
// It is a program of its own because Linux starts a child's peak at its parent's,
// and the benchmark, which generates the inputs, is large.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, stdout io.Writer) error {
	if len(args) < 2 {
		return errors.New("usage: meter TIMEOUT COMMAND [ARG...]")
	}
	timeout, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[1], args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, os.Stderr
	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if ctx.Err() != nil {
		return fmt.Errorf("stopped after %v", timeout)
	}
	if err != nil {
		return err
	}
	state := cmd.ProcessState
	_, err = fmt.Fprintf(stdout, "\n%d %d %.0f", elapsed, state.UserTime()+state.SystemTime(), peakBytes(state))
	return err
}
