package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// The names that tools give their arguments, as foldName writes them.
var (
	pathKeys    = []string{"filepath", "path", "file", "filename", "targetfile", "notebookpath", "absolutepath", "relativepath"}
	newTextKeys = strings.Fields("newstring newtext newstr content contents filetext newsource replacement replace codeedit diff")
	oldTextKeys = []string{"oldstring", "oldtext", "oldstr", "search"}
	commandKeys = []string{"command", "cmd", "commands", "keystrokes"}
	queryKeys   = []string{"pattern", "query", "url", "regex"}
	folderKeys  = []string{"workdir", "cwd", "workingdirectory", "workingdir", "directory", "dirpath", "dir"}
	jobKeys     = []string{"sessionid", "bashid", "shellid", "taskid", "jobid", "cellid", "agentid"}
)

// hasKey reports whether the last name in an argument's key is one of the keys.
func hasKey(arg transcript.Arg, keys []string) bool {
	name := leafName(arg.Key)
	return slices.ContainsFunc(keys, func(key string) bool { return foldsTo(name, key) })
}

// values returns the values of the arguments that have one of the keys, in order.
func values(args []transcript.Arg, keys []string) []string {
	var found []string
	for _, arg := range args {
		if hasKey(arg, keys) {
			found = append(found, arg.Value)
		}
	}
	return found
}

// value returns the first of those values, or "".
func value(args []transcript.Arg, keys []string) string {
	for _, arg := range args {
		if hasKey(arg, keys) {
			return arg.Value
		}
	}
	return ""
}

// hasAny reports whether some argument has one of the keys.
func hasAny(args []transcript.Arg, keys ...string) bool {
	return slices.ContainsFunc(args, func(arg transcript.Arg) bool { return hasKey(arg, keys) })
}

// leafName returns the last name in a dotted key, passing over the indices of lists.
func leafName(key string) string {
	for {
		at := strings.LastIndexByte(key, '.')
		if at < 0 || !isNumber(key[at+1:]) {
			return key[at+1:]
		}
		key = key[:at]
	}
}

// foldName returns a name in lower case, without "_", "-" and spaces.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// foldsTo reports whether foldName(name) == folded for an ASCII name, without allocating.
func foldsTo(name, folded string) bool {
	for _, c := range []byte(name) {
		if c == '_' || c == '-' {
			continue
		}
		if folded == "" || c|0x20 != folded[0] {
			return false
		}
		folded = folded[1:]
	}
	return folded == ""
}

// isNumber reports whether s is all digits, and not empty.
func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
