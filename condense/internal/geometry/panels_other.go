//go:build !amd64 || purego

package geometry

func panelDistances(distances, x, panels []float32) { portableDistances(distances, x, panels) }
