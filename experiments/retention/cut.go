package retention

import (
	"slices"

	"github.com/structural-compression/continuum/transcript"
)

// Horizon is the number of assistant turns after a cut in which a use counts.
const Horizon = 20

// DefaultCuts is a number of cuts past which one transcript says little more.
const DefaultCuts = 4

const (
	// Hosts do not compact short spans, so cuts start here or, in a shorter
	// transcript, at its middle.
	earliestCutTokens = 30000
	// With fewer identifiers than this, a case's share is mostly chance.
	enoughIdentifiers = 5
)

// Cut returns up to n cases spread evenly over the later part of t. Each cut
// comes just before an assistant turn, so no call is parted from its result.
// There are none if the agent never reuses an identifier.
func Cut(t *transcript.Transcript, n int) []Case {
	var total int
	before := make([]int, len(t.Messages))
	for i, m := range t.Messages {
		before[i] = total
		total += spanTokens(m)
	}
	index := newMentions(t.Messages)
	var rich, poor []Case
	for i, m := range t.Messages {
		if m.Kind != transcript.Assistant || before[i] < min(earliestCutTokens, total/2) {
			continue
		}
		c := Case{Past: t.Prefix(i), Identifiers: index.needed(i)}
		if len(c.Identifiers) >= enoughIdentifiers {
			rich = append(rich, c)
		} else if len(c.Identifiers) > 0 {
			poor = append(poor, c)
		}
	}
	if len(rich) == 0 {
		return spread(poor, n)
	}
	return spread(rich, n)
}

// spread returns the middle element of each of n equal stretches of cases.
func spread(cases []Case, n int) []Case {
	n = min(n, len(cases))
	var chosen []Case
	for i := range n {
		chosen = append(chosen, cases[(2*i+1)*len(cases)/(2*n)])
	}
	return chosen
}

// mentions records where a transcript's identifiers occur.
type mentions struct {
	messages []transcript.Message
	names    [][]string // of each message
	// The first message to hold a name, among system prompts and among the rest.
	firstPrompt, firstOther map[string]int
}

func newMentions(messages []transcript.Message) *mentions {
	index := &mentions{messages, make([][]string, len(messages)), map[string]int{}, map[string]int{}}
	for i, m := range slices.Backward(messages) {
		first := index.firstOther
		if m.Kind == transcript.System {
			first = index.firstPrompt
		}
		index.names[i] = Identifiers(Body(m))
		for _, name := range index.names[i] {
			first[name] = i
		}
	}
	return index
}

// needed returns the identifiers from before the cut that the agent used within
// the horizon and had not seen since. System prompts outlive a compaction, so
// their identifiers are never needed.
func (index *mentions) needed(cut int) []string {
	precedes := func(first map[string]int, name string) bool {
		i, ok := first[name]
		return ok && i < cut
	}
	var need []string
	shown := map[string]bool{}
	for i, turns := cut, 0; i < len(index.messages) && turns < Horizon; i++ {
		used := index.messages[i].Kind == transcript.Assistant
		if used {
			turns++
		}
		for _, name := range index.names[i] {
			if used && !shown[name] && precedes(index.firstOther, name) && !precedes(index.firstPrompt, name) {
				need = append(need, name)
			}
			shown[name] = true
		}
	}
	slices.Sort(need)
	return need
}
