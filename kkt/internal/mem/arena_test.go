package mem

import (
	"slices"
	"testing"
)

func TestAnArenaLendsArraysApart(t *testing.T) {
	a := &Arena{block: slices.Repeat([]byte{0xff}, 1024)}
	var lent [][]int32
	for n := range 40 { // the later ones find no room
		s := Zeros[int32](a, n)
		if len(s) != n || cap(s) != n || slices.ContainsFunc(s, func(v int32) bool { return v != 0 }) {
			t.Fatalf("%d zeros are %v, with room for %d", n, s, cap(s))
		}
		lent = append(lent, append(s[:0], slices.Repeat([]int32{int32(n)}, n)...))
	}
	for n, s := range lent {
		if !slices.Equal(s, slices.Repeat([]int32{int32(n)}, n)) {
			t.Errorf("array %d was overwritten: %v", n, s)
		}
	}
	if a.used == 0 || a.missed == 0 {
		t.Errorf("%d bytes were lent, and %d missed", a.used, a.missed)
	}
}
