package ledger

import (
	"encoding/json"
	"slices"

	"github.com/structural-compression/continuum/transcript"
)

// The values of [Compaction.Backend].
const (
	Continuum = "continuum"
	Host      = "host"
	// Fallback is the host's summariser, after Continuum handed over to it.
	Fallback = "fallback"
)

// Compaction is the account of one attempt to compact.
type Compaction struct {
	// At is where it started; see [transcript.Event].
	At int `json:"at"`
	// Backend says who wrote the summary. It is empty if none was written.
	Backend string `json:"backend,omitempty"`
	// Mode is Continuum's, if it logged one.
	Mode     string `json:"mode,omitempty"`
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// Failed reports that the history stayed as it was.
	Failed bool `json:"failed"`
	// FirstSeq and LastSeq are the Harness's seqs of the ends of the span.
	FirstSeq int `json:"firstSeq,omitempty"`
	LastSeq  int `json:"lastSeq,omitempty"`
	// ReplacedTokens is the host's count of the span. Claude Code and pi count
	// the whole context.
	ReplacedTokens int `json:"replacedTokens"`
	// Own is the call that wrote the summary, and Reread the first request after.
	Own    Usage `json:"own"`
	Reread Usage `json:"reread"`
	// Cost is that of Own and Reread together.
	Cost float64 `json:"cost"`

	// Output is the text blocks logged beside the summary, where the plugin keeps
	// its audit, and Error is why it failed. Either may quote the conversation.
	Output []string `json:"-"`
	Error  string   `json:"-"`
}

func newCompaction(event transcript.Event) Compaction {
	c := Compaction{
		At: event.At, Provider: event.Provider, Model: event.Model, Failed: event.Failed,
		FirstSeq: event.First, LastSeq: event.Last, ReplacedTokens: event.Replaced,
		Own: usageOf(event.Usage), Output: event.Output, Error: event.Error,
	}
	c.Cost = c.Own.Cost
	if !event.Failed {
		c.Backend, c.Mode = backendOf(event)
	}
	return c
}

func (c *Compaction) chargeReread(request Usage) {
	c.Reread, c.Cost = request, c.Own.Plus(request).Cost
}

// backendOf knows Continuum by its marker in the summary or by its audit.
func backendOf(event transcript.Event) (backend, mode string) {
	backend = Host
	if event.Checkpoint {
		backend = Continuum
	}
	for _, text := range event.Output {
		var audit struct{ Mode, Certificate, ContinuumFallback any }
		switch {
		case json.Unmarshal([]byte(text), &audit) != nil:
		case audit.ContinuumFallback != nil:
			return Fallback, ""
		case audit.Mode != nil || audit.Certificate != nil:
			backend = Continuum
			// Only known words are copied, so that no text can reach a report.
			if name, _ := audit.Mode.(string); slices.Contains([]string{"extract", "deterministic"}, name) {
				mode = name
			}
		}
	}
	return backend, mode
}
