// Package problem selects among vectors, the nodes of a graph, the unknowns of a matrix
// or plain scores, with defaults that suit each. It builds the structure that package
// condense needs, and certifies the result.
//
//	result, err := problem.Problem{Points: vectors}.Select(ctx, condense.Options{Budget: 20})
//
// With no selector in the options, the input decides:
//
//	Points, Edges or a Matrix of similarities    Facility: those that stand for the rest
//	the same with Scores or a Query              Diversity: relevant, and unlike each other
//	a stiffness Matrix                           Energy, with the Scores as its load
//	Scores alone                                 Coverage: the most score for the cost
//
// A built-in selector's empty fields are filled in from the problem. Energy, Variance,
// Novelty and a selector of your own get the response of [Problem.System].
package problem
