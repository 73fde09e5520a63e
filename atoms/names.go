package atoms

import (
	"iter"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// A Name is an identifier or a path that the latest messages mention. A checkpoint lists
// a few that it does not quote, so that a successor spells them right.
type Name struct {
	Text string
	// Passage holds its latest mention.
	Passage  int
	features [numNameFeatures]float32
}

// What is known of a name. The first four count the passages that mention it.
const (
	inDialogue = iota
	inCalls
	inEdits
	inOutputs
	nameAge
	ownAge // messages since the assistant last wrote it
	neverOwn
	isPath
	isDeclared // some passage declares it
	isMember   // every mention calls it on something else
	nameLength
	nameItself
	numNameFeatures
)

// NameFeatures lists the coefficients of a name's load, in the order that [Name.Terms]
// numbers them.
func NameFeatures() []string {
	return []string{"dialogue", "calls", "edits", "outputs", "age", "ownAge", "neverOwn", "path", "declared", "member", "length", "name"}
}

// Terms is [Atom.Terms] for a name.
func (n *Name) Terms() iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for k, x := range &n.features {
			if !yield(k, float64(x)) {
				return
			}
		}
	}
}

// findNames returns the names in the latest passages, the latest first.
func findNames(s *state.State) []Name {
	const reach, reachInOne = 384 << 10, 12 << 10 // bytes
	var names []Name
	var lastSeen []int
	index := map[string]int{}
	left := reach
	for passage := range slices.Backward(s.Passages) {
		p := &s.Passages[passage]
		source := mentionKind(s, p)
		content := s.Text(s.Clip(s.Whole(passage), reachInOne))
		if left <= 0 || p.Speaker.IsFact() || p.Speaker == state.Host {
			continue
		}
		left -= len(content)
		for at, found := range text.Names(content) {
			before := content[max(0, at-len("interface ")):at]
			found = text.ShortPath(found)
			k, known := index[found]
			if !known {
				k = len(names)
				index[found], names, lastSeen = k, append(names, newName(found, passage, s.Last-p.Seq)), append(lastSeen, state.None)
			}
			if !strings.HasSuffix(before, ".") || !strings.HasPrefix(content[min(len(content), at+len(found)):], "(") {
				names[k].features[isMember] = 0
			}
			if strings.HasSuffix(before, " ") && declares(before[strings.LastIndexAny(before[:len(before)-1], " \n\t")+1:]+found) {
				names[k].features[isDeclared] = 1
			}
			if lastSeen[k] != passage {
				lastSeen[k] = passage
				names[k].mention(source, s.Last-p.Seq, p.Speaker != state.Output && p.Speaker != state.User)
			}
		}
	}
	// A name that is only ever called on something else is a library's, and known without telling.
	names = slices.DeleteFunc(names, func(n Name) bool { return n.features[isMember] == 1 && n.features[isPath] == 0 })
	for k := range names {
		for source := range nameAge {
			names[k].features[source] = logCount(int(names[k].features[source]))
		}
	}
	return names
}

func newName(name string, passage, age int) Name {
	n := Name{Text: name, Passage: passage}
	n.features[nameAge], n.features[neverOwn], n.features[nameLength], n.features[nameItself] = logCount(age), 1, logCount(len(name)), 1
	n.features[isMember] = 1
	if text.IsFile(name) {
		n.features[isPath] = 1
	}
	return n
}

func (n *Name) mention(source, age int, byAssistant bool) {
	n.features[source]++
	if byAssistant && n.features[neverOwn] == 1 {
		n.features[ownAge], n.features[neverOwn] = logCount(age), 0
	}
}

func mentionKind(s *state.State, p *state.Passage) int {
	switch {
	case p.Speaker == state.Output:
		return inOutputs
	case p.Speaker != state.Call:
		return inDialogue
	case s.Steps[p.Step].Action == state.Edit:
		return inEdits
	}
	return inCalls
}
