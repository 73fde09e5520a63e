package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

func output(s *state.State, step int) string {
	return s.Text(state.Span{Passage: s.Steps[step].Result, Range: s.Steps[step].Output})
}

func TestHowACommandEnded(t *testing.T) {
	tell(t, []story{
		{"make => Exit code 2\nno rule", "exit 2"},
		{"make => Exit code 0", "exit 0"},
		{"make | tail => Exit code 0", ""},
		{"set -o pipefail; make | tail => Exit code 0", "exit 0"},
		{`make; echo "Exit code $?" => Exit code 2`, ""},
		{`cat run.json => {"exit_code":1,"stdout":""}`, ""},
		{"timeout 5 make => Exit code 124", "timed out"},
		{"make => The user doesn't want to proceed with this tool use.", "unconfirmed"},
	}, func(s *state.State) string { return outcome(s, 0) })
	for want, c := range map[string]*talk{
		"no result":  begin().Call("Bash", "command", "make"),
		"failed":     begin().Call("Bash", "command", "make").Failure("no"),
		"declined":   begin().Call("Bash", "command", "make").Failure("Permission to use Bash has been denied."),
		"background": begin().Call("run_terminal_cmd", "command", "make", "is_background", "true").Result("Started."),
		"exit 3":     begin().Call("shell", "command", "make").Result(`{"stdout":"","exit_code":3}`),
		"":           begin().Call("WebFetch", "url", "https://example.com").Result("Exit code 1\nA page"),
		"approved":   begin().Call("ExitPlanMode", "plan", "1. Mend").Result("User has approved your plan."),
	} {
		expect(t, want, outcome(build(c), 0), want)
	}
}

func TestOutputInJSONIsEvidence(t *testing.T) {
	c := begin().Call("shell", "command", "rm a.go; git commit -m One").Result(`{"stdout":"x\n` + first + `","stderr":"rm: a.go: busy"}`)
	expect(t, "JSON", work(build(c)), "| "+first+" unpushed")
}

func TestAJobInTheBackground(t *testing.T) {
	started := func() *talk { return begin().Run("make", "Command running in background with ID: b7") }
	notice := "<task-notification><task-id>b7</task-id><status>failed</status><summary>exit code 2</summary></task-notification>"
	for want, c := range map[string]*talk{
		"background b7": started().Call("TaskOutput", "task_id", "b7").Failure("<tool_use_error>busy</tool_use_error>"),
		"exit 2":        started().Say(transcript.Injected, notice),
		"interrupted":   started().Call("KillShell", "shell_id", "b7").Result("Stopped."),
		"exit 1":        started().Call("read_bash", "shellId", "b7").Result("FAIL\n<exited with exit code 1>"),
	} {
		expect(t, want, outcome(build(c), 0), want)
	}
}

func TestEveryPollIsEvidence(t *testing.T) {
	c := begin().Call("exec_command", "cmd", "git commit -m One && git push").
		Result("Wall time: 1\nProcess running with session ID 4\nOutput:\n"+first).
		Call("write_stdin", "session_id", "4").Result("Wall time: 1\nProcess exited with code 0\nOutput:\n 0000000..1111111  main -> main")
	s := build(c)
	expect(t, "polls", join(outcome(s, 0), work(s), flag("absorbed", s.Steps[1].Absorbed)), "exit 0 | "+first+" pushed absorbed")
}

func TestACommandThatADriverRuns(t *testing.T) {
	const (
		prints = `; text(r.output); text(r.session_id ? "SESSION=" + r.session_id : "EXIT=" + r.exit_code)`
		run    = `const r = await tools.exec_command({cmd: "make", yield_time_ms: 10000})`
		poll   = `const r = await tools.write_stdin({session_id: 77})` + prints
		done   = "Script completed\nWall time 10.0 seconds\nOutput:\n"
		cell   = "Script running with cell ID 5\nWall time 1.0 seconds\nOutput:\n"
	)
	expect(t, "waited out", outcome(build(begin().Call("exec", "input", run).Result(done+"cc a.c")), 0), "background")
	c := begin().Call("exec", "input", run+prints).Result(cell)
	expect(t, "a cell", outcome(build(c), 0), "background 5")
	c.Call("wait", "cell_id", "5").Result(done + "cc a.c\nSESSION=77")
	expect(t, "a session", outcome(build(c), 0), "background 77")
	stopped := begin().Call("exec", "input", run+prints).Result(done+"SESSION=77").
		Call("exec", "input", `const r = await tools.write_stdin({session_id: 77, chars: "\u0003"}); text(r.output)`).Result(done + "^C")
	expect(t, "Ctrl-C", outcome(build(stopped), 0), "interrupted")
	c.Call("exec", "input", poll).Result(cell).Call("wait", "cell_id", "5").Result(done + "no rule\nEXIT=2")
	s := build(c)
	expect(t, "its end", join(outcome(s, 0), output(s, 0)), "exit 2 no rule")
}

func TestAResultBeforeItsCall(t *testing.T) {
	calls := []transcript.Call{{ID: "a", Name: "one"}, {ID: "b", Name: "two"}}
	for _, ids := range [][2]string{{"a", "b"}, {"stray", "a"}} {
		c := begin().Add(transcript.Message{Kind: transcript.Result, CallID: ids[0], Text: "first"}).
			Add(transcript.Message{Kind: transcript.Assistant, Calls: calls}).
			Add(transcript.Message{Kind: transcript.Result, CallID: ids[1], Text: "second"}).Assistant("Done.")
		s := build(c)
		expect(t, ids, join(output(s, 0), output(s, 1)), "first second")
	}
}

func TestAShellsBannerIsNoOutput(t *testing.T) {
	const banner, refusal = "/home/ada/.profile: line 3: nvm: not found", "sandbox: command blocked"
	s := build(play(begin(), "ls => "+banner+"\na.go", "make => "+banner, "rm a.go => "+banner))
	expect(t, banner, join(output(s, 0), files(s)), "a.go a.go deleted")
	s = build(play(begin(), "ls => "+refusal, "make => "+refusal, "rm a.go => "+refusal))
	expect(t, refusal, join(output(s, 0), files(s)), refusal)
}

func TestOnlyTheHostCanPassOnTheUsersWords(t *testing.T) {
	const declined = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said: use brass"
	for want, c := range map[string]*talk{
		"use brass": begin().Call("Bash", "command", "make").Failure(declined),
		"steel":     begin().Call("ask_user", "question", "Which?").Result("steel"),
		"":          begin().Call("send_mail").Result(declined),
	} {
		s := build(c)
		expect(t, want, s.Text(state.Span{Passage: s.Steps[0].Result, Range: s.Steps[0].Typed}), want)
	}
}

func TestNoResultIsAwaitedPastTheNextRequest(t *testing.T) {
	c := begin().Call("Edit", "file_path", "a.go", "old_string", "a", "new_string", "b")
	expect(t, "at once", join(outcome(build(c), 0), files(build(c))), "no result a.go last no result")
	c.User("Leave that.")
	expect(t, "later", join(outcome(build(c), 0), files(build(c))), "unconfirmed a.go last unconfirmed")
}
