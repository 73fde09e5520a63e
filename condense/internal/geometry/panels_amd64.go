//go:build !purego

package geometry

import "golang.org/x/sys/cpu"

//go:noescape
func avxDistances(distances, x, panels []float32)

func panelDistances(distances, x, panels []float32) {
	if cpu.X86.HasAVX {
		avxDistances(distances, x, panels)
	} else {
		portableDistances(distances, x, panels)
	}
}
