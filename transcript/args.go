package transcript

import (
	"strconv"
	"strings"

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
		if _, fits := f.walk(arguments, "", ""); fits {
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

// walk collects the leaves of the value that starts v, and returns what follows it, unless the
// allowance runs out. The paths of its parts are its own, the joint, and their keys.
func (f *flattener) walk(v value, path, joint string) (rest value, fits bool) {
	const argSize = 32
	f.allowance -= argSize + len(path)
	if f.allowance < 0 {
		return "", false
	}
	if !v.isObject() && !v.isArray() {
		leaf, rest := v.next()
		if !leaf.isNull() {
			f.args = append(f.args, Arg{path, textOrJSON(leaf)})
		}
		return rest, true
	}
	rest = v[1:].fromToken()
	for index := 0; rest[0] != '}' && rest[0] != ']'; index++ {
		key := strconv.Itoa(index)
		if v.isObject() {
			name, after := rest.next()
			key, rest = name.text(), after.fromToken()
		}
		rest, fits = f.walk(rest, path+joint+key, ".")
		if !fits {
			return "", false
		}
		rest = rest.fromToken()
	}
	return rest[1:], true
}
