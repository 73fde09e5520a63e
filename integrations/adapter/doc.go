// Package adapter is the Go side of the host integrations. The scripts in the
// neighbouring folders only carry data between a host and this package.
//
// [ClaudeCodeHook] answers Claude Code's hook events. [Serve] answers one
// request of the DeepSeek Harness plugin or the pi extension, in JSON Lines:
//
//	→ {"op": "compact", "host": "dsh", "config": {…}, "input": {…}, "entries": […], "spanTokens": 9000}
//	← {"extract": {"instruction": "…", "maxTokens": 12000}}    in mode "extract" only
//	→ {"blocks": […], "finish": {"kind": "stop"}, "usage": {…}}
//	← {"result": {…}} or {"error": {"kind": "refusal", "message": "…"}}
//
// The operations are describe, compact, recall, status and inspect. An error's
// kind is config, refusal or failure. Nothing is kept between requests: what the
// diagnostics show comes from the host's own log.
package adapter
