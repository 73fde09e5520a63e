package atoms

import (
	"sync"

	"github.com/structural-compression/continuum/internal/text"
)

// signs are the lists of which a text holds a word. Every sentence of the user's is tried against
// all of them, so one pass finds them together.
type signs uint16

const (
	signOrder signs = 1 << iota
	signSoftOrder
	signStop
	signFirm
	signStanding
	signShouldNot
	signDuty
	signEveryCase
	signPermission
	signChange
	signRetraction
	signOneRule
	signAllRules
	signEnding
	signPromise
)

func (s signs) has(some signs) bool { return s&some != 0 }

// A signTable has the signs of each word and phrase, behind a filter that turns most words away.
type signTable struct {
	mayHave [1 << 13]bool
	byKey   map[text.Key]signs
}

var knownSigns = sync.OnceValue(func() *signTable {
	table := &signTable{byKey: map[text.Key]signs{}}
	for sign, list := range map[signs]text.Vocabulary{
		signOrder: orders, signSoftOrder: softOrders, signFirm: firmSigns, signStanding: standing, signShouldNot: shouldNot,
		signDuty: duties, signEveryCase: everyCase, signPermission: permissions, signChange: changes, signRetraction: retractions,
		signOneRule: oneRule, signAllRules: allRules, signEnding: endings, signPromise: promises, signStop: stops,
	} {
		for key := range list {
			table.byKey[key] |= sign
			table.mayHave[key%text.Key(len(table.mayHave))] = true
		}
	}
	return table
})

func (t *signTable) of(key text.Key) signs {
	if !t.mayHave[key%text.Key(len(t.mayHave))] {
		return 0
	}
	return t.byKey[key]
}

func signsOf(s string) signs {
	var found signs
	var previous text.Key
	table := knownSigns()
	for word := range text.Words(s) {
		key := text.KeyOf(word)
		found |= table.of(key) | table.of(previous.Then(key))
		previous = key
	}
	return found
}
