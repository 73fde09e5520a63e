package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-faster/jx"
)

const (
	byteOrderMark = "\uFEFF"
	whiteSpace    = " \t\r\n" + byteOrderMark
)

// splitRecords validates the input and cuts it into its top-level values. If
// that is one array, its elements are the records and it is the source's list.
func (in *Input) splitRecords() error {
	document := string(in.document)
	// Growing this slice would cost several times its final size.
	in.records = make([]value, 0, min(strings.Count(document, "{"), len(document)/24))
	oneLineEach := false
	afterLine := len(document) // the number of bytes after the current line
	for rest := document; ; {
		if rest = strings.TrimLeft(rest, whiteSpace); rest == "" {
			return nil
		}
		if len(rest) <= afterLine {
			line, _, _ := strings.Cut(rest, "\n")
			afterLine = len(rest) - len(line)
		}
		line := rest[:len(rest)-afterLine]
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			in.comments.add(value(line))
			rest = rest[len(line):]
			continue
		}
		scope := value(rest)
		if oneLineEach {
			scope = value(line)
		}
		record, err := in.nextRecord(scope)
		switch _, limit := errors.AsType[*LimitError](err); {
		case err == nil:
			oneLineEach = oneLineEach || len(in.records) == 1 && record.isObject() && len(record) <= len(line)
			rest = rest[len(record):]
		case oneLineEach && !limit:
			in.damaged.add(value(line))
			rest = rest[len(line):]
		case !limit:
			return in.syntaxError(scope)
		default:
			return err
		}
	}
}

// nextRecord adds the value that starts text to the records, and returns it.
func (in *Input) nextRecord(text value) (value, error) {
	if in.list != "" {
		return "", ErrFormat
	}
	validator := text.decoder()
	if text.isArray() && len(in.records) == 0 {
		return in.splitArray(validator, text)
	}
	record, err := in.checkedValue(validator, text, 0)
	if err == nil && !record.isObject() {
		err = ErrFormat
	}
	if err == nil {
		in.addRecord(record)
	}
	return record, err
}

// splitArray makes records of the elements of the array that starts text.
func (in *Input) splitArray(validator *jx.Decoder, text value) (value, error) {
	items, err := validator.ArrIter()
	end := len("[")
	for err == nil && items.Next() {
		var record value
		if record, err = in.checkedValue(validator, value(strings.TrimLeft(string(text[end:]), ", \t\r\n")), 1); err == nil {
			in.addRecord(record)
			end = text.offsetOf(record) + len(record)
		}
	}
	if err = errors.Join(err, items.Err()); err != nil {
		return "", err
	}
	in.list = text[:end+strings.IndexByte(string(text[end:]), ']')+1]
	return in.list, nil
}

// checkedValue reads the validator's next value, which starts text and is
// inside depth containers, and applies the limit on nesting.
func (in *Input) checkedValue(validator *jx.Decoder, text value, depth int) (value, error) {
	record := nextValue(validator)
	text = cmp.Or(record, text)
	if text.nestsDeeperThan(MaxDepth - depth) {
		return "", in.errorAt(text, tooDeep())
	}
	if record == "" {
		return "", ErrFormat
	}
	return record, nil
}

// addRecord appends a record. Those too short to mean anything would take more
// memory than their input, and one of a run is enough to report.
func (s *source) addRecord(record value) {
	const shortest = len(`{"type":""}`)
	if n := len(s.records); n < 2 || len(record) >= shortest || len(s.records[n-1]) >= shortest {
		s.records = append(s.records, record)
	}
}

// syntaxError explains why text does not start with a record. The standard
// decoder is slower than the one that found the fault, but it says where it is.
func (in *Input) syntaxError(text value) *Error {
	start := in.document.offsetOf(text)
	if in.list != "" {
		return in.errorAtOffset(start, errors.New("more text follows the array of messages"))
	}
	if len(in.records) == 0 && !text.isObject() && !text.isArray() && !strings.Contains(string(text[:min(len(text), 2)]), "\x00") {
		return in.errorAtOffset(start, unknownFormat("expected a JSON object or array"))
	}
	err := json.NewDecoder(strings.NewReader(string(text))).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset := max(int(syntax.Offset)-1, 0)
		if text[offset] == 0 {
			err = errors.New("NUL byte; if this is UTF-16, save it with a byte order mark or as UTF-8")
		}
		return in.errorAtOffset(start+offset, fmt.Errorf("invalid JSON: %w", err))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(strings.TrimRight(string(text), whiteSpace))
		return in.errorAtOffset(start+end, errors.New("invalid JSON: it is cut short"))
	}
	return in.errorAtOffset(start, unknownFormat("expected a JSON object or array"))
}
