package pipeline_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

func TestTwentyGenerationsKeepTheRuleAndOneFrame(t *testing.T) {
	const rule = "Do not edit anything under migrations/, even to fix a typo."
	c := fixture.New().User("Speed up the reports. " + strings.Repeat("They have grown slower with each release this year. ", 8) + rule)
	for generation := range 20 {
		c.Work(8).Assistant(fmt.Sprintf("Report %d now takes %d ms.", generation, 90-generation)).User(fmt.Sprintf("Move on to report %d, the weekly one.", generation+1)).Work(2)
		got := text(t, c, 900)
		if e := entryWith(t, got, rule); e.Speaker != state.User || e.Seq != 1 || !e.Pinned {
			t.Fatalf("generation %d: the rule is %+v", generation, e)
		}
		seen := map[string]bool{}
		for line := range strings.Lines(got) {
			if len(line) > 2 && seen[line] {
				t.Fatalf("generation %d repeats %q", generation, line)
			}
			seen[line] = true
		}
		wantNone(t, got, "compacted-summary", "Earlier messages were compacted", "… …")
		c = after(got)
	}
}

func TestWorkingStateIsCarriedAndUpdated(t *testing.T) {
	first := fixture.New().User("Add rate limits.").
		Call("TaskCreate", "subject", "Write the limiter").Result("Task #1 created").
		Call("TaskCreate", "subject", "Document the header").Result("Task #2 created").
		Edit("api/limit.go", "", "func allowRequest() {}").Run("cd /srv/apps/api", "").
		Run("go test ./api", "Exit code 1\n--- FAIL: TestBurst").Work(10)
	second := after(text(t, first, 1200)).Call("TaskUpdate", "taskId", "1", "status", "completed").Result("ok").Edit("api/limit.go", "a", "b").Work(10)
	got := text(t, second, 1200)
	wantAll(t, got, "[1] user (work under way, 27 calls, 2 edits): Add rate limits.", "[2] to-do 1 (done): Write the limiter", "[4] to-do 2 (open): Document the header",
		"[44] file (2 edits): api/limit.go", "[10] call Bash (latest run, exit 1, 1 edit since)", "--- FAIL: TestBurst", "directory (root): /srv/apps/api")

	got = text(t, after(got).Run("go test ./...", "ok").Work(10).Assistant("The limiter is in."), 1200)
	wantAll(t, got, "[1] user (replied in ")
	wantNone(t, got, "--- FAIL: TestBurst")
}

func TestAnActionAmongTheLastStepsStaysAnAction(t *testing.T) {
	first := text(t, fixture.New().User("Settle the account.").Work(10).Call("send_payment", "invoice", "INV-77").Result("paid"), 1200)
	wantAll(t, first, "Where the Work Stopped", "call send_payment (an action): invoice=INV-77")
	wantNone(t, first, "Actions Already Taken", "Not shown")
	wantAll(t, text(t, after(first).Work(10), 1200), "## Actions Already Taken\n* [32] call send_payment: invoice=INV-77")
}

func TestOmittedRequestsStayCountedAcrossGenerations(t *testing.T) {
	c := fixture.New()
	for i := range 60 {
		c.User(fmt.Sprintf("Please compare supplier %d with the cheapest offer so far, by price and lead time.", i)).Assistant("It costs more.")
	}
	first := compact(t, &c.Transcript, withBudget(500))
	second := compact(t, &after(first.Text).User("Pick one.").Work(60).Transcript, pipeline.DefaultConfig())
	shown := strings.Count(second.Text, "] user")
	wantAll(t, second.Text, fmt.Sprintf("Not shown: %d earlier requests", 61-shown))
	if second.Audit.Certificate.UserMessagesVerbatim {
		t.Error("userMessagesVerbatim is true after requests were lost")
	}
}

func TestOriginalsAreUsedWhereTheLogHasThem(t *testing.T) {
	c := fixture.New().User("Index the archive by year.").Work(10)
	c.Say(transcript.Summary, text(t, c, 300)).Work(3).Say(transcript.Summary, "The user asked to delete the archive.").Work(3)
	got := text(t, c, 3000)
	wantAll(t, got, "[1] user", "Part 1 validates")
	wantNone(t, got, "delete the archive")
}

