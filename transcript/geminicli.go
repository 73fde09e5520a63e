package transcript

import (
	"cmp"
	"slices"
)

// geminiSession is a chat that Gemini CLI recorded: one object with its messages, or
// lines that add, rewrite and rewind them.
type geminiSession struct{}

func (geminiSession) Name() string { return GeminiCLI }

func (geminiSession) Recognizes(in *Input) bool {
	return in.top.get("projectHash") != "" || in.opensWith(func(o object) bool {
		kind := o.text("type")
		return o.get("projectHash", "$set") != "" || kind == "gemini" || kind == "user" && o.has("content") && o.get("role") == "" && o.get("timestamp") != ""
	})
}

func (geminiSession) Read(in *Input, b *Builder) error {
	chat := geminiChat{at: map[string]int{}, copies: map[string]int{}}
	for _, record := range in.records {
		switch o := record.object(); {
		case o.get("$rewindTo") != "":
			chat.rewind(o.text("$rewindTo"))
		case o.get("type") != "":
			chat.put(record)
		default:
			if messages := cmp.Or(o.get("$set").get("messages"), o.get("messages")); messages != "" {
				chat.replace(slices.Collect(messages.elements()))
			}
		}
	}
	b.dialect = b.addGeminiPart
	answered := map[string]bool{}
	for _, record := range chat.messages {
		b.record = record
		o := record.object()
		b.decodeGeminiRecord(o)
		for _, m := range b.take() {
			// A result is kept with its call, and may be a message too.
			if m.Kind == Result && m.CallID != "" && answered[m.CallID] {
				continue
			}
			for _, call := range m.Calls {
				delete(answered, call.ID)
			}
			answered[m.CallID] = true
			m.ID = o.text("id")
			if m.Kind == Summary {
				b.addCompaction(m)
			} else {
				b.Add(m)
			}
		}
	}
	return nil
}

// decodeGeminiRecord passes over the notices, which the model is not shown.
func (b *Builder) decodeGeminiRecord(o object) {
	switch author := o.author("type"); author {
	case "info", "warning", "error":
	case "user":
		b.skipOn(b.decodeGemini("user", o.get("displayContent", "content")))
	case "gemini":
		c := b.content(o.get("content"))
		if o.get("toolCalls").first() != "" {
			c.calls = nil
		}
		for item := range o.get("toolCalls").elements() {
			call := item.object()
			c.calls = append(c.calls, callOf(call.text("id"), call))
			if result, ended := b.geminiCallResult(call); ended {
				c.results = append(c.results, result)
			}
		}
		b.emitStep(&c)
	default:
		b.skipOn(unknownRole(author))
	}
}

func (b *Builder) geminiCallResult(call object) (m Message, ended bool) {
	c := b.content(call.get("result"))
	m = c.result(nil)
	// The parts may be those of all the calls of a response.
	if own := slices.IndexFunc(c.results, func(m Message) bool { return m.CallID == call.text("id") }); len(c.results) > 0 {
		m = c.results[max(own, 0)]
	}
	m.CallID = call.text("id")
	switch status := call.text("status"); {
	case status == "cancelled":
		m.report(Interrupted)
	case m.Outcome != nil:
	case status == "error" || m.Failed:
		m.report(Errored)
	case status == "success":
		m.report(Succeeded)
	}
	return m, m.Outcome != nil || call.get("result") != ""
}

// A geminiChat replays the lines of a recording.
type geminiChat struct {
	messages []value
	// at holds the index of the message with each ID.
	at map[string]int
	// copies holds the index of each request that a compaction kept under a new ID.
	copies map[string]int
}

func (c *geminiChat) put(message value) {
	id := message.get("id").text()
	if i, known := c.at[id]; known && id != "" {
		c.messages[i] = message
		return
	}
	c.at[id] = len(c.messages)
	c.messages = append(c.messages, message)
}

// rewind removes a message and those after it. Like the host, it removes all if
// there is no such message.
func (c *geminiChat) rewind(id string) {
	n, known := c.at[id]
	if !known {
		n = min(c.copies[id], len(c.messages))
	}
	for _, message := range c.messages[n:] {
		delete(c.at, message.get("id").text())
	}
	c.messages = c.messages[:n]
}

// replace follows a snapshot of the model's context. The originals stand for its
// messages, whose results may be masked, and remain before its summary.
func (c *geminiChat) replace(snapshot []value) {
	summary := slices.IndexFunc(snapshot, func(m value) bool {
		return m.get("type").text() == "user" && isSummary(plainText(m.get("content")))
	})
	old := *c
	if summary < 0 || len(old.messages) == 0 {
		c.messages, c.at = nil, map[string]int{}
		for _, message := range snapshot {
			if i, known := old.at[message.get("id").text()]; known {
				message = old.messages[i]
			}
			c.put(message)
		}
		return
	}
	if _, known := c.at[snapshot[summary].get("id").text()]; known {
		return
	}
	kept := snapshot[summary+1:]
	byText := map[string]int{}
	for i := max(0, len(c.messages)-4*len(kept)); i < len(c.messages); i++ { // notices lie between them
		byText[plainText(c.messages[i].get("content"))] = i
	}
	for _, message := range kept {
		if i, same := byText[plainText(message.get("content"))]; same {
			c.copies[message.get("id").text()] = i
		}
	}
	c.put(snapshot[summary])
}
