package atoms

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// The least that a model's claims must achieve to be trusted, and the most that are checked.
const (
	leastVerified      = 4
	leastVerifiedShare = 0.75
	mostClaims         = 1000
)

// claimLoad is the load of what a model points at: about one needed fact in three items.
const claimLoad = 0.3

// Claims are the items of a model's reply, checked against the conversation.
type Claims struct {
	// Verified counts the items whose quote was found. Demoted counts those among them
	// that were found under a speaker who cannot say such a thing, and are plain quotes.
	Verified, Demoted int
	// Failed lists the indices of the others.
	Failed []int
	// Released is what the model calls finished or withdrawn.
	Released []Release

	atoms []Atom
}

// Extract is the [Extractor] of the verified items.
func (c *Claims) Extract(*state.State) []Atom { return slices.Clone(c.atoms) }

// A claimRule says whom the claims of one kind may cite, and what they ask for.
type claimRule struct {
	// speakers is nil if anyone may be cited.
	speakers []state.Speaker
	pin      Pin
}

var claimRules = map[string]claimRule{
	llm.Goal:       {[]state.Speaker{state.User}, Unpinned},
	llm.Preference: {[]state.Speaker{state.User}, Unpinned},
	llm.Constraint: {[]state.Speaker{state.User}, PinRule},
	llm.NextStep:   {[]state.Speaker{state.User, state.Assistant}, PinState},
	llm.OpenLoop:   {nil, PinOpenLoop},
	llm.Anchor:     {nil, PinAction},
	llm.Decision:   {}, llm.Progress: {}, llm.ErrorFix: {}, llm.File: {}, llm.Entity: {}, llm.Released: {},
}

// CheckClaims looks each claim's quote up in the conversation, ignoring white space, and
// widens it to whole sentences. If too few are found to trust the model, the error says so.
// A claim's own text is kept as a note only if notes is set.
func CheckClaims(s *state.State, claims []llm.Claim, notes bool) (*Claims, error) {
	c := &Claims{}
	if len(claims) > mostClaims {
		return c, fmt.Errorf("%d items are more than the limit of %d", len(claims), mostClaims)
	}
	f := newFinder(s)
	hasNextStep := false
	for i, claim := range claims {
		rule, known := claimRules[claim.Kind]
		span, found := f.find(claim.Quote, rule.speakers)
		if !found || claim.Kind == llm.NextStep && hasNextStep {
			span, found = f.find(claim.Quote, nil)
			rule.pin, claim.Kind = Unpinned, llm.Entity
			if found && known {
				c.Demoted++
			}
		}
		if !known || !found {
			c.Failed = append(c.Failed, i)
			continue
		}
		c.Verified++
		hasNextStep = hasNextStep || claim.Kind == llm.NextStep
		if !notes {
			claim.Text = ""
		}
		c.add(f, claim, span, rule.pin)
	}
	if c.Verified < leastVerified || float64(c.Verified) < leastVerifiedShare*float64(len(claims)) {
		return c, fmt.Errorf("only %d of %d quotes are in the source; at least %d, and %.0f%%, must be",
			c.Verified, len(claims), leastVerified, 100*leastVerifiedShare)
	}
	return c, nil
}

func (c *Claims) add(f finder, claim llm.Claim, span state.Span, pin Pin) {
	p := &f.Passages[span.Passage]
	if claim.Kind == llm.Released {
		// Only the user withdraws a rule, so the model must say where.
		by, found := f.find(claim.By, []state.Speaker{state.User})
		_, isUsers := userWords(f.State, span.Passage)
		isRule := isUsers && (laysDownRule(p.Text, noDoubt) || len(p.Ruled) > 0 || wasAcknowledged(f.State, span.Passage))
		if !isRule {
			c.Released = append(c.Released, Release{Span: span})
		} else if found && f.Passages[by.Passage].Seq > p.Seq {
			c.Released = append(c.Released, Release{span, widen(f.State, by)})
		}
		return
	}
	a := Atom{Kind: kindOf(f.State, span.Passage), Section: layout.Timeline(f.State, layout.Time(f.State, span.Passage)), Pin: pin, Load: claimLoad, Note: claim.Text}
	a.Needs = widen(f.State, span)
	if claim.Kind == llm.Constraint && !isNextStep(f.State, span.Passage) {
		a.Section, a.Spans = layout.Rules, a.Needs
	}
	c.atoms = append(c.atoms, a)
}

// widen returns the blocks that a span touches, with their leads and caveats, so that a
// negation cannot be cut off.
func widen(s *state.State, span state.Span) []state.Span {
	p := &s.Passages[span.Passage]
	split := text.Blocks
	if p.Speaker == state.Output || p.Speaker == state.Call {
		split = text.Lines
	}
	blocks := split(p.Text, text.Whole(p.Text))
	var spans []state.Span
	var add func(block int)
	add = func(block int) {
		if block == text.None {
			return
		}
		if wide := (state.Span{Passage: span.Passage, Range: blocks[block].Range}); !slices.Contains(spans, wide) {
			spans = append(spans, wide)
			add(blocks[block].Lead)
			add(blocks[block].Caveat)
		}
	}
	for i, b := range blocks {
		if b.Overlaps(span.Range) {
			add(i)
		}
	}
	if len(spans) == 0 {
		return []state.Span{{Passage: span.Passage}}
	}
	return spans
}

// A finder looks quotes up.
type finder struct {
	*state.State
	// squeezed has each passage without its white space.
	squeezed []string
}

func newFinder(s *state.State) finder {
	f := finder{s, make([]string, len(s.Passages))}
	for i := range s.Passages {
		f.squeezed[i] = squeeze(s.Passages[i].Text)
	}
	return f
}

// find returns a quote's place in the newest passage that has it, preferring the user's
// and the assistant's own words to their echoes in tools.
func (f finder) find(quote string, speakers []state.Speaker) (state.Span, bool) {
	const shortest = 3 // bytes; less is found anywhere
	quote = squeeze(text.Plain(quote))
	best := state.Span{Passage: state.None}
	for i := len(f.squeezed) - 1; i >= 0 && len(quote) >= shortest; i-- {
		p := &f.Passages[i]
		isSpoken := p.Speaker == state.User || p.Speaker == state.Assistant
		if p.Speaker.IsFact() || speakers != nil && !slices.Contains(speakers, p.Speaker) || !isSpoken && best.Passage != state.None {
			continue
		}
		if at := strings.Index(f.squeezed[i], quote); at >= 0 {
			best = state.Span{Passage: i, Range: text.Range{Start: unsqueeze(p.Text, at), End: unsqueeze(p.Text, at+len(quote)-1) + 1}}
			if isSpoken {
				break
			}
		}
	}
	return best, best.Passage != state.None
}

func squeeze(content string) string { return strings.Join(strings.Fields(content), "") }

// unsqueeze returns the offset in content of the byte at an offset in squeeze(content).
func unsqueeze(content string, offset int) int {
	for i, r := range content {
		if unicode.IsSpace(r) {
			continue
		}
		if offset < utf8.RuneLen(r) {
			return i + offset
		}
		offset -= utf8.RuneLen(r)
	}
	return len(content) - 1
}
