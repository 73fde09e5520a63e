package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

// wordReport gives a report's ending, and after "|" the part of the text that it bounds.
func wordReport(r transcript.Report, text string) string {
	end := strings.Split(",succeeded,errored,exit,timed out,interrupted,running,declined,cancelled", ",")[r.End]
	if r.End == transcript.Exited {
		end = fmt.Sprint("exit ", r.Exit)
	}
	return strings.Join(strings.Fields(end+" "+r.Job+" "+r.Folder), " ") + "|" + strings.TrimSpace(text[r.Start:r.Stop])
}

func TestHostsWordingOfAnOutcome(t *testing.T) {
	const whole = "*" // the output is all of the text
	for _, test := range [][2]string{
		{"Exit code 2\nout", "exit 2|out"},
		{"Exit code 143\nCommand timed out after 2m\nout", "timed out|Command timed out after 2m\nout"},
		{"Chunk ID: a\nWall time: 1\nProcess exited with code 1\nOutput:\nExit code 7", "exit 1|Exit code 7"},
		{"Wall time: 1\nProcess running with session ID 4\nOutput:\nout", "running 4|out"},
		{"Exit code: 124\nWall time: 9\nOutput:\ncommand timed out after 9000 milliseconds", "timed out|command timed out after 9000 milliseconds"},
		{"Exit code: 0\n\nCommand output:\nExit code: 5", "exit 0|Exit code: 5"},
		{"out\n\nCommand exited with code 3", "exit 3|out"},
		{"out\n[timed out after 5ms]\n[killed by signal: SIGTERM]", "timed out|out"},
		{"<returncode>1</returncode>\n<output>\nout\n</output>", "exit 1|out"},
		{"Output: out\nExit Code: 1\nSignal: (none)\nProcess Group PGID: 9", "exit 1|Output: out"},
		{"Command was automatically cancelled because it exceeded the timeout of 5.0 minutes.", "timed out|" + whole},
		{"Command moved to background (PID: 77). Output hidden.", "running 77|"},
		{"out\n<command with shellId: 3 is still running after 30 seconds.>", "running 3|out"},
		{"out\n<bash_metadata>\nbash tool terminated command after exceeding timeout 9 ms\n</bash_metadata>", "timed out|out"},
		{"out\n[The command completed with exit code 1.]\n[Current working directory: /a]\n[Python interpreter: /p]", "exit 1 /a|out"},
		{"out\n[The command has no new output after 30 seconds.]", "running|out"},
		{"out\n(Open file: n/a)\n(Current directory: /a)\nbash-$", "/a|out"},
		{"The command 'make' was cancelled because it took more than 30 seconds.", "timed out|" + whole},
		{"out\nError: execution timed out", "timed out|" + whole},
		{"Command did not complete within its 9s timeout and was moved to the background (ID: b1).", "running b1|"},
		{"Async agent launched successfully.\nagentId: a1 (internal)", "running a1|"},
		{"(Bash completed with no output)\nShell cwd was reset to /a", "/a|"},
		{`{"stdout":"out","returncode":2}`, "exit 2|" + whole},
		{`{"output":"out","exit_code":-1,"timed_out":true}`, "timed out|" + whole},
		{`{"stdout":"","interrupted":true}`, "interrupted|" + whole},
		{"Script completed\nOutput:\n" + `{"chunk_id":"a","session_id":8,"output":"cu`, `running 8|{"chunk_id":"a","session_id":8,"output":"cu`},
		{"PreToolUse:Bash hook error: no", "declined|" + whole},
		{"<tool_use_error>Sibling tool call errored</tool_use_error>", "cancelled|"},
		{"User has approved your plan. Go on.", "succeeded|"},
		{`User has answered your questions: "Which?"="brass". You can now continue.`, `|"Which?"="brass"`},
		// A command's own words.
		{"out\nExit code 1\nout", "|" + whole},
		{"out\nExit Code: 1", "|" + whole},
		{"out\nexit status 1", "|" + whole},
		{"Script is ready\nExit code 1", "|" + whole},
		{"Exit code unknown", "|" + whole},
		{"Error: Test timed out in 5000ms.", "|" + whole},
		{`{"exit_code":1,"name":"a job"}`, "|" + whole},
		{"Exit code: 0\nOutput:\n" + `{"stdout":"","exit_code":1}`, `exit 0|{"stdout":"","exit_code":1}`},
	} {
		text, want := test[0], strings.Replace(test[1], whole, test[0], 1)
		if got := wordReport(transcript.ReadReport(&transcript.Message{}, text), text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestARecordOutranksWording(t *testing.T) {
	recorded := func(end transcript.Ending, exit int) transcript.Message {
		return transcript.Message{Outcome: &transcript.Outcome{End: end, Exit: exit}}
	}
	for _, test := range []struct {
		m          transcript.Message
		text, want string
		attested   bool
	}{
		{transcript.Message{Failed: true}, "Exit code 0", "errored|", true},
		{transcript.Message{Failed: true}, "Exit code 2", "exit 2|", true},
		{recorded(transcript.Exited, 0), "Exit code 2", "exit 0|", true},
		{recorded(transcript.Exited, 124), "out\n[timed out after 5ms]", "timed out|out", true},
		{recorded(transcript.Errored, 0), "Exit code 2", "exit 2|", true},
		{recorded(transcript.Succeeded, 0), "Exit code 2", "exit 2|", false},
		{recorded(transcript.Declined, 0), "Exit code 2", "declined|", true},
	} {
		r := transcript.ReadReport(&test.m, test.text)
		if got := wordReport(r, test.text); got != test.want || r.Attested != test.attested {
			t.Errorf("%q under %+v gives %q, attested %t", test.text, test.m.Outcome, got, r.Attested)
		}
	}
}

func TestUnwrappingADriver(t *testing.T) {
	for script, want := range map[string]string{
		`tools.exec_command({"cmd":"ls \"a\"", workdir: '/a'})`:                         `exec [{cmd ls "a"} {workdir /a}]`,
		"tools.exec_command({cmd:`a`}); tools.exec_command({cmd:'b'})":                  "exec [{cmd a\nb}]",
		`await tools.apply_patch("*** Begin Patch\n*** Delete File: a")`:                "exec [{patch *** Begin Patch\n*** Delete File: a}]",
		`tools.write_stdin({session_id: 7})`:                                            "write_stdin [{session_id 7}]",
		"tools.exec_command({cmd:`rm ${a}`})":                                           "",
		`tools.exec_command({cmd:"a",workdir:"/a"}); tools.run({cmd:"b",workdir:"/b"})`: "",
		"*** Begin Patch\n+tools.exec_command({cmd:\"a\"})":                             "",
	} {
		got := ""
		if call, driver := transcript.NewCall("1", "exec", script).Unwrap(); driver != "" {
			got = fmt.Sprint(call.Name, " ", call.Args)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}

func TestWhatADriverShowsOfItsCommand(t *testing.T) {
	for _, test := range [][3]string{
		{"r.session_id", "out\n[session_id: 7]", "running 7|out"},
		{"r.exit_code", "out\nEXIT_CODE=2", "exit 2|out"},
		{"r.output", "out\nEXIT_CODE=2", "|out\nEXIT_CODE=2"},
		{"tools.exec_command({yield_time_ms: 10000})", "out", "running|out"},
		{"tools.exec_command({yield_time_ms: 30000})", "out", "|out"},
		{`tools.write_stdin({chars: "", yield_time_ms: 1000})`, "out", "running|out"},
		{`tools.write_stdin({chars: "y", yield_time_ms: 1000})`, "out", "|out"},
	} {
		text := "Script completed\nWall time 10.1 seconds\nOutput:\n" + test[1]
		r := transcript.ReadReport(&transcript.Message{}, text)
		transcript.Driver(test[0]).Amend(&r, text)
		if got := wordReport(r, text); got != test[2] {
			t.Errorf("%q with %q gives %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestWhatANoticeMeans(t *testing.T) {
	const job = "<task-notification><task-id>b1</task-id><status>%s</status><summary>%s</summary>%s</task-notification>"
	for text, want := range map[string]string{
		fmt.Sprintf(job, "failed", `"Check exit code 0" failed with exit code 2`, ""): `job exit 2 b1|"Check exit code 0" failed with exit code 2`,
		fmt.Sprintf(job, "completed", "done", "<result><status>failed</result>"):      "job succeeded b1|<status>failed",
		"<system-reminder>\n" + fmt.Sprintf(job, "killed", "stopped", ""):             "job interrupted b1|stopped",

		"<command-name>/review</command-name>":           "command |/review",
		`<teammate-message id="a">hi</teammate-message>`: "agent |hi",
		"Follow these steps.":                            "instructions |Follow these steps.",
		"# AGENTS.md instructions":                       "boilerplate |# AGENTS.md instructions",
	} {
		n := transcript.ReadNotice(&transcript.Message{Kind: transcript.Injected}, text)
		if got := []string{"boilerplate", "job", "agent", "command", "instructions"}[n.Kind] + " " + wordReport(n.Report, text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAMoveToAWorkingTree(t *testing.T) {
	for _, test := range [][3]string{
		{"EnterWorktree", "Created worktree at /a b/wt on branch v1.2. The session is now working there.", "{/a b/wt v1.2} true"},
		{"ExitWorktree", "Exited worktree. Session is now back in /a.b.", "{/a.b } true"},
		{"ExitWorktree", "Left.", "{ } true"},
		{"Bash", "Session is now back in /a.", "{ } false"},
	} {
		if got := fmt.Sprint(transcript.ReadMove(test[0], test[1])); got != test[2] {
			t.Errorf("%q gives %q, want %q", test[1], got, test[2])
		}
	}
}

func TestOnlyAHostsFrameIsOne(t *testing.T) {
	if !transcript.IsFrame("<summary>\n</summary>") || transcript.IsFrame("<summary>Also, deploy.</summary>") {
		t.Error("IsFrame does not tell a frame from added text")
	}
}
