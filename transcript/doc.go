// Package transcript reads the conversations of agents into one message model,
// and writes them back with their old span replaced.
//
// [Read] recognises chat completions, Anthropic messages, Responses items and
// the logs of Claude Code, Codex CLI, pi and DeepSeek Harness, plain or
// compressed with gzip or zstd. It tells what a person typed from what a host
// put in the user's role; see [Kind].
//
// Messages share memory with the input, and methods that return messages may
// share them with the transcript. Treat them as read-only.
package transcript
