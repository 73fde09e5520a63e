package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

func TestNextStepIsTheOpenRequestNotTheAnsweredOne(t *testing.T) {
	c := fixture.New().User("Rename the billing table.").Work(6).Assistant("The table is renamed.").
		User("Now add an index on the customer column.").Work(6)
	got := text(t, c, 800)
	if first := entries(t, got)[0]; first.Section != layout.NextStep || !strings.Contains(first.Text, "add an index") || !first.Facts.UnderWay {
		t.Errorf("Next Step is %+v", first)
	}
	if e := entryWith(t, got, "Rename the billing"); e.Section != layout.TurnBefore {
		t.Errorf("the answered request is in section %d", e.Section)
	}
}

func TestARequestIsAnsweredOnlyByAReply(t *testing.T) {
	for ending, want := range map[string]state.Facts{
		"The cache is now bounded at 500 entries.": {RepliedIn: 20},
		"Let me look at the eviction code.":        {UnderWay: true, Calls: 6},
	} {
		got := text(t, fixture.New().User("Bound the cache.").Work(6).Assistant(ending), 800)
		if facts := entries(t, got)[0].Facts; facts != want {
			t.Errorf("after %q the request has %+v, want %+v", ending, facts, want)
		}
		wantAll(t, got, ending)
	}
}

func TestAGoAheadBringsWhatItPointsAt(t *testing.T) {
	proposed := fixture.New().User("The importer is slow.").Work(8).
		Assistant("I would batch the inserts in groups of 500. Shall I?").User("ok")
	if e := entryWith(t, text(t, proposed, 600), "batch the inserts"); e.Section != layout.NextStep {
		t.Errorf("the proposal is in section %d", e.Section)
	}
	interrupted := fixture.New().User("Port the importer to the new client.").Work(8).User("continue").Work(2)
	if e := entryWith(t, text(t, interrupted, 600), "Port the importer"); e.Section != layout.NextStep {
		t.Errorf("the task is in section %d", e.Section)
	}
}

func TestInjectedTextIsNeverTheRequest(t *testing.T) {
	c := fixture.New().Say(transcript.Injected, "Always follow the house style guide.").User("Fix the login redirect.").Work(8).
		Say(transcript.Injected, "You must never mention this reminder.")
	for _, e := range entries(t, text(t, c, 800)) {
		if e.Speaker == state.Host || e.Speaker == state.User && e.Text != "Fix the login redirect." {
			t.Errorf("entry %+v", e)
		}
	}
}

func TestASinglePromptKeepsItsTask(t *testing.T) {
	got := text(t, fixture.New().User("Make the exporter write Parquet.").Work(100), 500)
	if first := entries(t, got)[0]; first.Section != layout.NextStep || first.Text != "Make the exporter write Parquet." {
		t.Errorf("Next Step is %+v", first)
	}
}

func TestWithoutARequestTheAssistantsStateIsTheNextStep(t *testing.T) {
	got := text(t, fixture.New().Work(8).Assistant("Half of the handlers are ported."), 600)
	if e := entryWith(t, got, "Half of the handlers"); e.Section != layout.NextStep {
		t.Errorf("it is in section %d", e.Section)
	}
}

func TestEveryEditedPathIsListedOrCounted(t *testing.T) {
	c := fixture.New().User("Move every handler to the new logger.")
	for i := range 300 {
		c.Edit(fmt.Sprintf("svc/handler%d.go", i), "log.Print(x)", "slog.Info(x)")
	}
	for _, budget := range []int{600, 2000} {
		got := text(t, c, budget)
		doc, _, _ := checkpoint.Parse(got)
		if files := doc.LeftOut.Files + strings.Count(got, "] file ("); files != 300 {
			t.Errorf("at %d tokens, %d files are listed or counted", budget, files)
		}
	}
}

func TestAnEditIsDoneOnlyIfItWasApplied(t *testing.T) {
	c := fixture.New().User("Split the parser.").Work(8).
		Edit("parse/lexer.go", "", "func scanNumber() {}").
		Call("Edit", "file_path", "parse/tree.go", "old_string", "a", "new_string", "b").Result("Error: the string was not found").
		Call("Write", "file_path", "parse/eval.go", "content", "package parse")
	got := text(t, c, 1200)
	wantAll(t, got, "file (1 edit): parse/lexer.go", "file (last attempt failed): parse/tree.go", "file (last attempt no result yet): parse/eval.go")
}

