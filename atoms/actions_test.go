package atoms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestAnActionIsASupportWithItsArgumentsAndReceipt(t *testing.T) {
	padding := strings.Repeat(`"note": "nothing to report", `, 12)
	got := offerOf(t, movedOn(fixture.New().User("Refund the order and tell the customer.").
		Call("create_refund", "order", "A-1041", "amount", "59.90").Result(`{`+padding+`"refund_id": "re_7Hq2", "fee": 0}`).
		Call("send_email", "to", "buyer@example.com").Result("Error: the mailbox is full").
		Call("get_order", "order", "B-2000").Result("The order was shipped on Monday.")))
	got.has("A-1041").is(atoms.Act).in(layout.Actions).pinned(atoms.PinAction).brings("59.90", `"refund_id": "re_7Hq2"`)
	got.has("buyer@example.com").in(layout.Actions).pinned(atoms.PinAction).brings("the mailbox is full")
	got.has("B-2000").unpinned()
}

func TestTheReceiptOfACommandIsTheLineWithItsLink(t *testing.T) {
	output := numberedLines("Warning: %d uncommitted changes in the tree", 6) + "Opened https://example.com/shop/pull/88\n"
	c := fixture.New().User("Open a pull request.").Run("gh pr create --fill", output).Work(4)
	got := offerOf(t, c)
	got.has("gh pr create").in(layout.Actions).pinned(atoms.PinAction).brings("Opened https://example.com/shop/pull/88").without("Warning")
	if later := offerOf(t, movedOn(c)).has("gh pr create").in(layout.Actions); later.Pin != atoms.PinIfRoom {
		t.Errorf("once its turn is over, it has the pin %d", later.Pin)
	}
}

func TestAnActionWithoutAResultIsStillASupport(t *testing.T) {
	c := fixture.New().User("Pay the invoice.").Call("send_payment", "invoice", "INV-77")
	offerOf(t, c).has("INV-77").in(layout.LastSteps).pinned(atoms.PinAction)
	offerOf(t, c.User("And the next one.").Work(4)).has("INV-77").in(layout.Actions).pinned(atoms.PinAction)
}

func TestAToolThatIsUsedAllTheTimeGivesWayToARareOne(t *testing.T) {
	c := fixture.New().User("Pay the invoice and keep the channel posted.").Call("send_payment", "invoice", "INV-77").Result("paid")
	for i := range 30 {
		c.Call("post_message", "text", fmt.Sprintf("update %d of the day", i)).Result("posted")
	}
	got := offerOf(t, movedOn(c))
	if got.has("INV-77").index > got.has("update 5 of").index {
		t.Error("the payment comes after the routine messages, and so gives way first")
	}
}

func TestPaymentsComeFirstAndLongAnswersLast(t *testing.T) {
	c := fixture.New().User("Sort the incident out.").
		Call("payments.void", "id", "P-17").Result("voided").
		Call("chat.post", "text", "All clear").Result("posted").
		Call("tsdb.range", "metric", "errors").Result(strings.Repeat("21:24 0.31\n", 60))
	got := offerOf(t, movedOn(c))
	if paid, posted, read := got.has("P-17").index, got.has("All clear").index, got.has("metric=errors").index; paid > posted || posted > read {
		t.Errorf("the payment is offered as atom %d, the message as %d and the reading as %d", paid, posted, read)
	}
}

func TestAMessageToTheOwnTeamGivesWayOnceItsTurnIsOver(t *testing.T) {
	got := offerOf(t, movedOn(fixture.New().User("Wind the review up.").
		Call("SendMessage", "to", "reviewer", "message", "Shut down.").Result(`{"success": true}`).
		Call("send_message", "to", "customer", "text", "It has shipped.").Result(`{"success": true}`)))
	if team := got.has("Shut down"); team.Pin != atoms.PinIfRoom {
		t.Errorf("it has the pin %d", team.Pin)
	}
	got.has("It has shipped").pinned(atoms.PinAction)
}

func TestOnlyTheLastingCommandMakesAnActionHousekeeping(t *testing.T) {
	for command, want := range map[string]atoms.Pin{
		"gh pr create --fill":                    atoms.PinIfRoom,
		"git pull && kubectl apply -f shop.yaml": atoms.PinAction,
		"gh issue create --title Outage":         atoms.PinAction,
		"gh pr merge 7 && gh release create v2":  atoms.PinAction,
		"gh pr comment 7 --body Thanks":          atoms.PinAction,
	} {
		if got := offerOf(t, movedOn(fixture.New().User("Ship it.").Run(command, "done"))).has(command); got.Pin != want {
			t.Errorf("%s has the pin %d, want %d", command, got.Pin, want)
		}
	}
}

func TestOnlyTheLatestRewriteOfAPullRequestIsASupport(t *testing.T) {
	got := offerOf(t, fixture.New().User("Describe the changes.").Run("gh pr edit 7 --body First", "ok").
		Run("gh pr edit 8 --body Other", "ok").Run("gh pr edit 7 --body Second", "ok").Work(4))
	got.spares("First")
	got.has("Other").pinned(atoms.PinAction)
	got.has("Second").pinned(atoms.PinAction)
}

func TestTheReceiptOfALongCommandIsHowItEnded(t *testing.T) {
	progress := "Updating the index\n" + numberedLines("Packaging part %d of the crate", 12)
	for _, end := range []string{"Published ledger v0.2.0 at the registry", "error: failed to publish: ledger v0.2.0 already exists"} {
		got := offerOf(t, movedOn(fixture.New().User("Release it.").Run("cargo publish 2>&1 | cat", progress+end)))
		got.has("cargo publish").brings(end).without("Updating")
	}
}

func TestACarriedActionWhoseCommandWasCutIsNoHousekeeping(t *testing.T) {
	earlier := &state.Earlier{Last: 3, Live: 4, Items: []state.CarriedItem{
		{Item: state.Item{Seq: 1, Speaker: state.User, Text: "Refund the order."}},
		{Item: state.Item{Seq: 2, Speaker: state.Call, Tag: "Bash", Text: "curl https://pay.example/refunds …"}, Lasting: true},
	}}
	next := []transcript.Message{{Seq: 4, Kind: transcript.Request, Text: "Now write to the customer."}}
	offerWith(t, state.Build(next, state.Options{Earlier: earlier}), atoms.Options{}).has("pay.example").pinned(atoms.PinAction)
}
