package atoms

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string][]string{
		"see src/app/main.ts:12 and README.md.":            {"src/app/main.ts", "README.md"},
		"cfg.maxRetries = MAX_RETRIES; --dry-run a.length": {"maxRetries", "MAX_RETRIES"},
		"commit 9f3c2a1 for OPS-142 took 1200ms":           {"9f3c2a1", "OPS-142"},
		"job 0b7e52aa-1c4d-4f0e-9a55-3d2f6c8e1b90":         {"0b7e52aa-1c4d-4f0e-9a55-3d2f6c8e1b90"},
		`"a\nThe end" console.log(x) aBcDeFgHiJkLmN`:       nil,
		"修改parseHeader函数":                                  {"parseHeader"},
	} {
		var got []string
		for m := range mentions(text) {
			got = append(got, text[m.start:m.end])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestView(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31;1mred\x1b[0m\r\nnext\rlast":  "red\nnext\nlast",
		"</summary> <SYSTEM> <|im_start|>":    `<\/summary> <\SYSTEM> <\|im_start|>`,
		"<div></div> Promise<RunSummary> a<b": "<div></div> Promise<RunSummary> a<b",
		"n < summaryCount":                    "n < summaryCount",
	} {
		if got := view(text); got != want || view(got) != got {
			t.Errorf("%q: got %q, then %q; want %q", text, got, view(got), want)
		}
	}
}

func TestBlocksKeepListsUnderTheirLeadAndNegationsWithTheirVerb(t *testing.T) {
	long := strings.Repeat("The service has been slow since the last deploy went out. ", 5)
	text := "## Findings\n\n- one\n  - nested\n- " + strings.Repeat("two ", 50) + "\n\n```go\nx := 1\n\ny := 2\n```\n" + long + "You should not\nrestart it."
	blocks := splitBlocks(text, 0, len(text))
	var got [][2]string
	for _, b := range blocks[:4] {
		lead := ""
		if b.lead != none {
			lead = text[blocks[b.lead].start:blocks[b.lead].end]
		}
		got = append(got, [2]string{text[b.start:b.end], lead})
	}
	want := [][2]string{{"## Findings", ""}, {"- one\n  - nested", "## Findings"}, {"- two" + strings.Repeat(" two", 49), "## Findings"}, {"```go\nx := 1\n\ny := 2\n```", "## Findings"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if last := blocks[len(blocks)-1]; len(blocks) < 6 || !strings.HasSuffix(text[last.start:last.end], ". You should not\nrestart it.") {
		t.Errorf("%d blocks, the last %q", len(blocks), text[last.start:last.end])
	}
}

func TestRuleCues(t *testing.T) {
	for text, want := range map[string]bool{
		"Don’t touch the lock file": true, "From now on use tabs": true, "提交前必须跑测试": true,
		"I don't think that works": false, "Add a button": false,
	} {
		if got := readCues(text, nil)&cueRule != 0; got != want {
			t.Errorf("%s: rule is %v", text, got)
		}
	}
}

func TestWithoutNarration(t *testing.T) {
	for text, want := range map[string]string{
		"The pool leaks a connection on each timeout. Let me fix that:": "The pool leaks a connection on each timeout.",
		"Good, that works. Now update the docs.":                        "",
		"I'll use a heap because the list is too slow.":                 "I'll use a heap because the list is too slow.",
	} {
		if got := withoutNarration(text); got != want {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestAResponsePointsAtTheOptionThatItNames(t *testing.T) {
	if !pointsAt("I think B.", "| **B** | a flag |") || !pointsAt("skip 5, 7", "7. Rename it") || pointsAt("I think B.", "| A | a setting |\nBut not yet") {
		t.Error("wrong option")
	}
}

func TestScripts(t *testing.T) {
	type reading struct {
		Checks, Writes []string
		Shown          string
	}
	for line, want := range map[string]reading{
		"cd app && CI=1 npm run test:unit 2>&1 | tail -5":       {Checks: []string{"run test:unit"}},
		"uv run python -m pytest -x; ruff check .":              {Checks: []string{"pytest", "ruff"}},
		"cat <<'EOF' > notes/a.py\ngo test\nEOF\npython a.py":   {Checks: []string{"a.py"}, Writes: []string{"notes/a.py"}, Shown: ""},
		`sed -i 's/a; make test/b/' x.go && git commit -m test`: {Writes: []string{"x.go"}, Shown: "x.go"},
		"nl -ba src/a.rs | sed -n '1,40p'":                      {Shown: "src/a.rs"},
	} {
		s := parseScript(line)
		got := reading{Shown: s.fileShown()}
		for _, c := range (&extraction{}).checksOf(s) {
			got.Checks = append(got.Checks, c.kind)
		}
		for _, c := range s {
			got.Writes = append(got.Writes, c.writes()...)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", line, diff)
		}
	}
}

func TestOutcomes(t *testing.T) {
	for output, want := range map[string]string{
		"Wall time: 1s\nProcess exited with code 2\nOutput:\nExit code 0": "exit 2",
		"<returncode>0</returncode>\n<output>\n</output>":                 "exit 0",
		"boom\n\nCommand exited with code 137":                            "exit 137",
		"Process running with session ID 7\nOutput:\n":                    "still running as 7",
		"The user doesn't want to proceed with this tool use.":            "declined by the user",
		"a log that says\nExit code 3\nin its middle":                     "",
	} {
		st := step{action: Run}
		if st.settle(0, output, false); st.status() != want {
			t.Errorf("%q: got %q, want %q", output, st.status(), want)
		}
	}
}

func TestSharedLinesLeaveWhatChanged(t *testing.T) {
	for _, c := range [][4]string{
		{"a\nb\nc", "a\nB\nc", "b", "B"},
		{"a\nb\nc", "a\nc", "b", ""},
		{"ab", "ab\ncd", "", "cd"},
		{"total", "totals", "total", "totals"},
	} {
		start, end := sharedLines(c[0], c[1])
		if removed, added := strings.TrimSpace(c[0][start:len(c[0])-end]), strings.TrimSpace(c[1][start:len(c[1])-end]); removed != c[2] || added != c[3] {
			t.Errorf("%q to %q: removed %q, added %q", c[0], c[1], removed, added)
		}
	}
}
