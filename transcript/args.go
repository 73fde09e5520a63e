package transcript

import (
	"errors"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"github.com/structural-compression/continuum/internal/parallel"
)

// NewCall returns the call of a tool with those arguments, which are a JSON object
// or any other text. The ID may be empty.
func NewCall(id, name, arguments string) Call {
	if raw := embedded(arguments); raw.isObject() {
		call := newCall(id, name, raw)
		call.Args = call.args()
		return call
	}
	return Call{ID: id, Name: name, Args: parseArgs(arguments)}
}

// newCall makes a call whose arguments are JSON, or a string of JSON. They are half the
// work of reading, and wait for decodeArgs, which uses every core.
func newCall(id, name string, arguments value) Call {
	return Call{ID: id, Name: name, JSON: string(arguments)}
}

// args returns the arguments of a call, decoded yet or not.
func (c *Call) args() []Arg {
	if c.Args != nil {
		return c.Args
	}
	return parseArgs(textOrJSON(value(c.JSON)))
}

func decodeArgs(messages []Message) {
	parallel.For(len(messages), func(i int) {
		for k := range messages[i].Calls {
			call := &messages[i].Calls[k]
			call.Args = call.args()
		}
	})
}

// callOf makes a call of an object that holds a tool's name and arguments.
func callOf(id string, o object) Call {
	return newCall(id, o.text("name", "toolName"), o.get("arguments", "input", "args", "action"))
}

// parseArgs flattens a JSON object. A model wrote the text, so it may be anything.
func parseArgs(text string) []Arg {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if arguments := embedded(text); arguments.isObject() {
		f := flattener{allowance: 64<<10 + 2*len(text)}
		if f.walk(arguments.decoder(), "", true) == nil {
			return f.args
		}
	}
	return []Arg{{"input", text}}
}

// A flattener collects the leaves of a value. Every leaf repeats its path, which
// could take far more memory than the input, so paths draw on an allowance.
type flattener struct {
	args      []Arg
	allowance int
}

var errUnflattenable = errors.New("too many leaves")

func (f *flattener) walk(d *jx.Decoder, path string, root bool) error {
	const argSize = 32
	if f.allowance -= argSize + len(path); f.allowance < 0 {
		return errUnflattenable
	}
	child := func(key string) error {
		if !root {
			key = path + "." + key
		}
		return f.walk(d, key, false)
	}
	switch d.Next() {
	case jx.Object:
		return d.ObjBytes(func(_ *jx.Decoder, key []byte) error { return child(asString(key)) })
	case jx.Array:
		index := -1
		return d.Arr(func(*jx.Decoder) error {
			index++
			return child(strconv.Itoa(index))
		})
	default:
		if leaf := nextValue(d); !leaf.isNull() {
			f.args = append(f.args, Arg{path, textOrJSON(leaf)})
		}
		return nil
	}
}
