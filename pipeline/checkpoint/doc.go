// Package checkpoint writes a checkpoint as text, reads it back, and verifies it against
// the conversation that it was made from.
//
// A checkpoint is Markdown. Each list item is an [Entry]: a quote with its citation and
// speaker, or a computed fact. Further lines of a quote start with ">", so quoted text
// cannot open a section or pass as someone else's.
//
// This package is the only one that puts facts into words, and it knows nothing of how
// the entries were chosen: [Verify] needs only the state of the conversation.
package checkpoint
