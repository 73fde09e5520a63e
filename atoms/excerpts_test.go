package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestAShortReadIsOfferedWholeUntilTheNextEdit(t *testing.T) {
	const body = "func refund(o Order) error {\n\tif o.Paid == 0 {\n\t\treturn errUnpaid\n\t}\n\treturn o.Card.Credit(o.Paid)\n}"
	c := fixture.New().User("Test the early returns.").Call("Read", "file_path", "shop/refund.go").Result(body).Run("ls shop", "refund.go")
	offerOf(t, c).has(body).pinned(atoms.PinIfRoom).brings("shop/refund.go")
	offerOf(t, c.Edit("shop/refund_test.go", "a", "b")).omits(body)
}
