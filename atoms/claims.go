package atoms

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Claim is an item that a model says is worth keeping. It has no field for the
// model's own wording, which is never published.
type Claim struct{ Kind, Quote string }

// The least that a model's claims must achieve to be trusted.
const (
	MinVerified      = 4
	MinVerifiedShare = 0.75
)

// MaxClaims bounds the work of checking, since each quote is a search of the source.
const MaxClaims = 1000

// A claimRule says where the claims of one kind go, and whom they may cite.
type claimRule struct {
	section Section
	tier    Tier
	pin     Pin
	// speakers is nil if anyone may be cited.
	speakers []Speaker
}

func ruleFor(kind string) (claimRule, bool) {
	user, parties := []Speaker{User}, []Speaker{User, Assistant}
	switch kind {
	case "goal", "preference":
		return claimRule{Intent, TierUser, Unpinned, user}, true
	case "constraint":
		return claimRule{Intent, TierUser, PinRule, user}, true
	case "next_step":
		return claimRule{NextStep, TierNow, PinState, parties}, true
	case "open_loop":
		return claimRule{PendingJobs, TierOpenWork, PinOpenLoop, nil}, true
	case "anchor":
		return claimRule{Anchors, TierWorkspace, PinAnchor, nil}, true
	case "decision":
		return claimRule{CriticalContext, TierOpen, Unpinned, nil}, true
	case "progress":
		return claimRule{CurrentWork, TierOpen, Unpinned, nil}, true
	case "error_fix":
		return claimRule{ErrorsAndFixes, TierOpen, Unpinned, nil}, true
	case "file":
		return claimRule{FilesAndCode, TierOpen, Unpinned, nil}, true
	case "entity":
		return claimRule{Concepts, TierOpen, Unpinned, nil}, true
	}
	return claimRule{}, false
}

// AddClaims checks each claim's quote against the source, ignoring white space,
// and adds those that it finds as heavily loaded atoms, widened to whole sentences.
// It returns how many it found. If they are too few to trust the model, it adds
// nothing and says so in the error.
func (s *Set) AddClaims(claims []Claim) (verified int, err error) {
	type located struct {
		claimRule
		span Span
	}
	if len(claims) > MaxClaims {
		return 0, fmt.Errorf("%d items are more than the limit of %d", len(claims), MaxClaims)
	}
	var found []located
	squeezed := make([]string, len(s.x.taken))
	for i := range squeezed {
		squeezed[i] = squeeze(s.Passages[i].Text)
	}
	haveNextStep := false
	for _, claim := range claims {
		rule, known := ruleFor(claim.Kind)
		if !known || rule.section == NextStep && haveNextStep {
			continue
		}
		if span, ok := s.x.locate(squeeze(view(claim.Quote)), rule.speakers, squeezed); ok {
			found = append(found, located{rule, s.x.widen(span)})
			haveNextStep = haveNextStep || rule.section == NextStep
		}
	}
	if len(found) < MinVerified || float64(len(found)) < MinVerifiedShare*float64(len(claims)) {
		return len(found), fmt.Errorf("only %d of %d quotes are in the source under a fitting speaker; at least %d, and %.0f%%, must be",
			len(found), len(claims), MinVerified, 100*MinVerifiedShare)
	}
	for _, f := range found {
		s.x.addClaim(f.claimRule, f.span)
	}
	return len(found), nil
}

// addClaim adds a verified claim. A passage is shown in one place only, so a claim
// joins the atoms that are there already, and takes over from those that it contains.
func (x *extraction) addClaim(rule claimRule, span Span) {
	a, _ := x.draft(rule.section, rule.tier, span)
	a.Pin = rule.pin
	speaker := x.Passages[span.Passage].Speaker
	for i := range x.Atoms {
		local := &x.Atoms[i]
		if local.IsName() || local.Spans[0].Passage != span.Passage {
			continue
		}
		if speaker == User && rule.section == NextStep {
			local.Section = NextStep
		} else if speaker == User || speaker == Todo || rule.pin == Unpinned || local.Section == NextStep {
			a.Section = local.Section
		}
		if len(local.Spans) == 1 && span.Contains(local.Spans[0]) {
			a.Pin = max(a.Pin, local.Pin)
			local.Load, local.Section = 0, a.Section
		}
	}
	if speaker == User && a.Section != NextStep {
		a.Section = Intent
	}
	for _, t := range a.Terms {
		x.Terms[t].Atoms++
	}
	x.add(a, x.w.Request*x.w.Cue)
}

// locate finds a squeezed quote in the newest passage that has it, preferring the
// user's and the assistant's own words to their echoes in tools.
func (x *extraction) locate(quote string, speakers []Speaker, squeezed []string) (Span, bool) {
	const shortest = 3 // bytes; less is found anywhere
	if len(quote) < shortest {
		return Span{}, false
	}
	best := Span{Passage: none}
	for i, text := range slices.Backward(squeezed) {
		p := &x.Passages[i]
		spoken := p.Speaker == User || p.Speaker == Assistant
		if p.Speaker.IsFact() || speakers != nil && !slices.Contains(speakers, p.Speaker) || !spoken && best.Passage != none {
			continue
		}
		if at := strings.Index(text, quote); at >= 0 {
			best = Span{i, unsqueeze(p.Text, at), unsqueeze(p.Text, at+len(quote)-1) + 1}
			if spoken {
				break
			}
		}
	}
	return best, best.Passage != none
}

// widen extends span to whole sentences, so that a negation cannot be cut off.
func (x *extraction) widen(span Span) Span {
	const reach = 2000 // bytes either side; only an endless line has no end within it
	text := x.Passages[span.Passage].Text
	from := tailStart(text[:span.Start], reach)
	to := span.End + len(prefix(text[span.End:], reach/4))
	wide := Span{span.Passage, from, to}
	for _, end := range sentenceEnds(text[from:to]) {
		if end += from; end <= span.Start {
			wide.Start = end
		} else if end >= span.End {
			wide.End = end
			break
		}
	}
	wide.Start, wide.End = trim(text, wide.Start, wide.End)
	return wide
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// unsqueeze returns the offset in text of the byte at an offset in squeeze(text).
func unsqueeze(text string, offset int) int {
	for i, r := range text {
		if unicode.IsSpace(r) {
			continue
		}
		size := utf8.RuneLen(r)
		if offset < size {
			return i + offset
		}
		offset -= size
	}
	return len(text) - 1
}
