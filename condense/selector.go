package condense

import (
	"context"
	"fmt"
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
	// Score returns the present score of item i, which is not negative.
	Score(i int) float64
	// Keep records that item i is kept.
	Keep(ctx context.Context, i int) error
	// Diminishing reports that Keep never raises a score. Only the items near the
	// top are then scored again after each pick, instead of all of them.
	Diminishing() bool
}

// Names returns the names that [ByName] accepts.
func Names() []string { return []string{"threshold", "coverage", "energy", "novelty"} }

// ByName returns a built-in selector.
func ByName(name string) (Selector, error) {
	switch name {
	case "threshold":
		return Threshold{}, nil
	case "coverage":
		return Coverage{}, nil
	case "energy":
		return Energy{}, nil
	case "novelty":
		return Novelty{}, nil
	}
	return nil, fmt.Errorf("%w %q (choose from %s)", ErrUnknownSelector, name, strings.Join(Names(), ", "))
}
