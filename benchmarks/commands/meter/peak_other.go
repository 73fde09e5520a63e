//go:build !unix

package main

import "os"

// peakBytes returns 0: the peak is only known on Unix.
func peakBytes(*os.ProcessState) float64 { return 0 }
