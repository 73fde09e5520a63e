package kkt

// Auto, Sparse and CG resolve to Dense until their own methods land.
type (
	// Auto is the default solver.
	Auto struct{ Dense }
	// Sparse is the sparse direct solver.
	Sparse struct{ Dense }
	// CG is the iterative solver.
	CG struct{ Dense }
)
