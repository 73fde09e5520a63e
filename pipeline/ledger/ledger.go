// Package ledger accounts for what compaction costs in prompt-cache terms.
//
// A provider bills cached input at about a tenth of the price. Replacing or
// pruning history changes the prompt's prefix, so the next request is read
// afresh. The ledger sets those re-reads apart from the steady state and charges
// each to its cause. It works from the usage that a log records, and its JSON
// holds no conversation text.
package ledger

import "github.com/structural-compression/continuum/transcript"

// pruneGap is the furthest apart, in seqs, that two prunings of one run are.
const pruneGap = 4

// Ledger is the account of one session.
type Ledger struct {
	// Session labels the session by eight hex digits of the SHA-256 of its ID.
	Session string `json:"session"`
	Format  string `json:"format"`
	// File is the name under which the log was added to a [Book].
	File string `json:"file,omitempty"`
	// Total sums every call, those of compactions included. Steady leaves out the
	// first request, the compactions' calls, the re-reads and calls beside the conversation.
	Total       Usage        `json:"total"`
	Steady      Usage        `json:"steady"`
	Compactions []Compaction `json:"compactions"`
	PruneRuns   []PruneRun   `json:"pruneRuns"`
}

// PruneRun is tool results that were shortened together. A run that a
// compaction followed before the next request is not listed, since the re-read
// is then the compaction's.
type PruneRun struct {
	// At is the position of the run's first event; see [transcript.Event].
	At      int `json:"at"`
	Results int `json:"results"`
	// FreedTokens is by how much the context shrank, in the host's estimate.
	FreedTokens int `json:"freedTokens"`
	// Reread is the first request after the run.
	Reread Usage `json:"reread"`
}

// Of returns the account of a log. If the log names no session, the label is
// made from name. For several logs, which may share calls, use a [Book].
func Of(t *transcript.Transcript, name string) Ledger {
	var b Book
	b.Add(t, name)
	l := b.Ledgers()[0]
	l.File = ""
	return l
}

func fromEvents(events []transcript.Event) Ledger {
	l := Ledger{Compactions: []Compaction{}, PruneRuns: []PruneRun{}}
	// Since the last request: the latest compaction that succeeded, whether the
	// prefix changed for a cause that is not listed, and the runs of pruning.
	var (
		compacted   = -1
		disturbed   = true // the first request finds nothing of this session cached
		runs        []PruneRun
		lastPruning int
	)
	for _, event := range events {
		usage := usageOf(event.Usage)
		l.Total = l.Total.Plus(usage)
		switch event.Kind {
		case transcript.Compaction:
			if !event.Failed {
				compacted = len(l.Compactions)
			}
			l.Compactions = append(l.Compactions, newCompaction(event))
			disturbed, runs = disturbed || len(runs) > 0, nil
		case transcript.Pruning:
			if len(runs) == 0 || event.At-lastPruning > pruneGap {
				runs = append(runs, PruneRun{At: event.At})
			}
			run := &runs[len(runs)-1]
			run.Results, run.FreedTokens, lastPruning = run.Results+event.Results, run.FreedTokens+event.Freed, event.At
		case transcript.SideCall:
		case transcript.ModelCall:
			switch {
			case compacted >= 0:
				l.Compactions[compacted].chargeReread(usage)
			case len(runs) > 0:
				runs[len(runs)-1].Reread = usage
			case !disturbed:
				l.Steady = l.Steady.Plus(usage)
			}
			l.PruneRuns = append(l.PruneRuns, runs...)
			compacted, disturbed, runs = -1, false, nil
		}
	}
	l.PruneRuns = append(l.PruneRuns, runs...)
	return l
}
