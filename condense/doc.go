// Package condense chooses the part of a structure to keep, and condenses the
// rest onto it.
//
// [Reduce] takes a structure to its kept set and certificate in one call. Its
// steps are also separate:
//
//	response, err := condense.Solve(ctx, system, nil)       // once
//	selection, err := response.Select(ctx, items, options)  // as often as needed
//	certificate, err := response.Certify(ctx, selection)
//
// A [Selector] scores the items: [Threshold], [Coverage], [Novelty], [Facility],
// [Diversity], [Energy], [Variance] or one of your own. Supports, budgets, tiers
// and ties are handled alike for all. To start from vectors, a graph or a matrix
// instead of a structure, see package problem.
//
// Condensation here is static condensation, not the removal of prescribed
// values. With R the retained nodes and E the eliminated ones,
//
//	S   = K_RR − K_RE K_EE⁻¹ K_ER    the reduced stiffness, a Schur complement
//	g   = f_R − K_RE K_EE⁻¹ f_E      the reduced load
//	u_E = K_EE⁻¹ (f_E − K_ER u_R)    the reconstruction
//
// so that the small system S u_R = g has the same solution on R as the full one.
// [Onto] provides all three from one factorization, and never forms an inverse.
package condense
