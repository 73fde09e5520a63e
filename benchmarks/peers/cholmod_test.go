//go:build cholmod

package peers_test

import (
	"testing"

	"github.com/structural-compression/continuum/benchmarks/peers"
	"github.com/structural-compression/continuum/kkt/kkttest"
)

func TestCholmodConforms(t *testing.T) { kkttest.RunDefinite(t, peers.Cholmod{}) }
