//go:build unix

package measure

import (
	"syscall"
	"time"
)

// CPUClock returns a clock of the processor time of all the process's threads,
// which other programs disturb less than elapsed time.
func CPUClock() (Clock, error) {
	var usage syscall.Rusage
	return func() time.Duration {
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it was tried below
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}, syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
}
