// Package certify checks a solve, a selection and a condensation from plain
// matrices and slices.
//
// It solves nothing and shares no code with the solvers and selectors that it
// checks. [Check] runs everything. [Equilibrium.Residual] checks a solve alone,
// and [Selection.Check] a selection alone.
//
// A certificate shows that the arithmetic is right and that the selection
// followed its rule. It cannot show that the structure is a good model of what
// matters.
package certify

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Tolerance is the largest backward error that passes.
const Tolerance = 1e-8

var (
	// ErrEvidence reports evidence that cannot be checked, such as slices of the
	// wrong length.
	ErrEvidence = errors.New("certify: malformed evidence")
	// ErrFailed is wrapped by [Certificate.Err].
	ErrFailed = errors.New("certify: check failed")
)

// Evidence is everything that a [Certificate] is computed from.
type Evidence struct {
	Equilibrium Equilibrium
	Selection   Selection
	// Rebuilt is the response of all nodes, reconstructed from the displacements
	// of the retained ones.
	Rebuilt []float64
}

// A Certificate holds the outcome of every check. It marshals to JSON.
type Certificate struct {
	// Residual is the backward error of the solve; see [Equilibrium.Residual].
	Residual float64 `json:"residual"`

	// SelectionConsistent reports that the selection follows its rule, in every
	// tier; see [Selection.Check].
	SelectionConsistent bool `json:"selectionConsistent"`
	// Tiers has the figures of each tier. The last is the open one.
	Tiers []Tier `json:"tiers,omitempty"`

	// CondensationExact reports that ReconstructionError, the backward error of
	// the rebuilt response in the full system, is within [Tolerance]. It checks
	// the numerics. Static condensation is exact for any retained set, so it says
	// nothing about the choice of that set.
	CondensationExact   bool    `json:"condensationExact"`
	ReconstructionError float64 `json:"reconstructionError"`

	// LoadRetained is the share of Σ|f| on the nodes that kept items carry, or 1
	// without load. It is reported, not checked.
	LoadRetained float64 `json:"loadRetained"`
	// OptimalityBound is a lower bound on the value that the selection adds to
	// the supports, divided by the most that any selection within the budget
	// could add; see [Ceiling]. It is reported, not checked. It is nil for [Threshold],
	// [Novelty] and [Reported], for an inconsistent selection, for [Energy] under a
	// negative load, and for that and [Variance] if K has a positive entry off its diagonal.
	OptimalityBound *float64 `json:"optimalityBound,omitempty"`

	// Failures describes the checks that failed.
	Failures []string `json:"failures,omitempty"`
}

// Err returns nil if every check passed, and otherwise an error that wraps
// [ErrFailed] and names the failures.
func (c Certificate) Err() error {
	if len(c.Failures) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrFailed, strings.Join(c.Failures, "; "))
}

// Check computes the certificate of e. Its error is for malformed evidence; a
// failed check is in the certificate.
func Check(e Evidence) (Certificate, error) {
	residual, err := e.Equilibrium.Residual()
	if err != nil {
		return Certificate{}, err
	}
	rebuilt := e.Equilibrium
	rebuilt.U = e.Rebuilt
	reconstruction, err := rebuilt.Residual()
	if err != nil {
		return Certificate{}, fmt.Errorf("rebuilt response: %w", err)
	}
	outcome, err := e.Selection.replay(e.Equilibrium.U)
	if err != nil {
		return Certificate{}, err
	}

	c := Certificate{
		Residual:            residual,
		SelectionConsistent: outcome.violation == "",
		Tiers:               outcome.tiers,
		CondensationExact:   reconstruction <= Tolerance,
		ReconstructionError: reconstruction,
		LoadRetained:        share(e.Equilibrium.F, outcome.carried),
	}
	if c.SelectionConsistent && hasDiminishingReturns(e.Selection.Rule, e.Equilibrium) {
		c.OptimalityBound = new(outcome.optimalityBound(e.Equilibrium.U))
	}
	if residual > Tolerance {
		c.Failures = append(c.Failures, fmt.Sprintf("residual: %.3g is over %g", residual, Tolerance))
	}
	if !c.SelectionConsistent {
		c.Failures = append(c.Failures, "selectionConsistent: "+outcome.violation)
	}
	if !c.CondensationExact {
		c.Failures = append(c.Failures, fmt.Sprintf("condensationExact: %.3g is over %g", reconstruction, Tolerance))
	}
	return c, nil
}

func share(load []float64, carried []bool) float64 {
	var part, whole float64
	for i, f := range load {
		whole += math.Abs(f)
		if carried[i] {
			part += math.Abs(f)
		}
	}
	return fraction(part, whole)
}

// fraction returns part/whole, or 1 when there is nothing to take a part of.
func fraction(part, whole float64) float64 {
	switch {
	case whole == 0:
		return 1
	case !isAmount(whole):
		return 0 // JSON cannot hold NaN
	}
	return part / whole
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrEvidence, fmt.Sprintf(format, args...))
}
