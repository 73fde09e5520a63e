package atoms_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestTheVerbatimBlockTakesRequestsFirstAndCutsLongTextsInTheMiddle(t *testing.T) {
	got := offerOf(t, fixture.New().
		User("Sort these parcels.\n"+numberedLines("Parcel %d goes north.", 2000)).Assistant("They are sorted.").
		User("Weigh them.").Run("./weigh", "41 kg"))
	var whole []string
	for i := range got.Atoms {
		if got.Atoms[i].Kind == atoms.Verbatim {
			whole = append(whole, got.own(i))
		}
	}
	starts := []string{"Weigh them.", "Sort these", "Sort these", "./weigh\n41 kg", "They are sorted."}
	if !slices.EqualFunc(whole, starts, strings.HasPrefix) {
		t.Fatalf("got %.20q, want %q", whole, starts)
	}
	short, long := whole[1], whole[2]
	if len(short) >= len(long) || !strings.HasSuffix(long, "Parcel 1999 goes north.") || strings.Contains(long, "Parcel 1000 ") {
		t.Errorf("the long request is offered in %d bytes, and then in %d", len(short), len(long))
	}
}
