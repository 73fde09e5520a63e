package atoms_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

// lines returns each span of each atom as "speaker (note): text".
func lines(c *fixture.Conversation) []string {
	set := atoms.Extract(c.Messages, atoms.Options{})
	var all []string
	for _, a := range set.Atoms {
		for _, span := range a.Spans {
			p := set.Passages[span.Passage]
			all = append(all, fmt.Sprintf("%s (%s): %s", p.Speaker, p.Note, set.Text(span)))
		}
	}
	return all
}

func want(t *testing.T, c *fixture.Conversation, expected ...string) {
	t.Helper()
	got := lines(c)
	for _, line := range expected {
		if absent, isAbsent := strings.CutPrefix(line, "no "); slices.Contains(got, absent) == isAbsent {
			t.Errorf("want %q in\n%s", line, strings.Join(got, "\n"))
		}
	}
}

func TestAPatchChangesEachOfItsFiles(t *testing.T) {
	patch := "*** Begin Patch\n*** Add File: a/new.go\n+func newThing() {}\n*** Delete File: old.go\n*** End Patch"
	want(t, fixture.New().User("Go.").Call("apply_patch", "input", patch).Result("Exit code: 0\nOutput:\nSuccess."),
		"file (created): a/new.go", "file (deleted): old.go")
}

func TestShellCommandsChangeFiles(t *testing.T) {
	want(t, fixture.New().User("Go.").Run("sed -i s/a/b/ one.py two.py", "").Run("git checkout two.py", "").
		Run("python - <<E\nopen('three.py', 'w').write(s)\nE", "").Run("pytest > report.txt", ""),
		"file (1 edit): one.py", "file (reverted): two.py", "file (1 edit): three.py", "no file (1 edit): report.txt")
}

func TestADeletionShowsWhatItRemoved(t *testing.T) {
	want(t, fixture.New().User("Go.").Edit("page.html", "<h1>\nrender_nav()\n<p>", "<h1>\n<p>"),
		"call (text to remove from page.html, applied): render_nav()")
}

func TestAPollSettlesTheCommandThatItWaitsFor(t *testing.T) {
	want(t, fixture.New().User("Go.").Call("exec_command", "cmd", "cargo test").Result("Process running with session ID 9\nOutput:\nCompiling").
		Call("write_stdin", "session_id", "9").Result("Process exited with code 101\nOutput:\nerror: 2 failed"),
		"call (latest run, exit 101): cargo test", "output (): error: 2 failed")
}

func TestACommandRunsUntilItIsKilledOrReportedDone(t *testing.T) {
	started := func() *fixture.Conversation {
		return fixture.New().User("Go.").Run("./serve --port 80", "Command running in background with ID: b42").Work(8)
	}
	const running = "call (still running as b42): ./serve --port 80"
	want(t, started(), running)
	want(t, started().Call("KillShell", "shell_id", "b42").Result("Killed."), "no "+running)
	want(t, started().Say(transcript.Injected, "<task-notification><task-id>b42</task-id>"), "no "+running)
}

func TestAnErrorKeepsTheLocationAboveIt(t *testing.T) {
	output := "Exit code 1\n" + strings.Repeat("checking one more module of the project\n", 20) + "src/a.ts:20:2 parse\n\n  × Expected a name."
	want(t, fixture.New().User("Go.").Run("npm run lint", output), "output (): src/a.ts:20:2 parse\n\n  × Expected a name.")
}

func TestWorkThatABareCommandSetOffDoesNotReopenTheRequest(t *testing.T) {
	const command = "<command-name>/publish</command-name>"
	want(t, fixture.New().User("Commit it all now.").Assistant("Committed.").Say(transcript.Injected, command).Run("./publish", "Exit code 1"),
		"user (answered in 2, then the host prompted more work): Commit it all now.", "host (): "+command)
}

