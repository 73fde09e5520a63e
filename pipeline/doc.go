// Package pipeline compacts a conversation into a certified checkpoint.
//
//	transcript → state → atoms → rounds of selection → text → certificate
//
// The rounds are the verbatim block, the supports, the index and the bare names. The index
// is chosen on a structure of loads and springs, and [Config.Parts] replaces parts of that.
//
// [Compact] does it all. [Prepare] returns a [Span] that keeps its atoms, for trying
// many settings. Both are safe for concurrent use, and without a model they give the
// same bytes for the same input. A [Series] also keeps the solve, for many thresholds.
//
// When a step fails, the pipeline goes down a ladder and says so in the [Audit]:
// from a model's extraction to local atoms, from the structure to plain verbatim
// text, and from that to a [Refusal].
package pipeline
