// Package shareddata finds third-party data that tests may read but that the
// project does not ship. It lives in a folder named shared beside the checkout.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file or folder of the data, and skips the test if
// it is absent.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("third-party data is absent: %v", err)
	}
	return path
}
