package atoms

import "github.com/structural-compression/continuum/internal/text"

// fillers are the words that say nothing of what a text is about.
var fillers = text.NewVocabulary(`a an the and or but if so of to in on at by for from with as is are was were be been it its it's this that these
	those there here i i'll i'm me my we we'll our you your they them their he she do does did don't not no never always only can can't cannot
	will would should must may have has had let let's now then also just please all any anything some more what which when where how why ok okay
	yes use make sure new into about than too very again under alone`)
