package pipeline

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// A draft is a checkpoint that has not been certified.
type draft struct {
	doc  checkpoint.Document
	text string
	// size is that of the text as a file.
	size float64
}

// draft writes the checkpoint that shows the supports, the other atoms, and all that they require.
func (j *job) draft(supports, others []int) draft {
	key := binary.AppendUvarint(nil, uint64(len(supports)))
	for _, atom := range slices.Concat(supports, others) {
		key = binary.AppendUvarint(key, uint64(atom))
	}
	d, _ := j.done.drafts.get(string(key), func() (draft, error) {
		doc := j.frame
		j.writer.Compose(&doc, j.pieces(supports, others))
		return j.measure(doc), nil
	})
	return d
}

func (j *job) measure(doc checkpoint.Document) draft {
	file := doc.File()
	return draft{doc, strings.TrimSuffix(file, "\n"), float64(j.size.Whole(file))}
}

func (j *job) pieces(supports, others []int) []layout.Piece {
	pieces := make([]layout.Piece, 0, 4*(len(supports)+len(others)))
	isShown := make([]bool, len(j.set.Atoms))
	show := func(atom int, pinned bool, note string) {
		a := &j.set.Atoms[atom]
		if isShown[atom] && note == "" {
			return
		}
		isShown[atom] = true
		for _, span := range a.Spans {
			pieces = append(pieces, layout.Piece{Span: span, Section: a.Section, Pinned: pinned, Note: note})
		}
	}
	for k, atom := range slices.Concat(supports, others) {
		a := &j.set.Atoms[atom]
		pinned := k < len(supports)
		show(atom, pinned, a.Note)
		for _, required := range j.set.Requires[atom] {
			isMeant := len(a.Spans) == 0 && a.Kind != atoms.Story && j.set.PassageOf(required) == j.set.PassageOf(atom)
			if isMeant {
				show(required, pinned, a.Note)
			} else {
				show(required, false, "")
			}
		}
	}
	return j.withWholeRequests(pieces, others)
}

// withWholeRequests moves the rest of a long request up to its start in Next Step, if the
// verbatim block shows it whole there.
func (j *job) withWholeRequests(pieces []layout.Piece, shown []int) []layout.Piece {
	for _, atom := range shown {
		a := &j.set.Atoms[atom]
		for i := 0; i < len(pieces) && a.Kind == atoms.Verbatim && a.Section == layout.NextStep; i++ {
			if pieces[i].Passage == a.Spans[0].Passage {
				pieces[i].Section = layout.NextStep
			}
		}
	}
	return pieces
}
