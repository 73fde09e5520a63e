package atoms_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
)

func stiffnessBetween(o offer, a, b string) float64 {
	o.t.Helper()
	i, j := o.has(a).index, o.has(b).index
	for _, link := range o.Links() {
		if link.A == min(i, j) && link.B == max(i, j) {
			return link.Stiffness
		}
	}
	return 0
}

func TestSpringsJoinWhatSaysMuchTheSame(t *testing.T) {
	got := offerOf(t, fixture.New().User("Why is the import slow?").Work(8).Assistant(
		"- First, the importer rebuilds the postcode index for every single row.\n"+
			"- Again, the importer rebuilds the postcode index for every single row.\n"+
			"- The importer rebuilds the postcode table at night, when the warehouse is idle.\n"+
			"- Lunch arrives around noon on Thursdays."))
	copied, related, unrelated := stiffnessBetween(got, "First,", "Again,"), stiffnessBetween(got, "First,", "at night"), stiffnessBetween(got, "First,", "Lunch")
	if copied <= 2*related || unrelated != 0 {
		t.Errorf("the stiffness is %v to a copy, %v to a related line and %v to another", copied, related, unrelated)
	}
}

func TestACrowdOfCopiesHasFewLinks(t *testing.T) {
	got := offerOf(t, fixture.New().User("Why is the import slow?").Work(8).Assistant(strings.Repeat("- The importer rebuilds the postcode index.\n", 200)))
	if len(got.Links()) < 200 || len(got.Links()) > 8*len(got.Atoms) {
		t.Errorf("%d links for %d atoms: their number must grow linearly", len(got.Links()), len(got.Atoms))
	}
}

func TestOneItemOfAListDoesNotStandForAnother(t *testing.T) {
	const first, second = "- Rename the postcode importer flag for the warehouse.\n", "- Rename the postcode exporter table before the audit.\n"
	c := func() *fixture.Conversation { return fixture.New().User("What is left?").Work(30) }
	together := stiffnessBetween(offerOf(t, c().Assistant(first+second)), "importer", "exporter")
	apart := stiffnessBetween(offerOf(t, c().Assistant(first).User("And then?").Assistant(second)), "importer", "exporter")
	if together != 0 || apart == 0 {
		t.Errorf("the stiffness is %v within one list, and %v between two", together, apart)
	}
}
