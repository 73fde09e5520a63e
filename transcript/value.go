package transcript

import (
	"iter"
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
	n, _ := strconv.Atoi(string(v))
	return n
}

// text decodes a string. Lone surrogates become U+FFFD.
func (v value) text() string {
	if !v.isString() {
		return ""
	}
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1])
	}
	text, _ := v.decoder().StrAppend(make([]byte, 0, len(v))) // v is valid
	return asString(text)
}

// object splits v into its members. It is small enough to be inlined, which
// keeps the usual object off the heap.
func (v value) object() object { return v.appendMembers(make(object, 0, 20)) }

func (v value) appendMembers(o object) object {
	for rest := v.inside('{'); rest != ""; {
		var m member
		m, rest = rest.cutMember()
		o = append(o, m)
	}
	return o
}

// get follows a path of keys. It reads each object only as far as the key.
func (v value) get(path ...string) value {
	for _, key := range path {
		rest := v.inside('{')
		for v = ""; v == "" && rest != ""; {
			var m member
			if m, rest = rest.cutMember(); m.key == key {
				v = m.value
			}
		}
	}
	return v
}

// elements yields the elements of an array.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		for rest := v.inside('['); rest != ""; {
			var item value
			if item, rest = rest.cut(); !yield(item) {
				return
			}
		}
	}
}

// first returns the first element of an array.
func (v value) first() value {
	for element := range v.elements() {
		return element
	}
	return ""
}

// embedded returns the JSON that text holds, or "" if it holds anything else.
func embedded(text string) value {
	v := value(strings.TrimSpace(text))
	if v.decoder().Validate() != nil {
		return ""
	}
	return v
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

// nextValue validates the value that d is at, and returns it.
func nextValue(d *jx.Decoder) (value, error) {
	d.Next() // passes white space
	raw, err := d.Raw()
	return value(asString(raw)), err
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
