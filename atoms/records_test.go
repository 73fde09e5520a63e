package atoms_test

import (
	"strconv"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestTheRecordThatTheLastCallsNameIsShown(t *testing.T) {
	padding := numberedLines("Step %d of the description.", 30)
	tickets := `{"tickets":[{"id":"SHOP-41","title":"Dark mode","text":` + strconv.Quote(padding) + `},{"id":"SHOP-42","title":"Refunds by card","status":"open"}]}`
	c := fixture.New().User("Take the next ticket.").Call("list_tickets", "project", "shop").Result(tickets).Work(2).Call("get_ticket", "id", "SHOP-42")
	offerOf(t, c).has(`{"id":"SHOP-42","title":"Refunds by card"`).pinned(atoms.PinContext).brings("project=shop").without("Dark mode")
}
