// Package passages ranks passages of text by how well they answer a question.
//
// The question loads the passages that match it. Springs spread that load, so that
// an answer is found although it does not repeat the question's words, and a passage
// that holds most of the question also counts for its own sake.
//
// The springs follow what is known of the text. [Index.Select] takes any passages
// in their order, and joins them in a chain. [Rank] takes the blocks of an agent's
// conversation, joins them by its structure, spreads each term of the question on its
// own, and also weighs speaker and age.
//
// Matching is by words, whatever their letter case and accents, with English
// stemming and stop words. Chinese, Japanese, Korean and Thai are matched by
// characters and pairs of characters.
package passages
