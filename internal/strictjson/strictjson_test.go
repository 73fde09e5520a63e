package strictjson_test

import (
	"fmt"
	"testing"

	"github.com/structural-compression/continuum/internal/strictjson"
)

type settings struct {
	Budget int `json:"budget"`
}

func ExampleDecode() {
	var s settings
	fmt.Println(strictjson.Decode([]byte(`{"budget": 3000.0}`), &s), s.Budget)
	// Output: <nil> 3000
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                       "line 1: want a whole JSON object",
		"\n[1]":                  "configuration: cannot be a JSON array (line 2)",
		"{\n\"budget\": \"9\"}":  "budget: cannot be a JSON string (line 2)",
		`{"budget": 2.5}`:        "budget: cannot be a JSON number 2.5 (line 1)",
		`{"budgets": 1}`:         "budgets: unknown key",
		"{\"budget\": 1,\n}":     "line 2: invalid character '}' looking for beginning of object key string",
		`{"budget": 1} {"a": 2}`: "line 1: text after the JSON object",
	} {
		if err := strictjson.Decode([]byte(input), new(settings)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}
