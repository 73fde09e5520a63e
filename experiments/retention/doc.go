// Package retention measures how much of a conversation a checkpoint keeps.
//
// A [Case] is a transcript cut at one point. A compactor sees the messages
// before the cut, and its output is scored from the outside, as plain text:
//
//   - identifiers: of the file names, symbols and numbers from before the cut
//     that the agent used in its next [Horizon] turns without being shown them
//     again, the share that the text holds. This needs no labels.
//   - requests: the share of the user's requests that are quoted whole.
//   - probes: where a case has labelled facts, the share with a span of their
//     evidence quoted.
//   - compression: the text's tokens over the span's tokens.
//
// [Open] lists the transcripts of a folder, labelled or not, and [Cut] chooses
// the cuts of an unlabelled one. The compactor has its own notion of a term and
// must never import this package, or the measure would flatter it.
package retention
