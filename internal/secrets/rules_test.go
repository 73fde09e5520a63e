package secrets

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
)

// writeSample writes a random text that matches re.
func writeSample(b *strings.Builder, re *syntax.Regexp, rng *rand.Rand) {
	switch re.Op {
	case syntax.OpLiteral:
		b.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], ' '); r <= min(re.Rune[i+1], '~'); r++ {
				if r != '\\' { // two rules allow for escapes, and no value has one
					members = append(members, r)
				}
			}
		}
		b.WriteRune(members[rng.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		b.WriteByte('.')
	case syntax.OpAlternate:
		writeSample(b, re.Sub[rng.IntN(len(re.Sub))], rng)
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			writeSample(b, sub, rng)
		}
	case syntax.OpRepeat, syntax.OpPlus:
		count := re.Min
		if re.Op == syntax.OpPlus || re.Min > 0 && (re.Max < 0 || re.Max >= 24) {
			count = max(count, 24)
		}
		for range count {
			writeSample(b, re.Sub[0], rng)
		}
	}
}

// These values are too short to be looked at, unless their name is telling too.
var belowTheShortestRun = map[string]bool{
	"dropbox-api-token": true, "linkedin-client-id": true, "sumologic-access-id": true, "sidekiq-secret": true,
}

func TestRandomMatchesOfEachRuleAreHidden(t *testing.T) {
	const tries = 20
	rng := rand.New(rand.NewPCG(3, 3))
	for _, r := range gitleaksRules {
		parsed, err := syntax.Parse(r.pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		pattern := regexp.MustCompile(r.pattern)
		matched, hidden := 0, 0
		for range tries {
			var b strings.Builder
			writeSample(&b, parsed, rng)
			text := "Here: " + r.keywords[0] + " " + b.String() + " (new)"
			groups := pattern.FindStringSubmatchIndex(text)
			if groups == nil {
				continue
			}
			value := credentialOf(groups)
			if entropy(text[value[0]:value[1]]) > r.entropy {
				matched++
				if !strings.Contains(Redact(text), text[value[1]-10:value[1]]) {
					hidden++
				}
			}
		}
		if (matched == 0 || hidden < matched-1) && !belowTheShortestRun[r.id] {
			t.Errorf("%s: %d of %d hidden", r.id, hidden, matched)
		}
	}
}

func TestRandomValuesAreHiddenInContextsThatJudgeThem(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for before, length := range map[string]int{"password:\n  ": 14, "token: ": 20, `Set("X-Api-Key", "`: 32, "client-key-data: ": 120, `"auth": "`: 40, "key=": 32} {
		rng := rand.New(rand.NewPCG(5, 5))
		missed := 0
		for range 300 {
			value := make([]byte, length)
			for i := range value {
				value[i] = alphabet[rng.IntN(len(alphabet))]
			}
			if len(Find(before+string(value))) == 0 {
				missed++
			}
		}
		if missed > 3 {
			t.Errorf("%q: %d of 300 are missed", before, missed)
		}
	}
}
