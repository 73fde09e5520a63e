package state_test

import (
	"slices"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
)

// store returns a state as a checkpoint that left nothing out would pass it on.
func store(s *state.State) *state.Earlier {
	earlier := &state.Earlier{Last: s.Last, Live: s.Passages[s.Turns[s.Live].Request].Seq}
	passages := slices.Clone(s.Passages)
	slices.SortStableFunc(passages, func(a, b state.Passage) int { return a.Order - b.Order })
	for _, p := range passages {
		item := state.CarriedItem{Item: p.Item, Lasting: p.Speaker == state.Call && s.Steps[p.Step].Lasting}
		earlier.Items = append(earlier.Items, item)
	}
	return earlier
}

func everything(s *state.State) string {
	facts := []string{work(s), place(s), todos(s), progress(s), labelled("actions ", s.Totals().Actions)}
	for _, check := range s.Checks {
		facts = append(facts, outcome(s, check.Step), labelled("edits ", s.Facts(check.Step).Edits))
	}
	return join(facts...)
}

func TestACarriedStateEqualsADirectOne(t *testing.T) {
	c := begin().Call("TaskCreate", "subject", "seal", "description", "with tape").Result("Task #1 created successfully: seal")
	play(c, "edit a.go", "make test => Exit code 2\nFAIL", commitAll, "edit b.go", "git stash").Call("pay", "amount", "4").Result("ok")
	c.Run("make lint", "Command running in background with ID: b7").Assistant("Paid.").User("Go on.")
	c.Call("TaskOutput", "task_id", "b7").Result("<exit_code>1</exit_code>").Call("TaskUpdate", "taskId", "1", "status", "done").Result("ok")
	play(c, pushMain, "git stash pop", "create c.go", "git checkout -b fix").Assistant("Pushed.")
	want := everything(build(c))
	for cut := 1; cut < len(c.Messages); cut++ {
		if len(c.Messages[cut-1].Calls) == 0 { // a cut never parts a call from its result
			earlier := store(state.Build(c.Messages[:cut], state.Options{}))
			expect(t, c.Messages[cut-1].Text, everything(state.Build(c.Messages[cut:], state.Options{Earlier: earlier})), want)
		}
	}
}

func TestCarriedRulesAndAnswers(t *testing.T) {
	answer := state.Item{Seq: 5, Speaker: state.Output, Text: `"Which?"="brass"`, Facts: state.Facts{Typed: true}}
	s := state.Build(nil, state.Options{Earlier: &state.Earlier{Last: 9, Live: 1, Items: []state.CarriedItem{
		{Item: state.Item{Seq: 1, Speaker: state.User, Text: "Never weld. … Ask first."}, Rule: true},
		{Item: state.Item{Seq: 1, Speaker: state.User, Text: "Mend it. Never weld. It leaks. Ask first."}},
		{Item: answer},
		{Item: state.Item{Seq: 7, Speaker: state.Host, Text: "The job ended."}},
	}}})
	var got []string
	for _, rule := range s.Passages[0].Ruled {
		got = append(got, rule.Of(s.Passages[0].Text))
	}
	typed := s.Text(state.Span{Passage: s.Steps[0].Result, Range: s.Steps[0].Typed})
	expect(t, "carried", join(join(got...), typed, s.Text(s.Notices[0].Span)), `Never weld. Ask first. "Which?"="brass" The job ended.`)
}