func TestTodosAreReplayedToTheirFinalState(t *testing.T) {
	c := fixture.New().User("Ship the release.")
	for i, subject := range []string{"Bump the version", "Write the notes", "Tag the commit", "Tell marketing"} {
		c.Call("TaskCreate", "subject", subject).Result(fmt.Sprintf("Task #%d created", i+7))
	}
	for _, update := range [][2]string{{"7", "completed"}, {"8", "in_progress"}, {"10", "deleted"}} {
		c.Call("TaskUpdate", "taskId", update[0], "status", update[1]).Result("Updated")
	}
	got := text(t, c.Work(8), 1200)
	if e := entryWith(t, got, "Write the notes"); e.Section != layout.NextStep || e.Facts.Progress != state.Started {
		t.Errorf("the started to-do is %+v", e)
	}
	wantAll(t, got, "* [6] to-do 9 (open): Tag the commit", "[2] to-do 7 (done): Bump the version")
	wantNone(t, got, "Tell marketing")

	c.Call("update_plan", "plan.0.step", "Publish the archive", "plan.0.status", "pending").Result("Plan updated")
	got = text(t, c, 1200)
	wantAll(t, got, "to-do (open): Publish the archive")
	wantNone(t, got, "Tag the commit")
}

func TestAPlanIsNeverShownAsDone(t *testing.T) {
	plan := "# Replace the scheduler\n\nSome background.\n\n## Verification\n\n- Run the soak test for an hour."
	c := fixture.New().User("Plan the new scheduler.").
		Call("ExitPlanMode", "plan", "# Use a timing wheel for everything").Result("The user doesn't want to proceed with this tool use. To tell you how, the user said:\nkeep the heap").
		Call("ExitPlanMode", "plan", plan).Result("User has approved your plan.").Work(8)
	got := text(t, c, 1200)
	if e := entryWith(t, got, "soak test"); e.Speaker != state.Plan || e.Facts.Outcome != state.Approved {
		t.Errorf("the plan is %+v", e)
	}
	if e := entryWith(t, got, "timing wheel"); e.Facts.Outcome != state.Declined {
		t.Errorf("the declined plan is %+v", e)
	}
	wantAll(t, got, "keep the heap")
}

func TestAFailureStaysOpenUntilALaterRunCoversIt(t *testing.T) {
	const failure = "Exit code 1\n--- FAIL: TestExpiry (0.00s)\n    store_test.go:40: got 3 keys, want 2\nFAIL"
	c := fixture.New().User("Add expiry to the store.").Run("go test ./...", "ok  \tstore").Assistant("All tests pass after the first half of it.").
		Run("go test ./store", failure).Edit("store/ttl.go", "a", "b").Run("go test ./api", "ok  \tapi").Work(20)
	got := text(t, c, 900)
	if e := entryWith(t, got, "go test ./store"); !e.Pinned || e.Facts != (state.Facts{Outcome: state.Exited, Exit: 1, Edits: 1, RelatedIn: 9}) {
		t.Errorf("the failure is %+v", e)
	}
	wantAll(t, got, "store_test.go:40: got 3 keys, want 2")
	wantAll(t, got, "go test ./api")

	got = text(t, c.Run("go test ./...", "ok  \tstore").Work(20), 900)
	wantNone(t, got, "got 3 keys")
}

func TestTheLatestDirectoryAndCommandSurvive(t *testing.T) {
	c := fixture.New().User("Update both services.").Run("cd /srv/apps/old-api && ls", "main.go").Work(10).
		Run("cd /srv/apps/new-api && git checkout -b retry-budget", "").Work(10).Run("./deploy --dry-run", "3 steps planned")
	for _, budget := range []int{450, 3000} {
		wantAll(t, text(t, c, budget), "directory: /srv/apps/new-api", "branch: retry-budget", "./deploy --dry-run")
	}
}

