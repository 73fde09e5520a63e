package transcript

import "errors"

// readList reads records that are each a message, after the system prompt if that
// is given apart. It notes the record of each message, so that the list can be
// written back. Decode emits the messages of one record.
func (b *Builder) readList(system string, decode func(record object) error) error {
	in := b.in
	if in.damaged.count > 0 && !in.onlyLastLineIsTorn() {
		// Only an agent's log, appended to after a crash, has a reason to be damaged.
		return in.syntaxError(in.damaged.first)
	}
	b.oneToOne = true
	b.messages = make([]Message, 0, len(in.records)+1)
	in.origin = make([]int32, 0, cap(b.messages))
	if system != "" {
		b.Add(Message{Kind: System, Text: system})
		in.origin = append(in.origin, -1)
	}
	var o object // reused, or a list of short messages takes half as much memory again
	for i, record := range in.records {
		b.record, o = record, record.appendMembers(o[:0])
		if err := decode(o); err != nil {
			return in.errorAt(b.record, err)
		}
		for _, m := range b.take() {
			b.Add(m)
			in.origin = append(in.origin, int32(i))
		}
	}
	return nil
}

// readMessages reads a list in which each record is a message with a role and
// content, or an item of the Responses API.
func (b *Builder) readMessages() error {
	system := plainText(b.in.top.get("system", "instructions"))
	err := b.readList(system, b.decodeItem)
	if err != nil || len(b.calls) > 0 || !isScaffold(b.messages) {
		return err
	}
	*b = *newBuilder(b.in)
	b.scaffold = true
	return b.readList(system, b.decodeItem)
}

// decodeItem decodes a message or an item of the Responses API.
func (b *Builder) decodeItem(o object) error {
	switch role := o.get("role"); {
	case (role == "" || o.get("content") == "") && b.decodeResponsesItem(o):
		return nil
	case role == "" && o.get("messages").isArray():
		return unknownFormat("this is one of a list of conversations; give one at a time")
	case role == "":
		return unknownFormat(`expected a message with a "role", or an object with "messages"`)
	}
	if err := b.decodeMessage(o); err != nil {
		return err
	}
	if !o.has("content") && len(b.decoded) == 1 && b.decoded[0].Text == "" && b.decoded[0].Kind != Assistant {
		return errors.New(`the message has no "content"`)
	}
	if o.get("is_demo").isTrue() {
		for i, m := range b.decoded {
			b.decoded[i] = Message{Kind: Injected, ID: m.ID, Text: m.Text}
		}
	}
	return nil
}
