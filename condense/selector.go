package condense

import (
	"context"
	"fmt"
	"reflect"
	"strings"
)

// A Selector is a way to score items. The best item that fits is taken next, and
// the lowest index wins a tie.
type Selector interface {
	// Start begins one selection among items, which have been validated. It may be
	// called from several goroutines at once.
	Start(ctx context.Context, r *Response, items []Item) (Scorer, error)
}

// A Scorer holds the scores of one selection.
type Scorer interface {
	// Score returns the present score of item i. An item whose score is zero or
	// less is taken only towards [Options.MinKeep], the highest first.
	Score(i int) float64
	// Keep records that item i is kept.
	Keep(ctx context.Context, i int) error
	// Diminishing reports that Keep never raises a score. Only the items near the
	// top are then scored again after each pick, instead of all of them.
	Diminishing() bool
}

var builtIn = []struct {
	name     string
	selector Selector
}{
	{"threshold", Threshold{}},
	{"coverage", Coverage{}},
	{"energy", Energy{}},
	{"novelty", Novelty{}},
	{"facility", Facility{}},
	{"variance", Variance{}},
	{"diversity", Diversity{}},
}

// Names returns the names that [ByName] accepts.
func Names() []string {
	names := make([]string, len(builtIn))
	for i, entry := range builtIn {
		names[i] = entry.name
	}
	return names
}

// ByName returns a built-in selector with its default settings.
func ByName(name string) (Selector, error) {
	for _, entry := range builtIn {
		if entry.name == name {
			return entry.selector, nil
		}
	}
	return nil, fmt.Errorf("%w %q (choose from %s)", ErrUnknownSelector, name, strings.Join(Names(), ", "))
}

// Plain returns the value behind a pointer to a built-in selector, and any other
// selector as it is.
func Plain(selector Selector) Selector {
	value := reflect.Indirect(reflect.ValueOf(selector))
	for _, entry := range builtIn {
		if value.IsValid() && value.Type() == reflect.TypeOf(entry.selector) {
			return value.Interface().(Selector)
		}
	}
	return selector
}

// Name returns the name of a built-in selector, or else that of its type.
func Name(selector Selector) string {
	for _, entry := range builtIn {
		if reflect.TypeOf(Plain(selector)) == reflect.TypeOf(entry.selector) {
			return entry.name
		}
	}
	return fmt.Sprintf("%T", selector)
}
