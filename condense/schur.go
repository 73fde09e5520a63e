package condense

import (
	"context"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
)

// MaxStiffness is the most entries that [Condensed.Stiffness] computes: those of a
// dense matrix of order 10,000.
const MaxStiffness = kkt.MaxSchur

// Stiffness returns the reduced stiffness S = K_RR − K_RE K_EE⁻¹ K_ER, exactly
// symmetric and with sorted rows. [kkt.System.Schur] gives its method and cost.
//
// The eliminated nodes fall into connected regions, and each adds a dense block over
// the retained nodes on its rim. Blocks of more than [MaxStiffness] entries in all are
// refused with [kkt.ErrTooLarge]; [Condensed.Extend] has no such limit.
func (c *Condensed) Stiffness(ctx context.Context) (*sparse.CSR, error) {
	return c.factored.Schur(ctx, c.pinned[:c.retained])
}
