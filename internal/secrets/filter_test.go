package secrets

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func TestAValueIsHiddenWhereItRecurs(t *testing.T) {
	for _, c := range []struct{ source, frame, value string }{
		{"DB_PASSWORD=" + noise[:15], "./login.sh app %s", noise[:15]},
		{"DB_PASSWORD=swordfish", "psql -W%s, not swordfishing", "swordfish"},
		{"password: hunter2", `"a\n%s"`, "hunter2"},
		{"password: p@ss/w0rd!", "?q=%s", "p%40ss%2Fw0rd%21"},
		{"postgres://app:p%40ssw0rd@db", "type %s", "p@ssw0rd"},
		{"token: " + hex, "https://api.example/%s/items", hex},
		{"https://" + hex + ":x-oauth-basic@git.example", "use %s", hex},
		{"token: " + noise, "x%sy", noise},
		{begin + "\n" + noise + "\n" + end, "line 2 is %s", noise},
	} {
		recurrence := fmt.Sprintf(c.frame, c.value)
		f := NewFilter([]string{recurrence, c.source})
		for _, tail := range []string{"", " in a text that it never saw"} {
			if got, want := f.Redact(recurrence+tail), fmt.Sprintf(c.frame, Mark)+tail; got != want {
				t.Errorf("after %q: got %q, want %q", c.source, got, want)
			}
		}
	}
}

func TestOrdinaryValuesAreHiddenOnlyInTheirContext(t *testing.T) {
	commit := hex + "0a1b2c3d"
	for source, other := range map[string]string{
		"POSTGRES_PASSWORD=postgres":    "start postgres first",
		`apiKey: "local-proxy"`:         "the local-proxy service",
		"DB_PASSWORD=kilnworks":         "cd /srv/kilnworks && make kilnworks",
		"PASSWORD=123456":               "read 123456 bytes",
		"token: " + commit:              "commit " + commit + "\nsee " + commit,
		"API_KEY=config/prod2/keys.txt": "cat config/prod2/keys.txt",
	} {
		f := NewFilter([]string{source, other})
		if !strings.Contains(f.Redact(source), Mark) || f.Redact(other) != other {
			t.Errorf("got %q and %q", f.Redact(source), f.Redact(other))
		}
	}
}

func TestAnArgumentsKeyGivesItAway(t *testing.T) {
	args := []transcript.Arg{{Key: "login.password", Value: "swordfish"}, {Key: "pin.password", Value: "admin"}, {Key: "max_tokens", Value: "4096"}}
	f := OfMessages([]transcript.Message{{Calls: []transcript.Call{{Args: args}}}})
	got := []string{f.RedactArg(args[0]), f.RedactArg(args[1]), f.RedactArg(args[2]), f.Redact("admin/swordfish")}
	if want := []string{Mark, Mark, "4096", "admin/" + Mark}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := (*Filter)(nil).RedactArg(args[0]); got != args[0].Value {
		t.Errorf("no filter gives %q", got)
	}
}

func TestDictionaryAgreesWithAPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	word := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "abc"[rng.IntN(3)]
		}
		return string(letters)
	}
	for range 200 {
		var entries, got, want []string
		for range 12 {
			entries = append(entries, word(3+rng.IntN(4)))
		}
		d, text := newDictionary(entries), word(rng.IntN(40))
		for i := d.next(text, 0); i < len(text); i = d.next(text, i+1) {
			got = slices.AppendSeq(got, d.prefixesOf(text[i:]))
		}
		for i := range text {
			for _, entry := range slices.Backward(d.sorted) {
				if strings.HasPrefix(text[i:], entry) {
					want = append(want, entry)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %q, want %q", d.sorted, text, got, want)
		}
	}
}

func ExampleFilter() {
	texts := []string{"Set DB_PASSWORD=hunter2", "./login.sh app hunter2"}
	fmt.Println(NewFilter(texts).Redact(texts[1]))
	// Output: ./login.sh app ⟦secret⟧
}
