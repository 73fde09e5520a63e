// Package state works out what happened in a conversation: its turns, the calls and how
// they ended, the files, commits, checks and to-dos, and where the work stands.
//
// [Build] returns a [State], which is read-only. It holds no weight, and no wording of
// its own: a fact is a typed value, and a text is the conversation's.
//
// A fact needs evidence. The host's structured record is trusted first, then a known
// tool's fixed wording, and then nothing: the outcome is [Unconfirmed], or is not stated.
package state

// Rules numbers the rules by which facts are worked out. A checkpoint records it, and
// its facts are recomputed only by the same rules. Raise it whenever a fact changes.
const Rules = 1
