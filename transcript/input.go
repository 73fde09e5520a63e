package transcript

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// An Input is a file as a [Format] sees it: decompressed, and in UTF-8.
type Input struct {
	name string
	// path is where the file lies, or empty for a stream.
	path string
	source
	// top is the members of the object that holds the list, or of the only record.
	top object
	// invalid says why the text is not JSON, or is nil.
	invalid error
	// The lines that were skipped.
	comments, damaged tally

	// What formats are recognised by; see the methods.
	headRecords []object
	samples     []sample
}

// newInput finds the records of text.
func newInput(text, name, path string) *Input {
	in := &Input{name: name, path: path, source: source{document: value(text)}}
	switch in.invalid = in.splitRecords(); {
	case in.invalid != nil:
		in.records = nil
	case in.list != "":
	case len(in.records) == 0:
		in.invalid = &Error{Name: name, Err: unknownFormat("the input is empty")}
	case len(in.records) == 1:
		in.unwrap(in.records[0])
	}
	return in
}

// unwrap makes records of the list in a request body, an export or a saved state.
func (in *Input) unwrap(wrapper value) {
	in.top = wrapper.object()
	if in.top.get("role") != "" {
		return
	}
	if inner := in.top.get("preparation", "values", "channel_values"); inner.isObject() {
		in.top = inner.object()
	}
	for _, key := range []string{"messages", "history", "input", "contents", "steps", "data"} {
		if list := in.top.get(key); list.isArray() {
			in.wrapper, in.list, in.tools = wrapper, list, in.top.get("tools")
			in.records = in.records[:0]
			for record := range list.elements() {
				in.addRecord(record)
			}
			return
		}
	}
}

// Text returns the whole input.
func (in *Input) Text() string { return string(in.document) }

// Records yields the JSON of each line, or of each element of the input's list: an
// array, bare or under a usual key such as "messages". Other input has no records.
func (in *Input) Records() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, record := range in.records {
			if !yield(string(record)) {
				return
			}
		}
	}
}

// head returns the first records, up to the first that is a bare message.
func (in *Input) head() []object {
	const most = 64
	if in.headRecords == nil {
		for _, record := range in.records[:min(len(in.records), most)] {
			o := record.object()
			in.headRecords = append(in.headRecords, o)
			if o.get("role") != "" {
				break
			}
		}
	}
	return in.headRecords
}

// opensWith reports whether one of the first records passes the test.
func (in *Input) opensWith(test func(record object) bool) bool {
	return slices.ContainsFunc(in.head(), test)
}

// A sample is a message of a list, with its blocks.
type sample struct {
	object
	blocks []object
}

// telling returns the first few messages that are more than a role and text, which
// the dialects of message lists all write alike.
func (in *Input) telling() []sample {
	const enough = 8
	if in.samples != nil {
		return in.samples
	}
	in.samples = make([]sample, 0, enough)
	for _, record := range in.records {
		if isFlat(record) && strings.Contains(string(record), `"role"`) {
			continue
		}
		o := record.object()
		var blocks []object
		for block := range o.get("content", "parts").elements() {
			if block.isObject() && block.get("type") != `"text"` && len(blocks) < enough {
				blocks = append(blocks, block.object())
			}
		}
		if len(blocks) > 0 || o.get("role") == "" || o.get("parts", "source", "tool_calls", "toolInvocations") != "" {
			in.samples = append(in.samples, sample{slices.Clone(o), blocks})
		}
		if len(in.samples) == enough {
			break
		}
	}
	return in.samples
}

// isFlat reports whether record surely holds no object or array.
func isFlat(record value) bool {
	return record != "" && strings.IndexByte(string(record[1:]), '{') < 0 && strings.IndexByte(string(record), '[') < 0
}

// hasMessage reports whether a telling message passes the test.
func (in *Input) hasMessage(test func(message object) bool) bool {
	return slices.ContainsFunc(in.telling(), func(s sample) bool { return test(s.object) })
}

// hasBlock reports whether a block of a telling message passes the test.
func (in *Input) hasBlock(test func(block object) bool) bool {
	return slices.ContainsFunc(in.telling(), func(s sample) bool { return slices.ContainsFunc(s.blocks, test) })
}

// skippedLines returns the warnings about lines that are not records.
func (in *Input) skippedLines() (warnings []string) {
	if t := in.comments; t.count > 0 {
		warnings = append(warnings, in.errorAt(t.first, fmt.Errorf("skipped a comment line%s", t.more())).Error())
	}
	if t := in.damaged; t.count > 0 {
		what := "a damaged line"
		if in.onlyLastLineIsTorn() {
			what = "a torn last line"
		}
		warnings = append(warnings, fmt.Sprintf("%v; skipped %s%s", in.syntaxError(t.first), what, t.more()))
	}
	return warnings
}

func (in *Input) onlyLastLineIsTorn() bool {
	line := in.damaged.first
	return strings.Trim(string(in.document[in.document.offsetOf(line)+len(line):]), whiteSpace) == ""
}
