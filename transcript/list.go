package transcript

import (
	"errors"
	"fmt"
	"slices"
)

// readWrapper reads a request body, trajectory or hook argument. It reports
// false if wrapper holds no list of messages.
func (r *reader) readWrapper(wrapper value) (bool, error) {
	o := wrapper.object()
	if preparation := o.get("preparation"); preparation.isObject() {
		o = preparation.object()
	}
	if o.get("messagesToSummarize").isArray() {
		r.readPiPreparation(o)
		return true, nil
	}
	list := o.get("messages", "history", "input")
	if !list.isArray() {
		return false, nil
	}
	r.source.wrapper, r.source.list, r.source.tools = wrapper, list, o.get("tools")
	r.source.records = r.source.records[:0]
	for record := range list.elements() {
		r.source.addRecord(record)
	}
	if o.get("system") != "" {
		r.Format = Anthropic
	}
	for tool := range r.source.tools.elements() {
		if tool.get("input_schema") != "" {
			r.Format = Anthropic
		}
	}
	return true, r.readList(o.get("system", "instructions"))
}

// readList reads records that are each a message, after the system prompt if
// that is given apart.
func (r *reader) readList(system value) error {
	if r.damaged.count > 0 && !r.onlyLastLineIsTorn() {
		// Only an agent's log, appended to after a crash, has a reason to be damaged.
		return r.syntaxError(r.damaged.first)
	}
	r.oneToOne = true
	r.Messages = make([]Message, 0, len(r.source.records)+1)
	r.source.origin = make([]int32, 0, cap(r.Messages))
	if prompt := r.content(system).joined(); prompt != "" {
		r.add(Message{Kind: System, Text: prompt})
		r.source.origin = append(r.source.origin, -1)
	}
	for i, record := range r.source.records {
		messages, err := r.decodeItem(record.object())
		if err != nil {
			return r.errorAt(record, err)
		}
		for _, m := range messages {
			r.add(m)
			r.source.origin = append(r.source.origin, int32(i))
		}
	}
	if r.Format == "" {
		r.Format = ChatCompletions
	}
	if !r.scaffold && len(r.callIDs) == 0 && isScaffold(r.Messages) {
		r.scaffold, r.place, r.blocks = true, nil, tally{}
		return r.readList(system)
	}
	return nil
}

// decodeItem decodes a message or an item of the Responses API.
func (r *reader) decodeItem(o object) ([]Message, error) {
	if o.get("role") == "" {
		if messages, ok := r.decodeResponsesItem(o); ok {
			r.suggest(Responses)
			return messages, nil
		}
		return nil, fmt.Errorf(`%w: expected a message with a "role", or an object with "messages"`, ErrFormat)
	}
	messages, err := r.decode(o)
	if err != nil {
		return nil, err
	}
	hasContent := slices.ContainsFunc(o, func(m member) bool { return m.key == "content" })
	if !hasContent && len(messages) == 1 && messages[0].Text == "" && messages[0].Kind != Assistant {
		return nil, errors.New(`the message has no "content"`)
	}
	if o.get("is_demo").isTrue() {
		for i, m := range messages {
			messages[i] = Message{Kind: Injected, ID: m.ID, Text: m.Text}
		}
	}
	return messages, nil
}
