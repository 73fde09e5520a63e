package condense

import (
	"errors"
	"fmt"
)

var (
	// ErrInput reports an item, an option or a system that is out of range.
	ErrInput = errors.New("condense: invalid input")
	// ErrTied reports a selection by displacement in which every node moves alike.
	ErrTied = errors.New("condense: every item scores alike, so round-off would choose; give scores or a load that varies, or select by facility, energy or variance")
	// ErrUnknownSelector reports a name that [ByName] does not know.
	ErrUnknownSelector = errors.New("condense: unknown selector")
)

// A BudgetError reports that the supports alone cost more than the budget.
type BudgetError struct {
	SupportCost, Budget float64
}

func (e *BudgetError) Error() string {
	return fmt.Sprintf("condense: the supports cost %g, over the budget of %g", e.SupportCost, e.Budget)
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInput, fmt.Sprintf(format, args...))
}
