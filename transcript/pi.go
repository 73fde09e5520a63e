package transcript

import (
	"slices"
	"strings"
)

// piSession is a session of pi: a tree of entries whose leaf is the last.
type piSession struct{}

func (piSession) Name() string { return Pi }

func (piSession) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		kind := o.text("type")
		return kind == "session" && o.get("timestamp") != "" || kind == "message" && o.get("message").isObject()
	})
}

func (piSession) Read(in *Input, b *Builder) error {
	branch, byID := piBranch(in.records)
	edits := map[string]value{}
	for _, i := range branch {
		if entry := in.records[i]; entry.get("type").text() == "context_edit" {
			edits[entry.get("targetId").text()] = entry.get("replacement")
		}
	}
	// starts holds the Seq that each entry's first message has or would have.
	starts := make([]int, len(in.records))
	var prompt piPrompt
	for _, i := range branch {
		starts[i] = len(b.messages) + 1
		o := in.records[i].object()
		id := o.text("id")
		switch kind := o.text("type"); kind {
		case "session":
			b.moveTo(Place{Dir: o.text("cwd")})
		case "message", "custom_message", "branch_summary":
			message := o.get("message").object()
			if kind != "message" {
				message = object{{"role", `"custom"`}, {"content", o.get("content", "summary")}}
			}
			prompt.patch(message)
			messages := b.decodePi(in.records[i], message)
			if replacement, edited := edits[id]; edited && id != "" {
				messages = b.editPi(slices.Clone(messages), message, replacement)
			}
			b.addAll(id, messages)
		case "compaction":
			kept, ok := byID[o.text("firstKeptEntryId")]
			if !ok {
				kept = o.get("firstKeptEntryIndex").int()
			}
			if kept <= 0 || kept > i || starts[kept] == 0 {
				kept = i
			}
			b.addFold(Message{ID: id, Text: o.text("summary")}, foldBefore(starts[kept]))
		}
	}
	in.prompt, in.tools = prompt.current()
	return nil
}

// decodePi returns the messages of one of pi's.
func (b *Builder) decodePi(record value, message object) []Message {
	steers := b.last() != nil && b.last().Kind == Result // an interrupted turn ends in a response
	messages := b.decodeLogged(record, message)
	for i := range messages {
		messages[i].MidTurn = steers && messages[i].Kind == Request
	}
	return messages
}

// decodePiRole decodes a message with a role that only pi has, or reports false.
func (b *Builder) decodePiRole(role string, c content, o object) bool {
	switch strings.ToLower(role) {
	case "bashexecution":
		if !o.get("excludeFromContext").isTrue() {
			b.emit(shellEscape(o.text("command"), o.text("output")))
		}
	case "compactionsummary":
		b.emit(Message{Kind: Summary, Text: o.text("summary")})
	case "custom", "hookmessage", "branchsummary":
		b.emit(hostMessage(c.joined() + o.text("summary")))
	default:
		return false
	}
	return true
}

// piBranch returns the indices of the entries from the header to the last entry,
// and the index of each ID. Old sessions have no IDs and are one branch.
func piBranch(records []value) (branch []int, byID map[string]int) {
	byID = map[string]int{}
	parents := make([]int, len(records))
	for i, record := range records {
		parents[i] = i - 1
		o := record.object()
		id := o.text("id")
		if id == "" {
			continue
		}
		if parent, ok := byID[o.text("parentId")]; ok {
			parents[i] = parent
		} else if record.get("parentId") == "null" {
			parents[i] = min(i-1, 0) // a new root hangs from the header
		}
		byID[id] = i
	}
	for i := len(records) - 1; i >= 0; i = parents[i] {
		branch = append(branch, i)
	}
	slices.Reverse(branch)
	return branch, byID
}

// piPreparation is the span that pi hands to session_before_compact.
type piPreparation struct{}

func (piPreparation) Name() string { return PiPreparation }

func (piPreparation) Recognizes(in *Input) bool { return in.top.get("messagesToSummarize").isArray() }

func (piPreparation) Read(in *Input, b *Builder) error {
	if summary := in.top.text("previousSummary"); summary != "" {
		b.Add(Message{Kind: Summary, Text: summary})
	}
	in.records = slices.AppendSeq(in.records[:0], in.top.get("messagesToSummarize").elements())
	in.records = slices.AppendSeq(in.records, in.top.get("turnPrefixMessages").elements())
	for _, record := range in.records {
		b.addAll(record.get("id").text(), b.decodePi(record, record.object()))
	}
	return nil
}
