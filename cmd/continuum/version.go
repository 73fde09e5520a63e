package main

import "runtime/debug"

// version returns the module version that the Go toolchain stamped on the
// binary: a tag, or a pseudo-version that names the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