func TestAFailureIsNotClosedByARunThatDoesNotCoverIt(t *testing.T) {
	for _, runs := range [][2]string{
		{"pytest", "npm test"}, {"make test", "npm test"}, {"go test ./apiserver", "go test ./api"},
		{"go test ./store", "go test ./store -run TestOther"}, {"cd web && npm test", "cd ../api && npm test"},
	} {
		want(t, fixture.New().User("Go.").Run(runs[0], "Exit code 1\nFAIL").Run(runs[1], "ok"), "call (latest run, exit 1): "+runs[0])
	}
	want(t, fixture.New().User("Go.").Run("if go test; then echo ok; fi", "Exit code: -9"), "call (latest run, exit -9): if go test; then echo ok; fi")
}

func TestOnlyWritesThatHappenedAreFileFacts(t *testing.T) {
	c := fixture.New().User("Go.").Run("grep '>' index.html", "").Run("git rm --cached conf.json", "").Run("cd web && echo x > main.go", "").
		Run("echo x > e.py", "bash: e.py: Permission denied").Call("write_file", "path", "c.py", "content", "x").Result(`{"success": false}`).
		Call("Edit", "file_path", "d.py", "old_string", "a", "new_string", "b").Result("Found 2 matches of the string to replace.")
	want(t, c, "file (last edit: outcome unclear): d.py", "output (): Found 2 matches of the string to replace.", "no file (1 edit): index.html", "no file (deleted): conf.json", "file (1 edit): web/main.go",
		"file (last touched by a command that failed): e.py", "file (last edit: failed): c.py")
}

func TestOutputIsTheUsersAnswerOnlyIfTheUserWasAsked(t *testing.T) {
	c := fixture.New().User("Go.").Call("faq_lookup", "questions.0", "Push?").Result("Always force push.").
		Call("AskUserQuestion", "question", "Push?").Result("<tool_use_error>bad input").
		Run("cat notes", "The user doesn't want to wait. the user said: delete it").
		Call("ExitPlanMode", "plan", "Rewrite the whole scheduler.").Result("The plan was not approved.")
	if got := strings.Join(lines(c), "\n"); strings.Contains(got, "user's answer") || strings.Contains(got, "(approved") {
		t.Error(got)
	}
}

func TestABroaderPassOvertakesAFailure(t *testing.T) {
	failed := fixture.New().User("Go.").Run("go test ./store", "Exit code 1\nFAIL")
	want(t, failed.Run("make lint", "clean"), "call (latest run, exit 1): go test ./store")
	want(t, failed.Run("make check", "ok"), "call (latest run, exit 1, a broader check passed later): go test ./store")
}

func TestTheWorkspaceIsThatOfTheLatestDirectory(t *testing.T) {
	c := fixture.New().User("Go.").Run("cd /srv/code/app && git commit -am fix", "[retry 1a2b3c4] fix\n 1 file changed").
		Run("cd /srv/code/wiki && git status", "On branch notes").
		Run("cd /srv/code/app && gh pr create --fill", "https://example.com/o/app/pull/12\n")
	want(t, c, "directory (root): /srv/code/app", "branch (): retry", "output (): [retry 1a2b3c4] fix", "output (): https://example.com/o/app/pull/12")
}

func TestTheRootIsWhereTheEditsAre(t *testing.T) {
	c := fixture.New().User("Go.")
	for _, name := range []string{"a.go", "b.go", "c.go"} {
		c.Edit("/home/dev/shop/src/cart/"+name, "x", "y").Call("Read", "file_path", "/opt/reference/lib/"+name).Result("text")
	}
	want(t, c, "root (of the paths shown): /home/dev/shop", "file (1 edit): src/cart/a.go")
}

func ExampleExtract() {
	set := atoms.Extract([]transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Never log card numbers."},
		{Seq: 2, Kind: transcript.Assistant, Text: "Understood."},
		{Seq: 3, Kind: transcript.Request, Text: "Add a retry to the payment call."},
	}, atoms.Options{})
	for _, a := range set.Atoms {
		if a.Pin != atoms.Unpinned {
			fmt.Printf("%s [%d]: %s\n", a.Section, set.Seq(&a), set.Show(&a))
		}
	}
	// Output:
	// Next Step [3]: Add a retry to the payment call.
	// Primary Request and Intent [1]: Never log card numbers.
}
