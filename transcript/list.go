package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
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
	if err := r.addRecords(); err != nil {
		return err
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

// addRecords adds the messages of every record. A second reader decodes the
// later half of a large input meanwhile.
func (r *reader) addRecords() error {
	add := func(record int32, m Message) {
		r.add(m)
		r.source.origin = append(r.source.origin, record)
	}
	half, end := r.secondHalf(), len(r.source.records)
	if half == end {
		return r.decodeRecords(0, end, add)
	}
	ahead := &reader{name: r.name, oneToOne: true}
	ahead.source = source{document: r.source.document, records: r.source.records}
	done := make(chan error)
	go func() {
		done <- ahead.decodeRecords(half, end, func(record int32, m Message) {
			ahead.Messages, ahead.source.origin = append(ahead.Messages, m), append(ahead.source.origin, record)
		})
	}()
	if err := cmp.Or(r.decodeRecords(0, half, add), <-done); err != nil {
		return err
	}
	for i, m := range ahead.Messages {
		add(ahead.source.origin[i], m)
	}
	r.suggest(cmp.Or(ahead.Format, r.Format))
	r.blocks = tally{cmp.Or(r.blocks.first, ahead.blocks.first), r.blocks.count + ahead.blocks.count}
	return nil
}

// secondHalf returns the index of the first record for a second reader, or the
// number of records if there is to be none: small records would double the
// memory, and a scaffold's depend on those before them.
func (r *reader) secondHalf() int {
	document, records := r.source.document, r.source.records
	if r.scaffold || len(document) < max(256<<10, 512*len(records)) {
		return len(records)
	}
	return sort.Search(len(records), func(i int) bool { return document.offsetOf(records[i]) >= len(document)/2 })
}

func (r *reader) decodeRecords(from, to int, emit func(record int32, m Message)) error {
	for i := from; i < to; i++ {
		record := r.source.records[i]
		messages, err := r.decodeItem(record.object())
		if err != nil {
			return r.errorAt(record, err)
		}
		for _, m := range messages {
			emit(int32(i), m)
		}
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
		if o.get("messages").isArray() {
			return nil, fmt.Errorf("%w: this is one of a list of conversations; give one at a time", ErrFormat)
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
