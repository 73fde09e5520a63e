// Package atoms finds the candidates for a checkpoint in the state of a conversation.
//
// An [Extractor] is a function from the state to [Atom] values: ranges of passages, with
// what else must be shown beside them. There is one for each thing that a successor
// needs, such as the user's rules, the open to-dos and the latest checks. [Collect] runs
// them, settles their overlaps, and describes each atom by named features, from which
// [Weights] gives it a load. Nothing here chooses between atoms.
package atoms
