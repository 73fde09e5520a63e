package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// Activity is what a log says of its model calls and of what shortened their
// context. It covers the whole file, since abandoned branches were paid for too.
type Activity struct {
	// Session is the host's ID of the session, or empty.
	Session string
	Events  []Event
}

// EventKind says what an [Event] was.
type EventKind uint8

// The kinds of event.
const (
	ModelCall  EventKind = iota // one request of the conversation
	Compaction                  // an attempt to replace a span by a summary
	Pruning                     // the shortening of tool results
)

// Event is one step of an [Activity]. What a format does not record is zero.
type Event struct {
	Kind EventKind
	// At is the Harness's seq, or in other formats the record's number from 1.
	At int
	// Usage is that of a ModelCall, or of a Compaction's own call.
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
			a.addCall(i+1, cmp.Or(record.get("usage"), record.get("extra", "response", "usage")))
		}
		return a
	}
}

// addCall adds a model call, unless it read nothing, as when it was aborted.
func (a *Activity) addCall(at int, usage value) bool {
	u := parseUsage(usage)
	if u.Uncached+u.Cached == 0 {
		return false
	}
	a.Events = append(a.Events, Event{Kind: ModelCall, At: at, Usage: u})
	return true
}

// parseUsage reads any provider's usage. Anthropic, pi and the Harness count
// cache hits beside the input; OpenAI and DeepSeek count them within it.
func parseUsage(v value) Usage {
	o := v.object()
	u := Usage{Output: o.get("output_tokens", "completion_tokens", "outputTokens", "output").int()}
	hits := o.get("cache_read_input_tokens", "cacheReadTokens", "cacheRead")
	within := cmp.Or(o.get("cached_input_tokens", "prompt_cache_hit_tokens"),
		o.get("prompt_tokens_details", "input_tokens_details").get("cached_tokens"))
	if within != "" || o.get("prompt_tokens") != "" {
		u.Cached = cmp.Or(within, hits).int()
		u.Uncached = max(o.get("prompt_tokens", "input_tokens").int()-u.Cached, 0)
		return u
	}
	u.Cached = hits.int()
	u.Uncached = o.get("input_tokens", "inputTokens", "input").int() +
		o.get("cache_creation_input_tokens", "cacheWriteTokens", "cacheWrite").int()
	return u
}

// claudeActivity counts each response once, though it spans several records and
// may be written again. A subagent's calls have their own context, so they
// count only in a log of their own.
func claudeActivity(records []value) Activity {
	var main, side Activity
	responses, boundaries := map[string]int{}, map[string]bool{}
	for i, record := range records {
		o, a := record.object(), &main
		if o.get("isSidechain").isTrue() {
			a = &side
		}
		a.Session = cmp.Or(o.text("sessionId"), a.Session)
		if agent := o.text("agentId"); a == &side && agent != "" {
			a.Session = agent
		}
		if o.text("type") == "assistant" {
			message := o.get("message").object()
			id := message.text("id")
			if at, ok := responses[id]; ok && at < len(a.Events) {
				// Early records of a response have only part of its output.
				usage := &a.Events[at].Usage
				usage.Output = max(usage.Output, parseUsage(message.get("usage")).Output)
			} else if a.addCall(i+1, message.get("usage")) && id != "" {
				responses[id] = len(a.Events) - 1
			}
		} else if key := o.text("timestamp", "uuid"); strings.HasSuffix(o.text("subtype"), "compact_boundary") && !boundaries[key] {
			boundaries[key] = key != ""
			event := Event{Kind: Compaction, At: i + 1, Replaced: o.get("compactMetadata").get("preTokens").int()}
			if o.text("subtype") == "microcompact_boundary" {
				about := o.get("microcompactMetadata")
				cleared := slices.Collect(about.get("compactedToolIds").elements())
				event = Event{Kind: Pruning, At: i + 1, Results: len(cleared), Freed: about.get("tokensSaved").int()}
			}
			a.Events = append(a.Events, event)
		}
	}
	if len(main.Events) == 0 && len(side.Events) > 0 {
		return side
	}
	return main
}

// codexActivity counts a call whenever the running total moves, because Codex
// repeats the last count when only its rate limits change.
func codexActivity(records []value) (a Activity) {
	var total value
	for i, record := range records {
		switch payload := record.get("payload"); record.get("type").text() {
		case "session_meta":
			a.Session = cmp.Or(a.Session, payload.get("id").text())
		case "compacted":
			a.Events = append(a.Events, Event{Kind: Compaction, At: i + 1})
		case "event_msg":
			if now := payload.get("info", "total_token_usage"); now != "" && now != total {
				total = now
				a.addCall(i+1, payload.get("info", "last_token_usage"))
			}
		}
	}
	return a
}

func piActivity(records []value) (a Activity) {
	for i, record := range records {
		switch o := record.object(); o.text("type") {
		case "session":
			a.Session = o.text("id")
		case "message":
			a.addCall(i+1, o.get("message").get("usage"))
		case "compaction":
			a.Events = append(a.Events, Event{
				Kind: Compaction, At: i + 1, Usage: parseUsage(o.get("usage")), Replaced: o.get("tokensBefore").int(),
				Checkpoint: strings.Contains(o.text("summary"), CheckpointMarker),
			})
		}
	}
	return a
}
