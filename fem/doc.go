// Package fem describes a structure of springs and assembles its stiffness
// matrix.
//
// Each node has one degree of freedom, its displacement u. A spring of weight w
// between nodes a and b adds w (eₐ − e_b)(eₐ − e_b)ᵀ to the stiffness K, and a
// spring to the ground adds w eₐeₐᵀ. With the loads f, the equilibrium is
//
//	K u + Cᵀλ = f
//	C u       = d
//
// where each row of C pins one support at its prescribed displacement, and λ
// holds the reactions. K is a weighted graph Laplacian plus a non-negative
// diagonal. The system has one solution if every connected component has a
// support or a ground spring; [Structure.PinFloating] sees to that.
//
// Build a [Structure], then call [Structure.Assemble]. Both take time and memory
// linear in the number of nodes and springs.
package fem
