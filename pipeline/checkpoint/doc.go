// Package checkpoint writes, reads and verifies the text of a checkpoint.
//
// A checkpoint is Markdown between two comment lines. Each list item is an entry:
// a citation, a speaker, facts in parentheses, and a quote.
//
//	## Errors and Fixes
//	* [41] call Bash (latest run, exit 1, 2 edits since): go test ./...
//	* [42] output: … --- FAIL: TestRetry (0.01s)
//	>     retry_test.go:31: got 2 attempts, want 3 …
//
// Every further line of a quote starts with ">", so quoted text cannot open a
// section or an entry. A "*" marks an entry that holds a support.
package checkpoint
