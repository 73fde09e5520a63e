package transcript

import (
	"cmp"
	"fmt"
	"time"
)

// Activity is what a log says of its model calls and of what shortened their
// context. It covers the whole file, since abandoned branches were paid for too.
type Activity struct {
	// Session is the host's ID of the session, or empty.
	Session string
	// Started is the time of the log's first record, if it has one.
	Started time.Time
	// Forked reports that the log says it continues another.
	Forked bool
	Events []Event
}

// EventKind says what an [Event] was.
type EventKind uint8

// The kinds of event.
const (
	ModelCall  EventKind = iota // one request of the conversation
	Compaction                  // an attempt to replace a span by a summary
	Pruning                     // the shortening of tool results
	SideCall                    // a request beside the conversation, such as a subagent's
)

// Event is one step of an [Activity]. What a format does not record is zero.
type Event struct {
	Kind EventKind
	// At is the Harness's seq, or in other formats the record's number from 1.
	At int
	// Key, unless empty, is the same in every log that holds a copy of the event.
	Key string
	// Usage is that of a call, or of a Compaction's own call.
	Usage           Usage
	Provider, Model string

	// First and Last are the Harness's seqs of the ends of the replaced range.
	First, Last int
	// Replaced is the host's count of the tokens that a Compaction replaced.
	Replaced int
	// Results is how many a Pruning shortened, and Freed by how many tokens.
	Results, Freed int
	// Checkpoint reports that the summary holds [CheckpointMarker].
	Checkpoint bool
	// Output holds the text blocks that a Compaction logged beside its summary.
	Output []string
	// Failed reports a Compaction that changed nothing, and Error may say why.
	Failed bool
	Error  string
}

// Usage counts the tokens of model calls.
type Usage struct {
	// Uncached is the input that the provider had to read, whether or not it then
	// cached it. Cached is the rest of the input.
	Uncached int `json:"uncachedTokens"`
	Cached   int `json:"cachedTokens"`
	Output   int `json:"outputTokens"`
}

// Activity reads the usage that the log records. It ignores [Transcript.Prefix].
func (t *Transcript) Activity() Activity {
	switch records := t.source.records; t.Format {
	case Harness:
		return harnessActivity(records)
	case ClaudeCode:
		return claudeActivity(records)
	case Codex:
		return codexActivity(records)
	case Pi:
		return piActivity(records)
	default:
		var a Activity
		for i, record := range records {
			a.addCallsOf(t.Format, i+1, record)
		}
		return a
	}
}

// addCallsOf adds the calls that a record notes, in a format that logs nothing else.
func (a *Activity) addCallsOf(format string, at int, record value) {
	switch format {
	case OpenCode:
		// A fork copies messages under new IDs, but with their times.
		for part := range record.get("parts").elements() {
			a.addCall(ModelCall, at, string(record.get("info", "time", "created")), part.get("tokens"))
		}
	case ATIF:
		if !record.get("is_copied_context").isTrue() {
			a.addCall(ModelCall, at, "", record.get("metrics"))
		}
	case LangChain:
		a.addCall(ModelCall, at, "", fieldsOf(record).get("usage_metadata"))
	default:
		a.addCall(ModelCall, at, "", cmp.Or(record.get("usage"), record.get("extra", "response", "usage")))
	}
}

// addCall adds a call, unless it read nothing, as when it was aborted. Some servers
// reuse their IDs, so the size of the input is part of the key.
func (a *Activity) addCall(kind EventKind, at int, id string, usage value) bool {
	e := Event{Kind: kind, At: at, Usage: parseUsage(usage)}
	if e.Usage.Uncached+e.Usage.Cached == 0 {
		return false
	}
	if id != "" {
		e.Key = fmt.Sprint(id, " ", e.Usage.Uncached, e.Usage.Cached)
	}
	a.Events = append(a.Events, e)
	return true
}

// noteTime takes the first timestamp that it is given for the log's start.
func (a *Activity) noteTime(timestamp string) {
	if a.Started.IsZero() && timestamp != "" {
		a.Started, _ = time.Parse(time.RFC3339, timestamp) // a strange one is none
	}
}

// parseUsage reads any provider's usage. Anthropic and the agents that follow it count
// cache hits beside the input; OpenAI, DeepSeek and LangChain count them within it.
func parseUsage(v value) Usage {
	o := v.object()
	u := Usage{Output: o.get("output_tokens", "completion_tokens", "outputTokens", "output").int()}
	hits := cmp.Or(o.get("cache_read_input_tokens", "cacheReadInputTokens", "cacheReadTokens", "cacheRead"), o.get("cache").get("read"))
	within := cmp.Or(o.get("cached_input_tokens", "prompt_cache_hit_tokens", "cached_tokens"),
		o.get("prompt_tokens_details", "input_tokens_details").get("cached_tokens"), o.get("input_token_details").get("cache_read"))
	if within != "" || o.get("prompt_tokens") != "" {
		u.Cached = cmp.Or(within, hits).int()
		u.Uncached = max(o.get("prompt_tokens", "input_tokens").int()-u.Cached, 0)
		return u
	}
	writes := cmp.Or(o.get("cache_creation_input_tokens", "cacheCreationInputTokens", "cacheWriteTokens", "cacheWrite"), o.get("cache").get("write"))
	u.Cached, u.Uncached = hits.int(), o.get("input_tokens", "inputTokens", "input").int()+writes.int()
	return u
}
