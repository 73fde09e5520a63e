package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/structural-compression/continuum/transcript"
)

// A Book keeps the accounts of several logs. Forks, resumed sessions and subagents
// copy records from one log to another; a book counts each call and each compaction
// once, in the log that made it. The zero value is an empty book.
type Book struct {
	logs []entry
}

// An entry is a log's activity, and the heading of its account.
type entry struct {
	transcript.Activity
	label, format, name string
}

// Add enters a log under a name, and reports whether it records any activity. If
// the log names no session, its label is made from name.
func (b *Book) Add(t *transcript.Transcript, name string) bool {
	e := entry{Activity: t.Activity(), format: t.Format, name: name}
	e.label = fmt.Sprintf("%.4x", sha256.Sum256([]byte(cmp.Or(e.Session, name))))
	e.Session = "" // it would keep the whole input in memory
	b.logs = append(b.logs, e)
	return len(e.Events) > 0
}

// Ledgers returns the account of each log, in the order of their adding.
func (b *Book) Ledgers() []Ledger {
	claims := b.claims()
	ledgers := make([]Ledger, len(b.logs))
	for i := range b.logs {
		e := &b.logs[i]
		var own []transcript.Event
		for _, event := range e.Events {
			if c, copied := claims[event.Key]; !copied || c.log == e {
				event.Usage.Output = max(event.Usage.Output, c.output)
				own = append(own, event)
			}
		}
		ledgers[i] = fromEvents(own)
		ledgers[i].Session, ledgers[i].Format, ledgers[i].File = e.label, e.format, e.name
	}
	return ledgers
}

// A claim says which log an event belongs to.
type claim struct {
	log    *entry
	beside bool
	// output is the most that any copy records: some are made in mid-response.
	output int
}

// claims gives each event with a key to the oldest log that has it, and a call to
// one whose own conversation it is, if there is one.
func (b *Book) claims() map[string]claim {
	byAge := make([]*entry, len(b.logs))
	for i := range b.logs {
		byAge[i] = &b.logs[i]
	}
	slices.SortStableFunc(byAge, func(x, y *entry) int {
		return cmp.Or(x.Started.Compare(y.Started), cmp.Compare(x.generation(), y.generation()))
	})
	claims := map[string]claim{}
	for _, e := range byAge {
		for _, event := range e.Events {
			if event.Key == "" {
				continue
			}
			c, claimed := claims[event.Key]
			if beside := event.Kind == transcript.SideCall; !claimed || c.beside && !beside {
				c.log, c.beside = e, beside
			}
			c.output = max(c.output, event.Usage.Output)
			claims[event.Key] = c
		}
	}
	return claims
}

// generation puts a fork after its parent, whose timestamps it may have copied.
func (e *entry) generation() int {
	if e.Forked {
		return 1
	}
	return 0
}
