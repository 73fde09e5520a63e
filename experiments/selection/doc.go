// Package selection measures and draws the choices of a [problem.Problem]: one result's
// picks, and a sweep over threshold, minKeep and budget.
package selection
