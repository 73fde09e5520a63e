// Package sample bundles invented conversations, as chat-completions messages,
// for examples, tests and sweeps that must work without any download.
//
//	session.json   a coding agent's long session, stopped in the middle of a task
//	chinese.json   a coding session in Chinese
//	dialogue.json  a design discussion without tools
//	oncall.json    an incident, worked with tools that no coding agent has
package sample

import (
	"embed"
	"io/fs"
)

//go:embed *.json
var files embed.FS

//go:embed session.json
var session string

// FS returns the conversations, one JSON file each, in the root folder.
func FS() fs.FS { return files }

// Session returns a copy of session.json.
func Session() []byte { return []byte(session) }
