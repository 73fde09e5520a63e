package fitting

import (
	"context"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/pipeline"
)

// An example is one cut, with the labels of its candidates.
type example struct {
	// source is the index of its transcript, and project the name of that one's.
	source  int
	project string
	span    *pipeline.Span
	scorer  *retention.Scorer
	probes  int
	// holds lists, for each atom, the probes whose evidence it shows.
	holds [][]int
	// used reports, for each bare name, whether the agent went on to use it.
	used []bool
}

func newExample(ctx context.Context, c retention.Case, cfg pipeline.Config) (*example, error) {
	span, err := pipeline.Prepare(ctx, c.Past, cfg)
	if err != nil {
		return nil, err
	}
	set := span.Candidates()
	e := &example{span: span, scorer: retention.NewScorer(c), probes: len(c.Probes), holds: make([][]int, len(set.Atoms))}
	for i := 0; i < len(set.Atoms) && e.probes > 0; i++ {
		if set.Atoms[i].IsWeighed() {
			e.holds[i] = e.probesOf(set, i)
		}
	}
	for _, name := range set.Names() {
		e.used = append(e.used, slices.ContainsFunc(c.Identifiers, func(wanted string) bool {
			return wanted == name.Text || strings.HasSuffix(name.Text, "/"+wanted)
		}))
	}
	return e, nil
}

// hasEvidence reports whether some atom holds a probe.
func (e *example) hasEvidence() bool {
	return slices.ContainsFunc(e.holds, func(probes []int) bool { return len(probes) > 0 })
}

// probesOf returns the probes that an atom holds, alone or by following on from the one before.
func (e *example) probesOf(set *atoms.Set, atom int) []int {
	textOf := func(atom int) string {
		var b strings.Builder
		for _, span := range set.Atoms[atom].Spans {
			b.WriteString(set.Text(span))
		}
		return b.String()
	}
	own := e.scorer.ProbesIn(textOf(atom))
	if atom == 0 || !slices.Contains(set.Requires[atom], atom-1) {
		return own
	}
	return slices.DeleteFunc(e.scorer.ProbesIn(textOf(atom-1)+textOf(atom)), func(probe int) bool {
		return slices.Contains(e.holds[atom-1], probe) && !slices.Contains(own, probe)
	})
}

// keptAt returns the atoms that a checkpoint shows under cfg.
func (e *example) keptAt(ctx context.Context, cfg pipeline.Config) ([]int, error) {
	explanation, err := e.span.Explain(ctx, cfg)
	if err != nil {
		return nil, err
	}
	var kept []int
	for _, item := range explanation.Items {
		if item.Kept() && item.Atom >= 0 {
			kept = append(append(kept, item.Atom), e.span.Candidates().Requires[item.Atom]...)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept), nil
}
