package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/structural-compression/continuum/pipeline/passages"
)

// A family is a kind of question.
type family int

const (
	spans family = iota
	spansUnnamed
	shortSpans
	rareWords
	anyWords
	heldOutSentence
	halfWrong
	families
)

var familyNames = [families]string{
	"QMSum questions", "  without speakers' names", "  answered in at most 3 turns",
	"one turn: its 3 rarest words", "one turn: any 3 of its words",
	"one turn: a sentence taken out of it", "one turn: 2 of its words, 2 of others",
}

type question struct {
	family  family
	meeting int
	index   *passages.Index
	query   string
	gold    map[int]bool
}

const turnsPerMeeting = 30

// questionsOf returns the questions of the data set for one meeting, and others
// made from its distinctive turns.
func questionsOf(number int, m meeting, seed uint64) ([]question, error) {
	var questions []question
	add := func(f family, index *passages.Index, query string, gold map[int]bool) {
		questions = append(questions, question{f, number, index, query, gold})
	}
	texts, contents := m.texts(true), m.texts(false)
	named, unnamed := passages.NewIndex(texts), passages.NewIndex(contents)
	for _, q := range m.Queries {
		gold, err := m.goldTurns(q.Spans)
		if err != nil {
			return nil, err
		}
		add(spans, named, q.Query, gold)
		add(spansUnnamed, unnamed, q.Query, gold)
		if len(gold) <= 3 {
			add(shortSpans, named, q.Query, gold)
		}
	}

	rng := rand.New(rand.NewPCG(seed, uint64(number)))
	turns := distinctiveTurns(contents, rng)
	for _, t := range turns[:min(len(turns), turnsPerMeeting)] {
		gold := map[int]bool{t.number: true}
		drawn := func(t turn) string { return t.words[rng.IntN(len(t.words))] }
		other := func() turn { return turns[rng.IntN(len(turns))] }
		order := rng.Perm(len(t.words))
		add(rareWords, named, ask(t.words[0], t.words[1], t.words[2]), gold)
		add(anyWords, named, ask(t.words[order[0]], t.words[order[1]], t.words[order[2]]), gold)
		add(halfWrong, named, ask(t.words[order[3]], t.words[order[4]], drawn(other()), drawn(other())), gold)

		sentences := strings.SplitAfter(contents[t.number], ". ")
		if sentence := sentences[rng.IntN(len(sentences))]; len(sentences) >= 3 && len(strings.Fields(sentence)) >= 8 {
			rest := slices.Clone(texts)
			rest[t.number] = strings.Replace(rest[t.number], sentence, "", 1)
			add(heldOutSentence, passages.NewIndex(rest), sentence, gold)
		}
	}
	return questions, nil
}

func ask(words ...string) string {
	return fmt.Sprintf("What was said about %s?", strings.Join(words, ", "))
}

type turn struct {
	number int
	words  []string // distinct content words, the rarest first
}

// distinctiveTurns returns, in random order, the turns with six content words or
// more, of which two are in at most three turns.
func distinctiveTurns(contents []string, rng *rand.Rand) []turn {
	word := regexp.MustCompile(`\{\w+\}|[a-z]{3,}`) // braces hold the transcribers' marks
	turns, holders := make([]turn, len(contents)), map[string]int{}
	for i, content := range contents {
		turns[i].number = i
		for _, w := range word.FindAllString(strings.ToLower(content), -1) {
			if w[0] != '{' && !english.IsStopWord(w) && !slices.Contains(turns[i].words, w) {
				turns[i].words = append(turns[i].words, w)
				holders[w]++
			}
		}
	}
	for _, t := range turns {
		slices.SortStableFunc(t.words, func(a, b string) int { return cmp.Compare(holders[a], holders[b]) })
	}
	turns = slices.DeleteFunc(turns, func(t turn) bool { return len(t.words) < 6 || holders[t.words[1]] > 3 })
	rng.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
	return turns
}
