// Package fitting fits the compactor's weights to a labelled set, and cross-validates
// them by project.
//
// The selector takes an atom's worth w, times the share v of it that nothing kept says
// yet, for the number of needed facts that keeping it would add. Fitting makes that so.
// For several kept sets of each cut, the number y of probes that an atom holds and the set
// lacks is taken as Poisson with the mean w·v, and the likelihood is maximised:
//
//   - w is the atom's load, evened out by the springs; see [pipeline.Worth]. The logarithm
//     of the load is linear in the atom's features, with a ridge penalty.
//   - v solves K v = g with the kept atoms held at 0, where g holds the ground springs. One
//     adjoint solve for each field gives the gradient for all the springs in K.
//
// Loads and springs are fitted in turn. A bare name's load is fitted in the same way, to
// whether the agent went on to use it, which needs no labels.
package fitting
