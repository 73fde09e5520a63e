package state_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// FuzzBuild checks that any commands and results give the same state twice, with every
// range inside its text.
func FuzzBuild(f *testing.F) {
	for _, seed := range [][2]string{
		{"cd lib && git add -A && git commit -am x | tail", first + "\n 1 file changed\n delete mode 100644 a.go"},
		{"git stash push -- a.go; git checkout -f x; git reset --hard HEAD~1; git clean -fd", "Removing lib/\nOn branch x"},
		{"git worktree add -b x ../x; git push; git restore -s x a.go; git status -sb", "## x\n 1..2 x -> x"},
		{"set -e; for f in *; do mv $f lib/; done; rm -r lib *.go 2>&-; sed -i s/a/b/ a.go", "Exit code 1\nCommand timed out"},
		{"X=1 timeout 5 go test -run X ./... > log & aws s3 cp; curl -XPUT a", `{"stdout":"a\nb","exit_code":1,"status":"failed"}`},
		{`await tools.exec_command({cmd:"ls"}); r.session_id`, "Script completed\nWall time 1 s\nOutput:\nSESSION=1"},
		{"*** Begin Patch\n*** Update File: a.go\n*** Move to: lib\n+x", `The user answered: "a"="b". ok`},
		{"[x] a", "Wall time\n<output>\nx</output>\n[Current working directory: /]\n</bash_metadata>"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, command, result string) {
		command, result = strings.ToValidUTF8(command, ""), strings.ToValidUTF8(result, "")
		c := play(begin(), "edit a.go", commitAll, "create lib/b.go", "make => Command running in background with ID: 1")
		c.Run(command, result).Call("shell", "command", command).Failure(result).Call("exec", "input", command).Result(result)
		c.Call("Edit", "path", command, "old_string", result, "new_string", command).Result(result).Call(command, "a", result).Result(result)
		c.Call("wait", "cell_id", "1").Result(result).Call("todo", "todos", command).Result(result).Call("question").Result(result)
		s := build(c.Say(transcript.Injected, result).Run(command, result))
		if !reflect.DeepEqual(s, build(c)) {
			t.Fatal("two builds differ")
		}
		for _, step := range s.Steps {
			inside(t, s, step.Call, step.Parts...)
			if step.Result != state.None {
				inside(t, s, step.Result, step.Output, step.Typed)
			}
		}
		for _, notice := range s.Notices {
			inside(t, s, notice.Passage, notice.Range)
		}
	})
}

func inside(t *testing.T, s *state.State, passage int, ranges ...text.Range) {
	t.Helper()
	for _, r := range ranges {
		if r.Start < 0 || r.Len() < 0 || r.End > len(s.Passages[passage].Text) {
			t.Fatalf("%v lies outside %q", r, s.Passages[passage].Text)
		}
	}
}

func TestNothingIsClaimedOfFilesThatAreNoLongerFollowed(t *testing.T) {
	c := begin()
	for i := range 600 {
		c.Edit(fmt.Sprintf("f%d.go", i), "a", "b")
	}
	s := build(play(c, "git add ."))
	expect(t, "the first and the last", describe(s, []int{s.Files[0], s.Files[599]}), "f0.go ×1; f599.go ×1 staged")
}

// BenchmarkBuild repeats steps whose cost could grow with those before them. The time for a
// repeat should not depend on their number.
func BenchmarkBuild(b *testing.B) {
	for name, steps := range map[string][]string{
		"edits":   {"edit d#/f#.go", "rm d#/f#.go"},
		"commits": {"edit f#.go", "git add -A && git commit -m x => [main a#] x\n 1 file changed", "git push -q"},
		"quiet":   {"edit f#.go", "git add -A; git commit -qm x; git status"},
		"checks":  {"go test ./p# => FAIL", "edit f#.go"},
		"folders": {"cd d#", "mv a#.go b#.go"},
	} {
		for _, n := range []int{3000, 30000} {
			c := begin()
			for i := range n {
				for _, step := range steps {
					play(c, strings.ReplaceAll(step, "#", fmt.Sprintf("%07d", i)))
				}
				c.Call("TaskCreate", "subject", fmt.Sprint(i)).Result(fmt.Sprintf("Task #%d created successfully: %[1]d", i))
			}
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					build(c)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/repeat")
			})
		}
	}
}
