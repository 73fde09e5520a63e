package atoms

import (
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// noteLatestRun opens the note on the latest run of a check.
const noteLatestRun = "latest run"

// A check is a command that tests, builds or lints.
type check struct {
	// kind is the words that say what is run, such as "go test".
	kind string
	// targets narrow it to some files or tests; none means all.
	targets []string
}

// covers reports whether running c also runs other.
func (c check) covers(other check) bool {
	if c.kind != other.kind || len(c.targets) > 0 && len(other.targets) == 0 {
		return false
	}
	return len(c.targets) == 0 || !slices.ContainsFunc(other.targets, func(target string) bool {
		return !slices.ContainsFunc(c.targets, func(own string) bool { return strings.HasPrefix(target, own) })
	})
}

// mayCover reports whether c is broad enough that it probably runs other too, under
// another name, as "make check" runs "go test ./store".
func (c check) mayCover(other check) bool {
	has := func(kind string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(kind, word) })
	}
	return len(c.targets) == 0 && !isPath(c.kind) &&
		(has(c.kind, " check", "verify", "tox") || has(c.kind, "test", "jest") && (isPath(other.kind) || has(other.kind, "test", "jest")))
}

var (
	taskWords  = []string{"test", "tests", "lint", "vet", "check", "verify", "validate", "typecheck", "build", "compile"}
	checkTools = []string{
		"pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox", "nextest",
		"eslint", "golangci-lint", "ruff", "flake8", "clippy", "tsc", "mypy", "pyright",
	}
	interpreters = []string{"python", "python3", "node", "bash", "sh", "ruby", "tsx"}
	// Programs whose operands are never the name of a check.
	notCheckers = []string{"git", "gh", "mkdir", "rm", "cp", "mv", "touch", "chmod", "curl", "tmux", "pip", "source", "export", "for", "if"}
)

// checksOf returns the checks that a script runs.
func (x *extraction) checksOf(s script) []check {
	const longest = 12 // commands; more is a program of its own
	if len(s) > longest {
		return nil
	}
	var checks []check
	for _, c := range s {
		if c.handlesText() || slices.Contains(notCheckers, c.program()) {
			continue
		}
		words := append([]string{c.program()}, c.operands()...)
		const deepest = 4 // as in "uv run python -m pytest"
		at := slices.IndexFunc(words[:min(len(words), deepest)], func(word string) bool {
			task, _, _ := strings.Cut(path.Base(word), ":")
			return slices.Contains(taskWords, task) || slices.Contains(checkTools, task)
		})
		if at < 0 && len(words) == 1 && words[0] == "make" {
			at = 0
		}
		switch {
		case at >= 0:
			var targets []string
			for _, target := range words[at+1:] {
				if target = x.relative(strings.TrimRight(target, "./")); target != "" && target != x.Root {
					targets = append(targets, target)
				}
			}
			checks = append(checks, check{checkKind(words[:at+1]), targets})
		case len(words) == 1 && strings.HasPrefix(c[0], "./"), len(words) == 2 && slices.Contains(interpreters, words[0]) && isPath(words[1]):
			checks = append(checks, check{kind: path.Base(words[len(words)-1])}) // a script that reproduces something
		}
	}
	return checks
}

// checkKind names a check by its last word, if that is a tool, or else by its last two.
func checkKind(words []string) string {
	last := words[len(words)-1]
	task, _, _ := strings.Cut(last, ":")
	if len(words) == 1 || !slices.Contains(taskWords, task) {
		return path.Base(last)
	}
	return words[len(words)-2] + " " + last
}

// extractChecks adds the latest run of each check. A failure stays open, as a
// support, until a later run covers it.
func (x *extraction) extractChecks() {
	const most, mostPinned, exitNotFound = 16, 2, 127
	var later, passed []check
	shown, pinned, committed := 0, 0, false
	for i := len(x.steps) - 1; i >= 0 && shown < most; i-- {
		st := &x.steps[i]
		if st.action != Run || st.state == declined || st.exit == exitNotFound {
			continue
		}
		checks := x.checksOf(st.shell)
		committedLater := committed
		committed = committed || st.state == finished && st.shell.runs("git", "commit")
		if coversAll(later, checks, check.covers) {
			continue
		}
		_, failing := x.excerpt(st)
		style := x.noteCheck(i, failing, coversAll(passed, checks, check.mayCover))
		if committedLater && style.pin == PinOpenLoop { // still shown, but the work has moved on
			x.Passages[st.mainArg()].addNote("a commit followed")
			style.pin = Unpinned
		}
		if st.state == finished || st.state == failed { // a run without a verdict settles nothing
			later = append(later, checks...)
		}
		if st.state == finished && !failing {
			passed = append(passed, checks...)
		}
		shown++
		if style.pin == PinOpenLoop {
			if pinned++; pinned > mostPinned {
				style.pin = Unpinned
			}
		}
		if i == len(x.steps)-1 {
			style.pin = PinState
		}
		x.addStep(i, style)
	}
	x.totals.checked = x.totals.checked || shown > 0
}

func coversAll(later, checks []check, covers func(later, earlier check) bool) bool {
	return !slices.ContainsFunc(checks, func(c check) bool {
		return !slices.ContainsFunc(later, func(l check) bool { return covers(l, c) })
	})
}

// noteCheck notes the outcome of the latest run of a check, and returns the style
// in which to show it. A broader check that passed since has overtaken it.
func (x *extraction) noteCheck(index int, failing, overtaken bool) stepStyle {
	st := &x.steps[index]
	call := &x.Passages[st.mainArg()]
	call.Note = noteLatestRun
	call.addNote(st.status())
	if failing && st.state != failed {
		call.addNote("output shows errors")
	}
	edits := st.editsSince + x.editsAfter(index)
	if edits > 0 {
		call.addNote(count(edits, "edit") + " since")
	}
	style := stepStyle{section: CurrentWork, tier: TierChecks, importance: x.w.State * x.recency(call.Seq)}
	style.brief = st.exit == 0 || edits > nowSteps // the status says it all, or the output is stale
	if overtaken {
		call.addNote("a broader check passed later")
		style.tier, style.importance = TierOpen, style.importance/x.w.Cue/x.w.Cue
	} else if failing {
		style.pin, style.importance = PinOpenLoop, style.importance*x.w.Cue
		x.lastFailure = max(x.lastFailure, call.Seq)
		if len(x.steps)-index > nowSteps {
			style.section = ErrorsAndFixes
		}
	}
	return style
}

// editsAfter counts the changes to files that were applied after a step.
func (x *extraction) editsAfter(step int) int {
	first := sort.Search(len(x.changes), func(i int) bool { return x.changes[i].step > step })
	n := 0
	for _, c := range x.changes[first:] {
		if x.steps[c.step].state == finished {
			n++
		}
	}
	return n
}

// count returns a phrase such as "1 edit" or "3 edits".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// countIn returns the number that stands before noun in text, or 0.
func countIn(text, noun string) int {
	before, _, found := strings.Cut(text, " "+noun)
	if !found {
		return 0
	}
	n, _ := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:])
	return n
}
