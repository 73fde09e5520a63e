//go:build amd64 && !purego

package kernel

import "testing"

// eachVersion runs a test on every version of the kernels that this processor has.
func eachVersion(t *testing.T, test func(t *testing.T)) {
	avx2, avx512 := hasAVX2, hasAVX512
	defer func() { hasAVX2, hasAVX512 = avx2, avx512 }()
	t.Run("best", test)
	hasAVX512 = false
	t.Run("without AVX-512", test)
	hasAVX2 = false
	t.Run("Go", test)
}
