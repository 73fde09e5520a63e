package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// findUnrun names the checks that a request or a plan of the work at hand spells out, and that no call
// has run since the last edit of code. Any run of the tool counts, whatever its folder and targets.
func (r *record) findUnrun() {
	const most = 6
	edit := r.lastCodeEdit()
	if edit == None {
		return
	}
	var ran []check
	for i := edit + 1; i < len(r.Steps); i++ {
		if r.Steps[i].Action == Delegate || r.Steps[i].Script.Runs("git", "commit") { // an agent or a hook may run anything
			return
		}
		ran = append(ran, r.checksOf(i)...)
	}
	for i := range r.Passages {
		p := &r.Passages[i]
		if isOrder := p.Speaker == User || p.Speaker == Plan && p.Facts.Outcome == Approved; !isOrder || !r.IsLive(p.Seq) {
			continue
		}
		for _, asked := range checksSpeltOut(p.Text) {
			mayHaveRun := slices.ContainsFunc(ran, func(c check) bool { return c.task() == asked.task() || c.toolchain() == "make" || c.mayCover(asked) })
			if !mayHaveRun && len(r.unrun) < most && !slices.Contains(r.unrun, asked.kind) {
				r.unrun = append(r.unrun, asked.kind)
			}
		}
	}
}

// lastCodeEdit returns the last step that changed something other than a document, if that is in the
// work at hand and after any earlier checkpoint, or else None.
func (r *record) lastCodeEdit() int {
	for i := range slices.Backward(r.Steps) {
		step := &r.Steps[i]
		if call := &r.Passages[step.Call]; call.Carried || !r.IsLive(call.Seq) {
			break
		}
		if step.Action == Edit && r.Facts(i).Outcome == Applied && slices.ContainsFunc(step.Paths, isCode) {
			return i
		}
	}
	return None
}

func isCode(path string) bool { return !IsDocument(path) && !IsScratch(path) }

// checksSpeltOut returns the checks that a text has as code under a heading on verification.
func checksSpeltOut(content string) []check {
	const longest = 1 << 10 // bytes
	var checks []check
	for i, code := range strings.Split(verificationIn(content), "`") {
		if i%2 == 0 || len(code) > longest {
			continue
		}
		for _, c := range shell.Parse(strings.TrimPrefix(strings.TrimPrefix(code, "bash\n"), "sh\n")).Commands {
			if found, ok := checkOf(c); ok && isPlainName(found.kind) {
				checks = append(checks, found)
			}
		}
	}
	return checks
}

// Verifications are the words of a heading that says how work is to be checked.
var Verifications = text.NewVocabulary("verification verify validation acceptance 検証 验证 驗證")

// verificationIn returns the last part of some Markdown whose heading speaks of verification, or "".
func verificationIn(content string) string {
	part, at, depth := text.Range{}, 0, 0
	inCode := false
	for line := range strings.Lines(content) {
		inCode = inCode != strings.HasPrefix(strings.TrimSpace(line), "```")
		if own := text.HashDepth(line); own > 0 && !inCode && (depth == 0 || own <= depth) {
			if depth = 0; Verifications.In(line) {
				depth, part.Start = own, at
			}
		}
		if at += len(line); depth > 0 {
			part.End = at
		}
	}
	return part.Of(content)
}

// isPlainName reports whether the name of a check can stand in a checkpoint as it is.
func isPlainName(kind string) bool {
	const longest = 24 // bytes
	return len(kind) <= longest && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz:- ") == ""
}
