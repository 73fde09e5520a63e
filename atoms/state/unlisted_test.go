package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
)

const rewritesA = `python3 -c "p = 'lib/a.go'; open(p, 'w').write('x')"`

func TestChangesThatAreNotSpelledOutAreOwnedUpTo(t *testing.T) {
	observe := func(s *state.State) string {
		return join(flag("check", s.Facts(0).Unlisted), flag("turn", s.Passages[s.Turns[0].Request].Facts.Unlisted))
	}
	for want, steps := range map[string][]string{
		"check turn": {
			rewritesA, "git apply fix.diff", "patch -p1 < fix.diff", "npm install left-pad", "cargo add serde", "sed -i s/a/b/ *.go",
			"for f in a b; do sed -i s/a/b/ $f; done", "grep -rl a . | xargs sed -i s/a/b/", "sed -i 's/a/b/ a.go",
			"uv lock --upgrade", "cargo update", "go mod tidy", "pnpm i left-pad",
		},
		"": {
			"sed -i s/a/b/ a.go", "python3 -c 'print(1)'", "git apply --check fix.diff", "npm install", "npm install -g tsx",
			"go install example.com/tool@latest", "echo ' f.write(x)' > notes", "git commit -m 'Use sed -i'", "uv lock --check",
		},
	} {
		for _, step := range steps {
			expect(t, step, observe(build(play(begin(), "make test", step))), want)
		}
	}
	expect(t, "code in an edit", observe(build(play(begin(), "make test").Edit("a.py", "pass", rewritesA))), "")
	for task, want := range map[string]string{"Fix the valve": "check turn", "Review the fix": "", "Create commits": "", "Where is the valve?": ""} {
		expect(t, task, observe(build(play(begin(), "make test").Call("Task", "description", task).Result("Done."))), want)
	}
}

func TestAFileThatAScriptNamesMayHaveChanged(t *testing.T) {
	const made = " | " + first + " unpushed"
	tell(t, []story{
		{"edit lib/a.go", commitAll, rewritesA, "lib/a.go ×1 unlisted" + made},
		{"edit lib/a.go", rewritesA, "lib/a.go ×1 unlisted uncommitted"},
		{"edit web/a.go", commitAll, rewritesA, "web/a.go ×1 committed" + made},
	}, work)
}

func TestAFailedEditThatWasLetGo(t *testing.T) {
	tell(t, []story{
		{"edit a.go", "miss a.go", "read a.go", "a.go ×1 last failed uncommitted"},
		{"edit a.go", "miss a.go", "user Next.", "a.go ×1 last failed uncommitted"},
		{"edit a.go", "miss a.go", "read a.go", "user Next.", "a.go ×1 uncommitted"},
		{"miss a.go", "cat a.go", commitAll, ""},
		{"miss a.go", "diff a.go b.go", ""},
		{"miss lib/a.go", rewritesA, ""},
	}, files)
}

func TestAPackageManagersCallOwnsUpToItsEdits(t *testing.T) {
	s := build(play(begin(), "cargo add serde | tail -3", "cargo tree"))
	expect(t, "cargo", join(flag("add", s.Facts(0).Unlisted), flag("tree", s.Facts(1).Unlisted)), "add")
}

func TestAnAgentThatOnlyReadsRaisesNoDoubt(t *testing.T) {
	for agent, want := range map[string]string{"Explore": first + " unpushed", "general-purpose": first + " unlisted"} {
		s := build(play(begin(), "edit a.go", commitAll).Call("Agent", "description", "Update me on the valve", "subagent_type", agent))
		expect(t, agent, describe(s, s.Commits), want)
	}
}