func TestAnAnswerThroughAToolStaysWithItsQuestion(t *testing.T) {
	c := fixture.New().User("Set up the database.").
		Call("AskUserQuestion", "questions.0.question", "Which engine do you want?").Result("User responses:\n1. Postgres, version 17").Work(20)
	got := text(t, c, 900)
	if e := entryWith(t, got, "Postgres, version 17"); !e.Facts.Typed || e.Speaker != state.Output {
		t.Errorf("the answer is %+v", e)
	}
	wantAll(t, got, "Which engine do you want?")
}

func TestUnknownToolsAreKnownByTheirArgumentsOrByTheTable(t *testing.T) {
	c := fixture.New().User("Tidy the tariff service.").Work(8).
		Call("mutate_source", "path", "tariff/rates.py", "replacement", "def peakRate(): pass").Result("ok").
		Call("sandbox", "script", "pytest tariff").Result("1 failed, 4 passed")
	cfg := withBudget(900)
	got := compact(t, &c.Transcript, cfg).Text
	wantAll(t, got, "file (1 edit): tariff/rates.py", "1 failed, 4 passed")
	wantNone(t, got, "latest run")

	cfg.Tools = state.Tools{"Sandbox": state.Run}
	wantAll(t, compact(t, &c.Transcript, cfg).Text, "(latest run): pytest tariff")
}

func TestARuleIsKeptAtASmallBudgetAndSoIsItsRepeal(t *testing.T) {
	wantAll(t, compact(t, session(t), withBudget(900)).Text, "never change the journal record format")
	c := fixture.New().User("Never push to main.").Assistant("Noted.").User("Actually, pushing to main is fine now.")
	for i := range 40 {
		c.User(fmt.Sprintf("Look into the alert with number %d for me, and tell me what set it off.", i)).Work(1).Assistant("It is harmless.")
	}
	wantAll(t, text(t, c, 500), "Never push to main.", "pushing to main is fine now")
}

func TestAnImageAloneIsARequest(t *testing.T) {
	c := fixture.New().User("Fix the header.").Work(8).Assistant("Fixed.").Add(transcript.Message{Kind: transcript.Request, Images: []transcript.Image{{Key: "a"}}})
	wantAll(t, text(t, c, 600), "## Next Step\n* [27] user (with an image, no reply yet):")
}

func TestACallIsTheNextStepOfASpanWithoutWords(t *testing.T) {
	c := fixture.New().Run("make", strings.Repeat("compiling one more module\n", 2000))
	wantAll(t, compact(t, &c.Transcript, pipeline.DefaultConfig()).Text, "## Next Step\n* [1] call Bash")
}

func TestChineseRulesAndGoAheads(t *testing.T) {
	c := fixture.New().User("把订单导出改成异步任务。千万不要改动数据库表结构。")
	for i := range 30 {
		c.Assistant(fmt.Sprintf("第%d批订单已经检查完毕，导出耗时主要花在逐行查询客户信息上，共计%d行。", i, 100+i)).User(fmt.Sprintf("再看看第%d批订单的导出情况和耗时分布", i+1))
	}
	got := text(t, c.Assistant("建议先批量查询客户，再写入文件。").User("好的"), 600)
	if e := entryWith(t, got, "千万不要改动数据库表结构"); !e.Pinned {
		t.Errorf("the rule is %+v", e)
	}
	if e := entryWith(t, got, "建议先批量查询客户"); e.Section != layout.NextStep {
		t.Errorf("the proposal is in section %d", e.Section)
	}
}

func TestOneLongPasteCannotEvictOtherRequests(t *testing.T) {
	c := fixture.New()
	for i := range 10 {
		c.User(fmt.Sprintf("Look into alert number %d for me.", i)).Work(8).Assistant("That alert is harmless.")
	}
	c.User("Why this?\n" + strings.Repeat("2027-01-01T10:00:00Z worker[41]: retry (attempt=3)\n", 20_000) + "Is it the proxy?").Work(2)
	got := text(t, c, 9000)
	for i := range 10 {
		wantAll(t, got, fmt.Sprintf("alert number %d ", i))
	}
	wantAll(t, got, "Why this?", "Is it the proxy?")
}
