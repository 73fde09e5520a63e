package text

import "math/bits"

// A Table maps the keys of words and phrases to values. Every word of a conversation is looked up
// in several, and a key is a hash already, so this is a few times faster than a map. The zero
// Table is empty.
type Table[V any] struct {
	keys   []Key
	values []V
	// slots hold 1 + an index in keys. Most hold 0, so that most misses take one step.
	slots []int32
	shift uint8
}

// Keys returns the keys in the order in which they were added.
func (t *Table[V]) Keys() []Key { return t.keys }

// Of returns the value of a key, or the zero value.
func (t *Table[V]) Of(key Key) (value V) {
	if len(t.slots) > 0 {
		if at := *t.slotOf(key); at > 0 {
			return t.values[at-1]
		}
	}
	return value
}

// At returns the place of a key's value, and adds the key if it is new. The place is valid until
// the next call.
func (t *Table[V]) At(key Key) *V {
	const slotsPerKey, fewestSlots = 4, 256
	if slotsPerKey*len(t.keys) >= len(t.slots) {
		t.slots = make([]int32, max(fewestSlots, 2*len(t.slots)))
		t.shift = uint8(bits.LeadingZeros64(uint64(len(t.slots) - 1)))
		for i, known := range t.keys {
			*t.slotOf(known) = int32(i + 1)
		}
	}
	slot := t.slotOf(key)
	if *slot == 0 {
		t.keys, t.values = append(t.keys, key), append(t.values, *new(V))
		*slot = int32(len(t.keys))
	}
	return &t.values[*slot-1]
}

// slotOf returns the slot that has a key, or the empty one where it belongs.
func (t *Table[V]) slotOf(key Key) *int32 {
	const spread = 0x9E3779B97F4A7C15
	for i := int(key * spread >> (t.shift % 64)); ; i = (i + 1) & (len(t.slots) - 1) {
		if at := t.slots[i]; at == 0 || t.keys[at-1] == key {
			return &t.slots[i]
		}
	}
}
