package mtx

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// checkDecimal reports whether the short cut took any of text.
func checkDecimal(t *testing.T, text string) bool {
	got, rest := cutDecimal([]byte(text + "\n"))
	if rest == nil {
		return false
	}
	taken := text[:len(text)+1-len(rest)]
	if want, err := strconv.ParseFloat(taken, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("%q gives %v, want %v; error %v", taken, got, want, err)
	}
	return true
}

func TestDecimalsAreRoundedAsStrconvRoundsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		v := (1 + random.Float64()) * math.Pow(-10, float64(random.IntN(16)-8))
		halfway := (1<<52+random.Uint64N(1<<52))*2 + 1
		for _, text := range []string{
			strconv.FormatFloat(v, 'E', random.IntN(19), 64),
			fmt.Sprint(halfway), fmt.Sprintf("%d.01", halfway), fmt.Sprintf("%de-1", 5*halfway),
			fmt.Sprintf("%de%d", random.Uint64N(1e19), random.IntN(55)-27),
		} {
			if !checkDecimal(t, text) {
				t.Fatalf("%q is not taken", text)
			}
		}
	}
}

func FuzzDecimal(f *testing.F) {
	for _, text := range []string{"", "-", ".", "-0", "0e27", ".5", "5.", "1e", "1e+", "1e-007", "1234567:", "12345678/1", "99999999999999999999"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkDecimal(t, text) })
}
