package main

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/pipeline/passages"
	"github.com/structural-compression/continuum/pipeline/recall"
	"github.com/structural-compression/continuum/transcript"
)

// A labelledCase is a conversation with its questions.
type labelledCase struct {
	project      int // counted from 0
	archive      *recall.Archive
	conversation *passages.Conversation
	// questions holds those of the labels, and then the look-ups.
	questions []passages.Labelled
	scorers   []*retention.Scorer // by question
	labelled  int
}

func readSet(folder fs.FS) ([]*labelledCase, error) {
	sources, err := retention.Open(folder, 1)
	if err != nil {
		return nil, err
	}
	var cases []*labelledCase
	projects := map[string]int{}
	for _, source := range sources {
		cuts, err := source.Cases()
		if err != nil {
			return nil, err
		}
		for _, cut := range cuts {
			probes := slices.DeleteFunc(cut.Probes, func(p retention.Probe) bool { return p.Question == "" })
			if len(probes) == 0 {
				continue
			}
			if _, met := projects[source.Project]; !met {
				projects[source.Project] = len(projects)
			}
			c, err := newCase(projects[source.Project], cut.Past.Messages, probes)
			if err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("no probe has a question")
	}
	return cases, nil
}

func newCase(project int, messages []transcript.Message, probes []retention.Probe) (*labelledCase, error) {
	archive := recall.NewArchive(messages, recall.Options{})
	blocks, conversation, err := archive.Blocks()
	if err != nil {
		return nil, err
	}
	c := &labelledCase{project: project, archive: archive, conversation: conversation, labelled: len(probes)}
	for _, probe := range append(probes, lookups(blocks)...) {
		scorer := retention.NewScorer(retention.Case{Past: &transcript.Transcript{}, Probes: []retention.Probe{probe}})
		question := passages.Labelled{Question: conversation.Ask(probe.Question)}
		for i, block := range blocks {
			if scorer.Score(block.Text).Probes.Kept > 0 {
				question.Answers = append(question.Answers, i)
			}
		}
		c.questions, c.scorers = append(c.questions, question), append(c.scorers, scorer)
	}
	return c, nil
}

// lookups makes questions of a few words from blocks of tool output, drawn from the
// whole conversation. Labels seldom lie in old output, but those who recall often
// want just that, so the weights must not learn to pass it over.
func lookups(blocks []passages.Block) (probes []retention.Probe) {
	const perCase, asked, fewest = 3, 3, 6
	word := regexp.MustCompile(`\b[A-Za-z]{4,}\b`)
	rng := rand.New(rand.NewPCG(uint64(len(blocks)), 0))
	for _, i := range rng.Perm(len(blocks)) {
		words := word.FindAllString(blocks[i].Text, -1)
		slices.Sort(words)
		words = slices.Compact(words)
		if blocks[i].Speaker != passages.Output || len(words) < fewest {
			continue
		}
		rng.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		probes = append(probes, retention.Probe{Question: strings.Join(words[:asked], " "), Evidence: []string{blocks[i].Text}})
		if len(probes) == perCase {
			break
		}
	}
	return probes
}
