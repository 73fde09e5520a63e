package atoms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
)

// An offer is the candidates of a conversation, with the test that looks at them.
type offer struct {
	*atoms.Set
	t *testing.T
}

func stateAfter(c *fixture.Conversation) *state.State {
	return state.Build(c.Messages, state.Options{})
}

func offerOf(t *testing.T, c *fixture.Conversation) offer {
	t.Helper()
	return offerWith(t, stateAfter(c), atoms.Options{})
}

func offerWith(t *testing.T, s *state.State, opts atoms.Options) offer {
	t.Helper()
	set, err := atoms.Collect(s, opts)
	if err != nil {
		t.Fatal(err)
	}
	return offer{set, t}
}

// own returns the text of an atom's spans.
func (o offer) own(atom int) string {
	var parts []string
	for _, span := range o.Atoms[atom].Spans {
		parts = append(parts, o.Text(span))
	}
	return strings.Join(parts, "\n")
}

// shown returns the text that keeping an atom puts in a checkpoint.
func (o offer) shown(atom int) string {
	parts := []string{o.own(atom)}
	for _, required := range o.Requires[atom] {
		parts = append(parts, o.own(required))
	}
	return strings.Join(parts, "\n")
}

// holding returns the atoms of the index that have part in their own text.
func (o offer) holding(part string) []int {
	var found []int
	for i := range o.Atoms {
		if o.Atoms[i].Kind != atoms.Verbatim && strings.Contains(o.own(i), part) {
			found = append(found, i)
		}
	}
	return found
}

func (o offer) String() string {
	var b strings.Builder
	for i, a := range o.Atoms {
		if a.Kind != atoms.Verbatim {
			fmt.Fprintf(&b, "%d: %v, section %d, pin %d, dependent %t, needs %v: %.70q\n", i, a.Kind, a.Section, a.Pin, a.Dependent, o.Requires[i], o.own(i))
		}
	}
	return b.String()
}

// has returns the first atom that holds part.
func (o offer) has(part string) candidate {
	o.t.Helper()
	found := o.holding(part)
	if len(found) == 0 {
		o.t.Fatalf("no atom holds %q:\n%v", part, o)
	}
	return candidate{&o.Atoms[found[0]], o, found[0]}
}

// omits checks that no part can be chosen for its own sake.
func (o offer) omits(parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		for _, atom := range o.holding(part) {
			if !o.Atoms[atom].Dependent {
				o.t.Errorf("%q is a candidate, as %.120q", part, o.own(atom))
			}
		}
	}
}

// spares checks that some parts are offered, but only as spare.
func (o offer) spares(parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		c := o.has(part)
		c.check(c.Spare && !c.Dependent, "a spare candidate")
	}
}

// A candidate is one atom of an offer. Its methods check one thing each, and return it.
type candidate struct {
	*atoms.Atom
	of    offer
	index int
}

func (c candidate) check(holds bool, want string) candidate {
	c.of.t.Helper()
	if !holds {
		c.of.t.Errorf("want %s; got %v, section %d, pin %d, tier %v, dependent %t, showing %.400q",
			want, c.Kind, c.Section, c.Pin, c.Tier, c.Dependent, c.of.shown(c.index))
	}
	return c
}

func (c candidate) is(kind atoms.Kind) candidate {
	c.of.t.Helper()
	return c.check(c.Kind == kind, "kind "+kind.String())
}

// in also checks that it can be chosen for its own sake, and is not spare.
func (c candidate) in(section layout.Section) candidate {
	c.of.t.Helper()
	return c.check(c.Section == section && !c.Dependent && !c.Spare, fmt.Sprint("a candidate in section ", section))
}

func (c candidate) pinned(least atoms.Pin) candidate {
	c.of.t.Helper()
	return c.check(c.Pin >= least, fmt.Sprint("a pin of at least ", least))
}

func (c candidate) unpinned() candidate {
	c.of.t.Helper()
	return c.check(c.Pin == atoms.Unpinned, "no pin")
}

func (c candidate) brings(parts ...string) candidate {
	c.of.t.Helper()
	for _, part := range parts {
		c.check(strings.Contains(c.of.shown(c.index), part), fmt.Sprintf("%q shown with it", part))
	}
	return c
}

func (c candidate) without(parts ...string) candidate {
	c.of.t.Helper()
	for _, part := range parts {
		c.check(!strings.Contains(c.of.shown(c.index), part), fmt.Sprintf("%q not shown with it", part))
	}
	return c
}

// feature returns the value of a feature, by its name in a weights file.
func (c candidate) feature(name string) float64 {
	names := atoms.LoadNames()
	for k, x := range c.Terms() {
		if names[k] == name {
			return x
		}
	}
	return 0
}

// failedRun appends a command that exits with 1.
func failedRun(c *fixture.Conversation, command, output string) *fixture.Conversation {
	return c.Run(command, "Exit code 1\n"+output)
}

// movedOn ends the turn and opens another, so that all before is history.
func movedOn(c *fixture.Conversation) *fixture.Conversation {
	return c.Assistant("That piece of work is finished.").User("Now look into the start-up time of the daemon, please.")
}

// numberedLines returns n lines of a format that has one number in it.
func numberedLines(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i)
	}
	return b.String()
}
