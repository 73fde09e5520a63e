package transcript

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// decoded returns v as encoding/json decodes it, with numbers as they are written.
func decoded(v value) any {
	switch {
	case v.isObject():
		members := map[string]any{}
		for key, held := range v.members() {
			members[key] = decoded(held)
		}
		return members
	case v.isArray():
		elements := []any{}
		for element := range v.elements() {
			elements = append(elements, decoded(element))
		}
		return elements
	case v.isString():
		return v.text()
	case v.isNull():
		return nil
	case v.isTrue(), v == "false":
		return v.isTrue()
	}
	return json.Number(v)
}

func FuzzValuesAgreeWithTheStandardDecoder(f *testing.F) {
	f.Add(`{"a\"b":"c\\","":[1, -2.5e3 ,true,null,{},[]],"d" : {"e":"]}\\\"{"} }`)
	f.Add("[\r\n\t\"\\b\\f\\n\\r\\t\\/\",false\n]")
	f.Add(`["\u00e9\ud83d\ude00","\ud83d","\ud83d\n","\ude00\ud83d\ude00","\ud83d\u0041","密\u0000"]`)
	f.Add(`["\ud83d\u1`)
	f.Add(`{"a":"\`)
	f.Fuzz(func(t *testing.T, text string) {
		v := embedded(text)
		if v == "" || !utf8.ValidString(text) {
			decoded(value(text[:min(len(text), MaxDepth)])) // which must not panic
			return
		}
		standard := json.NewDecoder(strings.NewReader(string(v)))
		standard.UseNumber()
		var want any
		if err := standard.Decode(&want); err != nil {
			t.Fatalf("%q passed as valid: %v", v, err)
		}
		if diff := cmp.Diff(want, decoded(v)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", v, diff)
		}
	})
}
