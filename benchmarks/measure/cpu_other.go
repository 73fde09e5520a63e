//go:build !unix

package measure

import "errors"

// CPUClock is only available on Unix.
func CPUClock() (Clock, error) { return nil, errors.New("processor time is only measured on Unix") }
