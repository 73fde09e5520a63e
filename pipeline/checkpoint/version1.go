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
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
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
		case raw.note != "":
			return &SyntaxError{raw.line, "version 1 has no notes of a model"}
		case !known:
			return &SyntaxError{raw.line, fmt.Sprintf("section %.40q is unknown", raw.title)}
		case raw.label == "note":
			counts := strings.NewReplacer(" not shown", "", "more changed", "changed", " at most", "").Replace(raw.text)
			readClauses(leftOutClauses, &d.LeftOut, counts) // its other notes count nothing that is kept
		case raw.label == namesLabel || raw.label == Label(state.File) && raw.facts == "":
			d.Names.From = min(cmp.Or(d.Names.From, raw.seq), cmp.Or(raw.from, raw.seq))
			d.Names.To, d.Names.Names = max(d.Names.To, raw.seq), append(d.Names.Names, version1Names(raw.text)...)
		case speaker < 0 || raw.seq == 0:
			return &SyntaxError{raw.line, fmt.Sprintf("speaker %.20q is unknown, or has no citation", raw.label)}
		default:
			e := raw.entry(state.Speaker(speaker), section)
			e.Item = version1Item(e.Item, raw.facts)
			d.Entries = append(d.Entries, e)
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
	"outcome unclear", "unconfirmed", "still running as ", "in the background with no end seen, job ",
	"last edit: ", "last attempt ", "then ", "",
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
	case state.Root, state.Directory:
		item.Text = text.Within("", item.Text)
	default:
	}
	for note := range strings.SplitSeq(notes, clauseSeparator) {
		readClauses(clausesOf[item.Speaker], &item.Facts, note)
		if text.HasAnyPrefix(note, version1NewText, version1OldText) {
			item.Facts.From = note // a call has no other use for the field
		}
	}
	return item
}

// Version 1 named the file of an edit in one of these notes.
const version1NewText, version1OldText = "new text for ", "text to remove from "

// version1Carried returns the item of an entry as the state expects it. A rule was a pinned request,
// and today an edit opens with its file and shows only what is new.
func version1Carried(item state.CarriedItem, e *Entry) state.CarriedItem {
	const longestRule = 400 // bytes; in a longer request, its wording must tell the rule
	if e.Speaker == state.User && e.Section == layout.History {
		item.Rule = e.Pinned && len(e.Text) <= longestRule
	}
	if e.Speaker != state.Call {
		return item
	}
	if file, ok := strings.CutPrefix(e.Facts.From, version1NewText); ok {
		item.Text = file + "\n" + item.Text
	} else if file, ok := strings.CutPrefix(e.Facts.From, version1OldText); ok {
		item.Text = file + " " + text.Cut
	}
	item.Facts.From = ""
	return item
}

// version1StandsAlone reports whether an output only happens to follow a call. Commits, reports and
// links were shown without their own.
func version1StandsAlone(output, call *Entry) bool {
	isAmongFacts := output.Section == layout.Workspace || output.Section == layout.Actions
	return isAmongFacts && output.Seq != call.Seq+1 && !call.Facts.Latest && !call.Facts.IsFailure()
}

// version1Span returns the span of a document without messages that its release did not read, or nil:
// the requests and the notices of jobs that only a host's queue holds. The digest tells which they are.
func version1Span(doc *Document, messages []transcript.Message) []transcript.Message {
	const mostApart = 6 // of more, all requests or all notices are taken to be alike
	var queued []int
	for i := 0; i < len(messages) && i < doc.Last+len(queued); i++ {
		m := &messages[i]
		if m.MidTurn || m.Kind == transcript.Injected && transcript.ReadNotice(m, m.Text).Kind == transcript.JobEnded {
			queued = append(queued, i)
		}
	}
	groups, groupOf := len(queued), map[int]int{}
	for k, i := range queued {
		switch {
		case len(queued) <= mostApart:
			groupOf[i] = k
		case messages[i].MidTurn:
			groups, groupOf[i] = 2, 0
		default:
			groups, groupOf[i] = 2, 1
		}
	}
	for unread := 1<<groups - 1; unread > 0; unread-- { // a bit for each group
		var read []transcript.Message
		for i, m := range messages {
			if group, isQueued := groupOf[i]; !isQueued || unread>>group&1 == 0 {
				m.Seq = len(read) + 1
				read = append(read, m)
			}
		}
		if span := spanOf(doc, read); span != nil {
			return span
		}
	}
	return nil
}
