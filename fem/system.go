package fem

import "github.com/james-bowman/sparse"

// A System is an assembled structure. A stiffness matrix from elsewhere, such
// as a finite element code, can be wrapped in one directly.
type System struct {
	// K is the stiffness, with both triangles stored. From
	// [Structure.Assemble], each row has its diagonal and ascending columns.
	K *sparse.CSR
	// Load is f, one force for each node.
	Load []float64
	// Supports are in the order in which they were added.
	Supports []Support
	// Hubs lists the nodes that only serve to join others, in ascending order.
	Hubs []int
}

// Constraints returns the supports as the equations C u = d, one row for each.
// Without supports, C has no rows.
func (sys *System) Constraints() (c *sparse.CSR, d []float64) {
	m := len(sys.Supports)
	start, column, ones := make([]int, m+1), make([]int, m), make([]float64, m)
	d = make([]float64, m)
	for i, support := range sys.Supports {
		start[i+1], column[i], ones[i], d[i] = i+1, support.Node, 1, support.Displacement
	}
	return sparse.NewCSR(m, len(sys.Load), start, column, ones), d
}
