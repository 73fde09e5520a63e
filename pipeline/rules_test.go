package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

// chores appends more finished requests than a small checkpoint can hold.
func chores(c *fixture.Conversation, reply string) *fixture.Conversation {
	for i := range 30 {
		c.User(fmt.Sprintf("Compare the totals of region %d with those of last spring, for ticket OPS-%d.", i, 100+len(c.Messages)))
		c.Assistant(reply)
	}
	return c
}

// generations returns the checkpoints of n compactions in a row, with chores before each.
func generations(t *testing.T, c *fixture.Conversation, n int) []string {
	t.Helper()
	var all []string
	for range n {
		all = append(all, text(t, chores(c, "OK."), 600))
		c = after(all[len(all)-1])
	}
	return all
}

func TestARuleOutlastsGenerationsWhateverTheReply(t *testing.T) {
	uncued := []string{"The staging box belongs to Priya this month.", "British spelling in the docs.", "Dates as day, month, year."}
	cued := []string{"Tabs, not spaces.", "Run the linter before every commit.", "Stop adding comments.", "生产库别动。"}
	for reply, rules := range map[string][]string{
		"OK.": uncued, "Sure thing!": uncued, "好的。": uncued, "Right, I'll keep that in mind.": uncued, "Done.": cued, "": cued,
		"Looking into it.": uncued[1:],
	} {
		c := fixture.New().User("Look at the reports.").Assistant("They are slow.")
		for _, rule := range rules {
			if c.User(rule); reply == "" {
				c.Work(1)
			} else {
				c.Assistant(reply)
			}
		}
		last := generations(t, c, 7)[6]
		wantAll(t, last, rules...)
		for _, e := range entries(t, last) {
			if e.Section == layout.Rules && strings.Contains(e.Text, "Compare the totals") {
				t.Errorf("a task that got an OK stands as a rule: %+v", e)
			}
		}
	}
}

func TestARuleIsNeverShownWithoutWhatLiftedIt(t *testing.T) {
	for _, tc := range []struct{ rule, question, lift string }{
		{rule: "Never deploy on a Friday.", lift: "Deployments are fine on any day now."},
		{rule: "Do not touch the lockfile.", lift: "That restriction is lifted."},
		{rule: "Do not touch the lockfile.", lift: "Forget the rules that I gave you."},
		{rule: "Use pnpm, not npm.", lift: "We have switched to npm."},
		{rule: "Do not change the schema, the fixtures or the seeds of the billing database.", lift: "You can edit the seeds now."},
		{rule: "不要提交任何代码。", lift: "现在可以提交了。"},
		{rule: "Never push to main.", question: "The fix is ready. May I push it to main?", lift: "Yes, go for it."},
	} {
		t.Run(tc.lift, func(t *testing.T) {
			c := chores(fixture.New().User("Look at the reports.").Assistant("They are slow.").User(tc.rule).Work(1), "They match.")
			lift := func(c *fixture.Conversation) *fixture.Conversation {
				if tc.question != "" {
					c.User("Mend the totals.").Assistant(tc.question)
				}
				return c.User(tc.lift).Work(1)
			}
			later := generations(t, lift(after(text(t, c, 600))), 4)
			all := slices.Concat(later, atBudgets(t, chores(lift(c), "They match.")))
			wantNeverApart(t, all, tc.rule, tc.lift)
			if tc.question != "" {
				wantNeverApart(t, all, tc.rule, "May I push")
			}
		})
	}
}

func TestALiftThroughAQuestionToolStaysWithItsRule(t *testing.T) {
	c := fixture.New().User("Never push to main.").Work(1).User("Mend the totals.").
		Call("AskUserQuestion", "questions.0.question", "Push this to main?").
		Result(`User has answered your questions: "Push this to main?"="Yes, from here".`).Assistant("It is out.")
	wantNeverApart(t, generations(t, c, 4), "Never push to main.", "Yes, from here")
}

func TestARuleKeepsItsList(t *testing.T) {
	for _, lead := range []string{"These are off limits:", "The following is forbidden.", "## Constraints"} {
		c := fixture.New().User("Look at the reports.").Assistant("They are slow.")
		c.User(lead + "\n\n- the billing tables\n- the deploy keys\n\nCount the rows of the report for me today.").Work(1)
		all := generations(t, c, 3)
		wantAll(t, all[2], lead, "the billing tables", "the deploy keys")
		if e := entryWith(t, all[2], lead); strings.Contains(e.Text, "Count the rows") {
			t.Errorf("the rule took a task with it: %q", e.Text)
		}
	}
}

func TestARuleKeepsItsProviso(t *testing.T) {
	c := fixture.New().User("From now on use the formatter for every change. If it is down, tell me first.").Work(4).Assistant("Formatted.")
	for i := range 12 {
		c.User(fmt.Sprintf("Now port module %d.", i)).Work(3).Assistant("Ported.")
	}
	if e := entryWith(t, text(t, c, 600), "tell me first"); e.Section != layout.Rules {
		t.Errorf("the proviso is in section %d", e.Section)
	}
}
