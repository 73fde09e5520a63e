package fem

import "errors"

// Errors returned by this package wrap one of these.
var (
	// ErrEmpty reports a structure without nodes.
	ErrEmpty = errors.New("fem: the structure has no nodes")
	// ErrNode reports a node that does not exist, or a count of nodes out of range.
	ErrNode = errors.New("fem: node out of range")
	// ErrValue reports a negative weight, or a number that is not finite.
	ErrValue = errors.New("fem: invalid value")
	// ErrSupport reports a support on a hub, or a node pinned at two displacements.
	ErrSupport = errors.New("fem: invalid support")
)
