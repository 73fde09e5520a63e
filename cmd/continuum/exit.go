package main

import (
	"errors"

	"github.com/spf13/cobra"
)

const (
	exitFailure = 1
	exitUsage   = 2
	exitRefusal = 3
)

// statusError is an error that chooses the exit status.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// usageError marks err as a mistake on the command line.
func usageError(err error) error { return statusError{err, exitUsage} }

// exitStatus returns the status for err. Commands mark their errors (see
// markFailures), so an unmarked one comes from parsing the command line.
func exitStatus(err error) int {
	if marked, ok := errors.AsType[statusError](err); ok {
		return marked.status
	}
	return exitUsage
}

// markFailures gives the failure status to the errors of cmd and its
// subcommands that have none.
func markFailures(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
	body := cmd.RunE
	if body == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := body(cmd, args)
		if _, marked := errors.AsType[statusError](err); err == nil || marked {
			return err
		}
		return statusError{err, exitFailure}
	}
}
