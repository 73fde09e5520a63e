package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// The names that tools give their arguments, as foldName writes them.
var (
	pathKeys    = []string{"filepath", "path", "file", "filename", "targetfile", "notebookpath", "absolutepath", "relativepath"}
	newTextKeys = []string{"newstring", "newtext", "newstr", "content", "contents", "filetext", "newsource", "replacement", "replace", "codeedit", "diff"}
	oldTextKeys = []string{"oldstring", "oldtext", "oldstr", "search"}
	commandKeys = []string{"command", "cmd", "commands", "keystrokes"}
	queryKeys   = []string{"pattern", "query", "url", "regex"}
	folderKeys  = []string{"workdir", "cwd", "workingdirectory"}
	jobKeys     = []string{"sessionid", "bashid", "shellid", "taskid", "jobid", "cellid", "agentid"}
)

// values returns the values of the arguments that have one of the keys, in order.
func values(args []transcript.Arg, keys []string) []string {
	var found []string
	for _, arg := range args {
		if name := leafName(arg.Key); slices.ContainsFunc(keys, func(key string) bool { return foldsTo(name, key) }) {
			found = append(found, arg.Value)
		}
	}
	return found
}

// value returns the first of those values, or "".
func value(args []transcript.Arg, keys []string) string {
	if found := values(args, keys); len(found) > 0 {
		return found[0]
	}
	return ""
}

// leafName returns the last name in a dotted key, passing over the indices of lists.
func leafName(key string) string {
	for {
		at := strings.LastIndexByte(key, '.')
		if at < 0 || strings.Trim(key[at+1:], "0123456789") != "" {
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
