package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestLinesThatWereLookedUpAreOfferedWholeUntilTheNextEdit(t *testing.T) {
	const rest = "→func refund(o Order) error {\n2→\tif o.Paid == 0 {\n3→\t\treturn errUnpaid\n4→\t}\n5→}"
	reading := func(listing string) *fixture.Conversation {
		return fixture.New().User("Test the early returns.").Call("Read", "file_path", "shop/refund.go").Result(listing).Run("ls shop", "refund.go")
	}
	if got := offerOf(t, reading("40"+rest)).has(rest).brings("shop/refund.go"); got.Tier != atoms.TierAhead {
		t.Errorf("it is in the tier %v", got.Tier)
	}
	offerOf(t, reading("40"+rest).Edit("shop/refund_test.go", "a", "b")).omits(rest)
	offerOf(t, reading("1"+rest)).omits(rest)
}