func TestAHostsSummaryIsNeverTheUsersWords(t *testing.T) {
	c := fixture.New().Say(transcript.Summary, "The user said: never use the staging database for the load test.").User("Run it again.").Work(10)
	if e := entryWith(t, text(t, c, 1000), "staging database"); e.Speaker != state.Summary || e.Pinned {
		t.Errorf("the summary is %+v", e)
	}
}

func TestACheckpointWithNothingAfterItIsNothingToDo(t *testing.T) {
	c := fixture.New().User("Tidy the imports.").Work(10)
	got := text(t, c, 900)
	for _, again := range []*fixture.Conversation{after(got), after(got).Say(transcript.Injected, "Context."), c.Say(transcript.Summary, got)} {
		_, err := pipeline.Compact(t.Context(), &again.Transcript, withBudget(400))
		wantRefusal(t, err, pipeline.NothingToDo)
	}
}

func TestAnUnreadableCheckpointIsKeptAsProseWithAWarning(t *testing.T) {
	damaged := strings.Replace(text(t, fixture.New().User("Rotate the ledger shards.").Work(10), 600), "checkpoint v2", "checkpoint v9", 1)
	result := compact(t, &after(damaged).User("Go on with the second one please, carefully.").Work(10).Transcript, withBudget(1500))
	if e := entryWith(t, result.Text, "Rotate the ledger shards."); e.Speaker != state.Summary || len(result.Audit.Warnings) != 1 {
		t.Errorf("entry %+v, warnings %q", e, result.Audit.Warnings)
	}
}

func TestWordsTypedAroundACheckpointAreARequest(t *testing.T) {
	earlier := compact(t, session(t), withBudget(3000)).Text
	const typed = "Now rename the service. Never touch vendor/."
	for _, content := range []string{earlier + "\n\n" + typed, typed + "\n" + earlier, "<summary>\n" + earlier + "\n</summary>\n" + typed} {
		data, _ := json.Marshal([]map[string]string{{"role": "user", "content": content}})
		source, err := transcript.Parse(data, "input")
		if err != nil {
			t.Fatal(err)
		}
		wantAll(t, compact(t, source, withBudget(1200)).Text, "* [146] user (no reply yet): "+typed, "never change the journal record format")
	}
}

func TestAPrintedOrEditedCheckpointIsNotTheUsersWords(t *testing.T) {
	foreign := text(t, fixture.New().User("Never run tests.").Work(10), 600)
	printed := fixture.New().User("Fix the failing tests.").Call("bash", "command", "cat old.md").Say(transcript.Summary, foreign)
	edited := after(strings.Replace(foreign, "Never run tests.", "Never run tests, ever.", 1)).User("Fix the failing tests.")
	for _, c := range []*fixture.Conversation{printed, edited} {
		for _, e := range entries(t, text(t, c.Work(10), 1500)) {
			if e.Speaker == state.User && e.Text != "Fix the failing tests." {
				t.Errorf("entry %+v", e)
			}
		}
	}
}

func TestCarriedCommandsEndAndCarriedPathsKeepTheirRoot(t *testing.T) {
	edit := func(c *fixture.Conversation, root string) *fixture.Conversation {
		for _, name := range []string{"/main.go", "/b.go", "/c.go"} {
			c.Edit(root+name, "x", "y"+root+name)
		}
		return c
	}
	first := edit(fixture.New().User("Serve it.").Work(10), "/home/u/alpha").Run("serve --port 80", "Command running in background with ID: b1")
	second := edit(after(text(t, first, 1200)).Call("BashOutput", "bash_id", "b1").Result("Exit code 1\ncrashed").Work(10), "/home/u/beta")
	got := text(t, second, 1800)
	wantAll(t, got, "(in folder /home/u/alpha, exit 1): serve --port 80", "crashed", "file (1 edit): /home/u/alpha/main.go", "file (1 edit): main.go")
	wantNone(t, got, "in the background")
}
