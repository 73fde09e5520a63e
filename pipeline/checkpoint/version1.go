package checkpoint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// This file migrates checkpoints of format version 1, which users have stored.

const version1Legend = "Verbatim quotes of earlier messages, by [number]. … marks a cut, …/ the root folder."

var version1Sections = map[string]layout.Section{
	"Next Step": layout.NextStep, "Primary Request and Intent": layout.History, "Critical Context": layout.Workspace,
	"Pending Jobs": layout.PendingJobs, "Current Work": layout.CurrentWork, "Errors and Fixes": layout.Workspace,
	"Files and Code": layout.Files, "Key Technical Concepts": layout.Names, "Verbatim Anchors": layout.Actions,
	"Carried Anchors (older)": layout.Actions, "Recent Messages (verbatim)": layout.CurrentWork,
}

// version1Seal digests the supports, the budget and the recall hint.
func version1Seal(d *Document, entries []rawEntry) string {
	var b strings.Builder
	for _, e := range entries {
		if e.pinned {
			b.WriteString(e.title + e.head + " " + strings.ReplaceAll(e.text, "\n", "\n> ") + "\n")
		}
	}
	sum := sha256.Sum256(fmt.Append(nil, trimLines(b.String()), d.Budget, d.Tokenizer, d.Recall))
	return hex.EncodeToString(sum[:4])
}

func (d *Document) readVersion1(entries []rawEntry) error {
	for _, raw := range entries {
		section, known := version1Sections[raw.title]
		speaker := slices.Index(speakerLabels[:], raw.label)
		switch {
		case !known:
			return &SyntaxError{raw.line, fmt.Sprintf("section %.40q is unknown", raw.title)}
		case raw.label == "note":
			counts := strings.NewReplacer(" not shown", "", "more changed", "changed", " at most", "").Replace(raw.text)
			readClauses(leftOutClauses, &d.LeftOut, counts) // its other notes count nothing that is kept
		case raw.label == namesLabel || raw.label == Label(state.File) && raw.facts == "":
			d.Names = NameList{min(cmp.Or(d.Names.From, raw.seq), cmp.Or(raw.from, raw.seq)), max(d.Names.To, raw.seq), append(d.Names.Names, version1Names(raw.text)...)}
		case speaker < 0 || raw.seq == 0:
			return &SyntaxError{raw.line, fmt.Sprintf("speaker %.20q is unknown, or has no citation", raw.label)}
		default:
			item := state.Item{Seq: raw.seq, Speaker: state.Speaker(speaker), Tag: raw.tag, Text: raw.text}
			d.Entries = append(d.Entries, Entry{Item: version1Item(item, raw.facts), Section: section, Pinned: raw.pinned})
		}
	}
	return nil
}

const version1NamesMark = " — "

func version1Names(list string) []string {
	return strings.Fields(strings.NewReplacer(version1NamesMark, " ", "+", "").Replace(list))
}

// version1Wording puts its notes into today's words.
var version1Wording = strings.NewReplacer(
	"not answered yet", "work under way", "answered in ", "replied in ", "then the host prompted more work", "work under way",
	" calls and ", " calls, ", " call and ", " call, ", "no result", "no result yet", "declined by the user", "declined",
	"outcome unclear", "unconfirmed", "still running as ", "in the background with no end seen, job ", "last edit: ", "last attempt ", "then ", "",
)

// version1Item returns an item with those of its notes that are still facts.
func version1Item(item state.Item, notes string) state.Item {
	notes = version1Wording.Replace(notes)
	switch item.Speaker {
	case state.User:
		item.Facts.Image, item.Tag = item.Tag != "", ""
		notes = strings.TrimSuffix(notes, " since")
	case state.File:
		item.Text, _, _ = strings.Cut(item.Text, version1NamesMark)
	default:
	}
	for note := range strings.SplitSeq(notes, clauseSeparator) {
		readClauses(clausesOf[item.Speaker], &item.Facts, note)
	}
	return item
}
