// Package transcript reads the conversations of agents into one message model,
// and writes them back with their old span replaced.
//
// [Read] recognises the logs of coding agents and the message lists of providers and
// frameworks, plain or compressed with gzip or zstd; the constants below name them.
// Each is a [Format], and callers can pass their own. It tells what a person typed
// from what a host put in the user's role; see [Kind].
//
// Messages share memory with the input, and methods that return messages may
// share them with the transcript. Treat them as read-only.
package transcript
