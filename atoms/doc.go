// Package atoms breaks a conversation into cited items, the candidates for a
// checkpoint.
//
// [Extract] turns messages into [Passage] values, each one quotable text with
// its citation and speaker, and runs a small extractor for each thing that a
// successor needs: the live request, the user's words, open work, the latest
// checks, changed files, the workspace, findings and names. Every extractor
// yields [Atom] values, which are byte ranges of passages with a load, a tier
// and the terms that they mention. Nothing here chooses between atoms.
//
// A passage is its message's text after three changes, which make it safe to
// quote: terminal control codes are dropped, credentials are replaced by a
// mark, and tags that could pass for a host's frame get a backslash.
package atoms
