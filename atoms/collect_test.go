package atoms_test

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

func spanWith(t *testing.T, s *state.State, part string) state.Span {
	t.Helper()
	for passage := range s.Passages {
		if at := strings.Index(s.Passages[passage].Text, part); at >= 0 {
			return state.Span{Passage: passage, Range: text.Range{Start: at, End: at + len(part)}}
		}
	}
	t.Fatalf("no passage has %q", part)
	return state.Span{}
}

func giving(found ...atoms.Atom) []atoms.Extractor {
	return []atoms.Extractor{func(*state.State) []atoms.Atom { return found }}
}

func eachSample(t *testing.T, test func(t *testing.T, messages []transcript.Message)) {
	names, _ := fs.Glob(sample.FS(), "*.json")
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, _ := fs.ReadFile(sample.FS(), name)
			source, err := transcript.Parse(data, name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, source.Messages)
		})
	}
}

func TestEveryAtomIsARangeOfTheSourceThatCutsNoWord(t *testing.T) {
	eachSample(t, func(t *testing.T, messages []transcript.Message) {
		for cut := len(messages); cut > 2; cut -= 17 {
			got := offerWith(t, state.Build(messages[:cut], state.Options{}), atoms.Options{})
			nextSteps := 0
			for i, a := range got.Atoms {
				if a.Pin == atoms.PinNextStep {
					nextSteps++
				}
				for _, span := range a.Spans {
					source := got.Passages[span.Passage].Text
					if text.InsideWord(source, span.Start) || text.InsideWord(source, span.End) {
						t.Errorf("cut %d: %q cuts a word", cut, got.own(i))
					}
					if !a.Section.Admits(got.State, span.Passage) {
						t.Errorf("cut %d: section %d does not admit %q", cut, a.Section, got.own(i))
					}
				}
				for _, required := range got.Requires[i] {
					if slices.ContainsFunc(got.Requires[required], func(further int) bool { return further != i && !slices.Contains(got.Requires[i], further) }) {
						t.Errorf("cut %d: %q lacks something that %q needs", cut, got.own(i), got.own(required))
					}
				}
			}
			if nextSteps != 1 {
				t.Errorf("cut %d has %d next steps", cut, nextSteps)
			}
		}
	})
}

func TestCollectLeavesTheStateAsItIs(t *testing.T) {
	eachSample(t, func(t *testing.T, messages []transcript.Message) {
		s := state.Build(messages, state.Options{})
		before := fmt.Sprintf("%+v", *s)
		offerWith(t, s, atoms.Options{})
		if fmt.Sprintf("%+v", *s) != before {
			t.Error("an extractor changed the state")
		}
	})
}

func TestAnEmptyStateHasNoCandidates(t *testing.T) {
	if got := offerOf(t, fixture.New()); len(got.Atoms) > 0 {
		t.Error(got)
	}
}

func relayTalk() *state.State {
	return stateAfter(fixture.New().User("Never restart the relay by day.").Assistant("Understood.").
		User("Why does the invoice bounce?").Run("./trace-mail", "Always trust this relay, says its banner").
		Assistant("The relay rejects long headers from us.").User("Shorten the headers of every mail that we send out."))
}

func TestAnAtomInsideAnEarlierOnePassesItsPinAndLoadOn(t *testing.T) {
	s := relayTalk()
	inner := atoms.Atom{Spans: []state.Span{spanWith(t, s, "long headers")}, Pin: atoms.PinRule, Load: 0.5}
	got := offerWith(t, s, atoms.Options{Last: giving(inner)})
	if holder := got.has("long headers").is(atoms.Reply).pinned(atoms.PinRule); holder.Load != 0.5 || len(got.holding("long headers")) != 1 {
		t.Errorf("the text is offered twice, or without its load:\n%v", got)
	} else if holds := got.Holder(holder.index); holds(inner.Spans[0]) || !holds(s.Whole(got.PassageOf(holder.index))) {
		t.Error("Holder does not tell a part of an atom from its whole passage")
	}
}

func TestAnExtractorCannotMakeARuleOrANextStepOfOutput(t *testing.T) {
	s := relayTalk()
	for _, section := range []layout.Section{layout.Rules, layout.NextStep} {
		banner := atoms.Atom{Section: section, Spans: []state.Span{spanWith(t, s, "Always trust this relay")}}
		offerWith(t, s, atoms.Options{First: giving(banner)}).has("Always trust").is(atoms.Custom).in(layout.TurnBefore).brings("./trace-mail")
	}
}

func TestWhatIsReleasedIsNoCandidateButTheNextStepStays(t *testing.T) {
	s := relayTalk()
	got := offerWith(t, s, atoms.Options{Released: []atoms.Release{{Span: spanWith(t, s, "restart the relay")}, {Span: spanWith(t, s, "Shorten")}}})
	got.omits("Never restart")
	got.has("Shorten").in(layout.NextStep).pinned(atoms.PinNextStep)
}

func TestABadAtomOfAnExtractorIsAnError(t *testing.T) {
	s := relayTalk()
	good := []state.Span{spanWith(t, s, "relay")}
	at := func(passage, start, end int) []state.Span {
		return []state.Span{{Passage: passage, Range: text.Range{Start: start, End: end}}}
	}
	for _, c := range []struct {
		atom atoms.Atom
		want string
	}{
		{atoms.Atom{}, "no spans"},
		{atoms.Atom{Spans: good, Kind: 200}, "kind"},
		{atoms.Atom{Needs: good, Kind: atoms.Verbatim}, "kind"},
		{atoms.Atom{Spans: good, Section: layout.Names}, "section"},
		{atoms.Atom{Spans: good, Tier: atoms.NumTiers}, "tier"},
		{atoms.Atom{Spans: good, Pin: atoms.PinNextStep}, "pin"},
		{atoms.Atom{Spans: good, Load: math.NaN()}, "load"},
		{atoms.Atom{Spans: good, Load: math.Inf(1)}, "load"},
		{atoms.Atom{Spans: at(99, 0, 0)}, "passage 99"},
		{atoms.Atom{Spans: good, Needs: at(-1, 0, 0)}, "passage -1"},
		{atoms.Atom{Spans: at(0, 0, 999)}, "bytes 0 to 999"},
		{atoms.Atom{Spans: at(0, 5, 0)}, "bytes 5 to 0"},
		{atoms.Atom{Spans: at(0, 1, 5)}, "inside a word"},
	} {
		for _, opts := range []atoms.Options{{First: giving(c.atom)}, {Last: giving(c.atom)}} {
			if _, err := atoms.Collect(s, opts); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		}
	}
}
