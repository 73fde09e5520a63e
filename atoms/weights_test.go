package atoms_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestTheEmbeddedWeightsAreValidAndSurviveJSON(t *testing.T) {
	data, err := os.ReadFile("weights.json")
	if err != nil {
		t.Fatal(err)
	}
	written, err := json.Marshal(atoms.DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{data, written} {
		parsed, err := atoms.ParseWeights(data) // which refuses a name that is not a coefficient
		if diff := cmp.Diff(atoms.DefaultWeights(), parsed); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	for _, family := range atoms.Families() {
		if atoms.DefaultWeights().Springs[family] <= 0 {
			t.Errorf("the springs of family %s have no stiffness", family)
		}
	}
}

func TestDefaultWeightsAreACopy(t *testing.T) {
	clear(atoms.DefaultWeights().Loads)
	if len(atoms.DefaultWeights().Loads) == 0 {
		t.Error("one caller changed the defaults of the next")
	}
}

func TestEveryCoefficientHasANameOfItsOwn(t *testing.T) {
	for _, names := range [][]string{atoms.LoadNames(), atoms.NameFeatures()} {
		seen := map[string]bool{"": true}
		for _, name := range names {
			if seen[name] {
				t.Errorf("the name %q is empty or taken", name)
			}
			seen[name] = true
		}
	}
}

func TestBadWeightsGetAnErrorThatNamesTheCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                                   "line 1: want a whole JSON object",
		"{\n\"loads\": {\"base\": -3":        "line 2: want a whole JSON object",
		"{\n\"loads\": {\"base\": -3,}\n}":   "line 2",
		"{\n\n\"loads\": {\"base\": \"x\"}}": "line 3",
		"{\"loads\": {\"base\": -3}}\n{}":    "text after the JSON object",
		`{"lodes": {}}`:                      "lodes: unknown key",
		`{}`:                                 `no "loads"`,
		`{"loads": {"colour": 1}}`:           `loads: "colour" is not a coefficient`,
		`{"loads": {"base": 1e9}}`:           "loads: base is 1e+09",
		`{"loads": {"base": 1}, "names": {"size": 1}}`:       `names: "size" is not a coefficient`,
		`{"loads": {"base": 1}, "springs": {"similar": -1}}`: "springs: similar is -1",
	} {
		if _, err := atoms.ParseWeights([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
	if err := (&atoms.Weights{Loads: map[string]float64{"base": math.NaN()}}).Validate(); err == nil {
		t.Error("NaN is accepted")
	}
}

func TestALoadIsTheExponentialOfItsTerms(t *testing.T) {
	got := offerOf(t, fixture.New().User("Is the relay strict?").Assistant("Shall we ask its owner?"))
	weights := atoms.Weights{Loads: map[string]float64{"base": -4, "request": 1, "question": 0.5, "user.question": 0.25}}
	loads := weights.AtomLoads(got.Atoms)
	for part, want := range map[string]float64{"relay": math.Exp(-4 + 1 + 0.5 + 0.25), "owner": math.Exp(-4 + 0.5)} {
		if load := loads[got.has(part).index]; math.Abs(load-want) > 1e-9 {
			t.Errorf("%s: load %v, want %v", part, load, want)
		}
	}
	weights.Loads["base"] = 1000
	loads = weights.AtomLoads([]atoms.Atom{*got.has("relay").Atom, {Load: 7}, {Kind: atoms.Story}})
	if want := []float64{1, 7, 0}; !slices.Equal(loads, want) {
		t.Errorf("got %v, want %v: weights give at most 1, an atom's own load stands, and one without text has none", loads, want)
	}
}
