// Package text splits text into the pieces that can be quoted on their own, and
// finds its words, names and paths. Everything here is a pure function.
package text

// Cut stands for text that a quote leaves out.
const Cut = "…"

// None is the index of something that does not exist.
const None = -1
