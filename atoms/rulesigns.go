package atoms

import (
	"sync"

	"github.com/structural-compression/continuum/internal/text"
)

// signs are the lists of which a text holds a word. Every sentence of the user's is tried against
// all of them, so one pass finds them together.
type signs uint32

const (
	signOrder signs = 1 << iota
	signSoftOrder
	signOpenOrder
	signFirm
	signStanding
	signShouldNot
	signDislike
	signHedge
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

// knownSigns has the signs of each word and phrase.
var knownSigns = sync.OnceValue(func() *text.Table[signs] {
	table := &text.Table[signs]{}
	for sign, list := range map[signs]text.Vocabulary{
		signOrder: orders, signSoftOrder: softOrders, signFirm: firmSigns, signStanding: standing, signShouldNot: shouldNot,
		signDuty: duties, signEveryCase: everyCase, signPermission: permissions, signChange: changes, signRetraction: retractions,
		signOneRule: oneRule, signAllRules: allRules, signEnding: endings, signPromise: promises, signOpenOrder: openOrders,
		signDislike: dislikes, signHedge: hedges,
	} {
		for _, key := range list.Keys() {
			*table.At(key) |= sign
		}
	}
	return table
})

func signsOf(s string) signs {
	var found signs
	var previous text.Key
	table := knownSigns()
	for _, key := range text.KeyedWords(s) {
		found |= table.Of(key) | table.Of(previous.Then(key))
		previous = key
	}
	return found
}
