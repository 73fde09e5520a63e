package transcript

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
)

// A value is JSON that has been validated but not decoded, so that only the
// parts in use cost anything. It is empty when absent. Asking a value for what
// it does not hold gives the zero result: hosts reuse keys with other types.
type value string

// An object is the members of a JSON object, in order.
type object []member

type member struct {
	key string
	value
}

func (v value) isObject() bool { return v != "" && v[0] == '{' }
func (v value) isArray() bool  { return v != "" && v[0] == '[' }
func (v value) isString() bool { return v != "" && v[0] == '"' }
func (v value) isNull() bool   { return v == "" || v == "null" }
func (v value) isTrue() bool   { return v == "true" }

func (v value) int() int {
	n, _ := wholeNumber(string(v))
	return n
}

// wholeNumber parses an integer, also as exporters write one: 2.0 or "2".
func wholeNumber(text string) (n int, ok bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.Trim(text, `"`), ".0"))
	return n, err == nil
}

// object splits v into its members. It is small enough to be inlined, which
// keeps the usual object off the heap.
func (v value) object() object { return v.appendMembers(make(object, 0, 20)) }

func (v value) appendMembers(o object) object {
	for key, held := range v.members() {
		o = append(o, member{key, held})
	}
	return o
}

// get follows a path of keys. It reads each object only as far as the key.
func (v value) get(path ...string) value {
	for _, key := range path {
		v = v.member(key)
	}
	return v
}

func (v value) member(key string) value {
	for own, held := range v.members() {
		if own == key {
			return held
		}
	}
	return ""
}

// first returns the first element of an array.
func (v value) first() value {
	for element := range v.elements() {
		return element
	}
	return ""
}

// embedded returns the JSON object or array that text holds, or "" if it holds anything else.
func embedded(text string) value {
	v := value(strings.TrimSpace(text))
	if !v.isObject() && !v.isArray() || v.decoder().Validate() != nil || v.nestsDeeperThan(MaxDepth) {
		return ""
	}
	return v
}

// nestsDeeperThan reports whether v has more levels than limit before its end or its
// first fault.
func (v value) nestsDeeperThan(limit int) bool {
	// Counting brackets is far quicker than following them, and usually enough.
	if len(v) <= limit || strings.Count(string(v), "[")+strings.Count(string(v), "{") <= limit {
		return false
	}
	return errors.Is(descend(v.decoder(), limit), errTooDeep)
}

var errTooDeep = errors.New("too deep")

func descend(d *jx.Decoder, levels int) error {
	switch kind := d.Next(); {
	case kind != jx.Object && kind != jx.Array:
		return d.Skip()
	case levels == 0:
		return errTooDeep
	case kind == jx.Object:
		return d.ObjBytes(func(d *jx.Decoder, _ []byte) error { return descend(d, levels-1) })
	}
	return d.Arr(func(d *jx.Decoder) error { return descend(d, levels-1) })
}

// has reports whether key is present, even as null.
func (o object) has(key string) bool {
	return slices.ContainsFunc(o, func(m member) bool { return m.key == key })
}

// get returns the value of the first of keys that is present and not null.
func (o object) get(keys ...string) value {
	for _, key := range keys {
		for i := range o {
			if o[i].key == key && !o[i].isNull() {
				return o[i].value
			}
		}
	}
	return ""
}

func (o object) text(keys ...string) string { return o.get(keys...).text() }

// nextValue returns the value that d is at, or "" if that is not valid.
func nextValue(d *jx.Decoder) value {
	d.Next() // passes white space
	raw, _ := d.Raw()
	return value(asString(raw))
}

func (v value) decoder() *jx.Decoder { return jx.DecodeBytes(v.bytes()) }

// The three functions below let messages share the input's memory. They are
// sound because nothing writes to the input or to a decoded string.

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (v value) bytes() []byte { return unsafe.Slice(unsafe.StringData(string(v)), len(v)) }

// offsetOf returns where part, a non-empty substring of v, starts.
func (v value) offsetOf(part value) int {
	return int(uintptr(unsafe.Pointer(unsafe.StringData(string(part)))) - uintptr(unsafe.Pointer(unsafe.StringData(string(v)))))
}
