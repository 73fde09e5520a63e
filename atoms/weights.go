package atoms

import (
	_ "embed" // the default weights
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/strictjson"
)

// Weights holds every number that ranks one candidate against another. A coefficient that
// is left out is 0.
type Weights struct {
	// Loads has the coefficients of the logarithm of an atom's load, by the names that
	// [LoadNames] lists: the base, a kind, a section, a feature, or a feature within a group of kinds.
	Loads map[string]float64 `json:"loads"`
	// Names has the same for a bare name; see [NameFeatures].
	Names map[string]float64 `json:"names"`
	// Springs has the stiffness of each family; a ground spring has 1.
	Springs map[Family]float64 `json:"springs"`
}

//go:embed weights.json
var defaultWeights []byte

var parsedDefaults = sync.OnceValue(func() (w Weights) {
	_ = json.Unmarshal(defaultWeights, &w) // a test reads the same file with ParseWeights
	return w
})

// DefaultWeights returns a copy of the fitted weights that Continuum uses.
func DefaultWeights() Weights {
	w := parsedDefaults()
	return Weights{maps.Clone(w.Loads), maps.Clone(w.Names), maps.Clone(w.Springs)}
}

// ParseWeights reads weights as JSON, as the fit command writes them.
func ParseWeights(data []byte) (Weights, error) {
	var w Weights
	if err := strictjson.Decode(data, &w); err != nil {
		return w, err
	}
	return w, w.Validate()
}

// Validate returns an error for an unknown name, or a number out of range.
func (w *Weights) Validate() error {
	if len(w.Loads) == 0 {
		return errors.New(`the weights have no "loads"`)
	}
	return errors.Join(
		checkWeights("loads", w.Loads, LoadNames(), -largestWeight),
		checkWeights("names", w.Names, NameFeatures(), -largestWeight),
		checkWeights("springs", w.Springs, Families(), 0),
	)
}

const largestWeight = 1000

func checkWeights[K ~string](part string, weights map[K]float64, known []K, least float64) error {
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s: %q is not a coefficient", part, name)
		}
		if x := weights[name]; !(least <= x && x <= largestWeight) {
			return fmt.Errorf("%s: %s is %v, not between %v and %v", part, name, x, least, largestWeight)
		}
	}
	return nil
}

// The groups of kinds within which a feature may count differently.
var groupNames = [...]string{"user", "assistant", "call", "output"}

var sectionNames = [...]string{
	layout.NextStep: "inNextStep", layout.LastSteps: "inLastSteps", layout.PendingJobs: "inPendingJobs", layout.Rules: "inRules",
	layout.Workspace: "inWorkspace", layout.OpenPlan: "inOpenPlan", layout.CurrentWork: "inCurrentWork",
	layout.TurnBefore: "inTurnBefore", layout.History: "inHistory",
	layout.Actions: "inActions", layout.Files: "inFiles", layout.Commands: "inCommands",
}

func (k Kind) group() int {
	switch k {
	case Request, Answer:
		return 0
	case Reply, Prose, Plan, Todo:
		return 1
	case Run, Edit, Look, Act, File, Fact:
		return 2
	default:
		return 3
	}
}

// LoadNames lists the coefficients of a load, in the order that [Atom.Terms] numbers them.
func LoadNames() []string {
	names := slices.Concat([]string{"base"}, kindNames[:], sectionNames[:], featureNames[:])
	for _, group := range groupNames {
		for _, f := range featureNames {
			names = append(names, group+"."+f)
		}
	}
	return names
}

// Terms yields the index in [LoadNames] of each coefficient that bears on a, with the
// number that it is multiplied by. Their sum is the logarithm of the load.
func (a *Atom) Terms() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if !yield(0, 1) || !yield(1+int(a.Kind), 1) || !yield(1+int(numKinds)+int(a.Section), 1) {
			return
		}
		shared := 1 + int(numKinds) + len(sectionNames)
		own := shared + (1+a.Kind.group())*int(numFeatures)
		for f, x := range &a.Features {
			if x != 0 && (!yield(shared+f, float64(x)) || !yield(own+f, float64(x))) {
				return
			}
		}
	}
}

// IsWeighed reports whether the weights give a its load. One that shows nothing of its
// own has none.
func (a *Atom) IsWeighed() bool { return a.Load <= 0 && a.Kind != Verbatim && len(a.Spans) > 0 }

// AtomLoads returns the load of each atom.
func (w *Weights) AtomLoads(atoms []Atom) []float64 {
	coefficients := vector(w.Loads, LoadNames())
	loads := make([]float64, len(atoms))
	for i := range atoms {
		if !atoms[i].IsWeighed() {
			loads[i] = max(0, atoms[i].Load)
			continue
		}
		sum := 0.0
		for k, x := range atoms[i].Terms() {
			sum += coefficients[k] * x
		}
		loads[i] = math.Exp(min(sum, 0))
	}
	return loads
}

// NameLoads returns the load of each bare name: the chance that a successor uses it.
func (w *Weights) NameLoads(names []Name) []float64 {
	coefficients := vector(w.Names, NameFeatures())
	loads := make([]float64, len(names))
	for i := range names {
		sum := 0.0
		for k, x := range names[i].Terms() {
			sum += coefficients[k] * x
		}
		loads[i] = math.Exp(min(sum, 0))
	}
	return loads
}

func vector(weights map[string]float64, names []string) []float64 {
	v := make([]float64, len(names))
	for k, name := range names {
		v[k] = weights[name]
	}
	return v
}
