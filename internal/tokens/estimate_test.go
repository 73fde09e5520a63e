package tokens

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// kindsOfText returns seeded texts that a count of characters misjudges.
func kindsOfText() map[string]string {
	rng := rand.New(rand.NewPCG(7, 7))
	repeat := func(piece func() string) string {
		var b strings.Builder
		for b.Len() < 4000 {
			b.WriteString(piece())
		}
		return b.String()
	}
	runes := func(first, last rune) string {
		return repeat(func() string { return string(first + rng.Int32N(last-first+1)) })
	}
	words := func(list string) string {
		all := strings.Fields(list)
		return repeat(func() string { return " " + all[rng.IntN(len(all))] })
	}
	return map[string]string{
		"decimals": repeat(func() string { return fmt.Sprintf("%8.2f,%d\n", 99*rng.NormFloat64(), rng.Uint32()) }),
		"hashes":   repeat(func() string { return fmt.Sprintf("%016x%016x\n", rng.Uint64(), rng.Uint64()) }),
		"base 64":  base64.StdEncoding.EncodeToString([]byte(runes(0, 0x7FF))),
		"code":     repeat(func() string { return fmt.Sprintf("%6d\tif err := db.Ping(ctx); err != nil {\n", rng.IntN(999)) }),
		"letters":  runes('a', 'z'), "ASCII": runes(' ', '~'), "emoji": runes(0x1F300, 0x1F64F), "rare Han": runes(0x3400, 0x9FFF),
		"Braille": runes(0x2800, 0x28FF), "Tibetan": runes(0xF40, 0xF6A), "Cherokee": runes(0x13A0, 0x13F4),
		"Finnish": words("käyttäjä tiedostoa ei löytynyt hakemistosta yhteys katkesi odottamatta yritä myöhemmin uudelleen"),
		"Hindi":   words("फ़ाइल नहीं मिली कृपया दोबारा कोशिश करें संपर्क टूट गया निर्देशिका"),
		"Greek":   words("το αρχείο δεν βρέθηκε δοκιμάστε ξανά αργότερα η σύνδεση διακόπηκε"),
	}
}

func TestEstimateFollowsTheKindOfText(t *testing.T) {
	for kind, text := range kindsOfText() {
		exact := o200k(text)
		t.Logf("%s: estimate %.2f, floor %.2f", kind, Estimate(text)/exact, Floor(text)/exact)
		if got := Estimate(text); got < 0.95*exact || got > max(1.08*exact, Floor(text)) {
			t.Errorf("%s: estimated %.0f tokens of %.0f", kind, got, exact)
		}
	}
}

func TestEstimateIsNeverUnderTheFloor(t *testing.T) {
	const prose = "Everything considered, the implementation remains straightforward."
	if got := Estimate(prose); got != Floor(prose) || approximate(prose) >= got {
		t.Errorf("estimate %v, floor %v, approximation %v", got, Floor(prose), approximate(prose))
	}
}

func TestLinesAddUpToAboutTheWhole(t *testing.T) {
	for kind, text := range kindsOfText() {
		sum := 0.0
		for line := range strings.Lines(text) {
			sum += Estimate(line)
		}
		if whole := Estimate(text); sum < 0.99*whole || sum > 1.03*whole {
			t.Errorf("%s: the lines have %.0f tokens, the whole %.0f", kind, sum, whole)
		}
	}
}

func FuzzEstimate(f *testing.F) {
	f.Add(strings.Repeat("a", windowSize-1))
	f.Add(strings.Repeat(" \xff1", windowSize))
	f.Fuzz(func(t *testing.T, text string) {
		if got := Estimate(text); got < Floor(text) || got > letterSplit*float64(len(text)) {
			t.Errorf("%v tokens in %d bytes", got, len(text))
		}
	})
}
