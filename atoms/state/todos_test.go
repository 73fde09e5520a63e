package state_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
)

func todos(s *state.State) string {
	var passages []int
	for _, todo := range s.Todos {
		passages = append(passages, todo.Title)
		if todo.Details != state.None {
			passages = append(passages, todo.Details)
		}
	}
	return describe(s, passages)
}

func TestTodos(t *testing.T) {
	const (
		list   = "TodoWrite|todos.0.id|1|todos.0.content|seal|todos.1.id|2|todos.1.content|bleed"
		create = "TaskCreate|subject|seal => Task #7 created successfully: seal"
	)
	for _, s := range []story{
		{list, "TodoWrite|todos.0.content|bleed|todos.0.status|In Progress", "bleed started"},
		{list, "TodoWrite|merge|true|todos.0.id|1|todos.0.status|finished", "1 seal done; 2 bleed open"},
		{list, "TodoWrite|merge|true|todos.0.id|1|todos.0.status|cancelled", "2 bleed open"},
		{list, "TodoWrite|merge|false", ""},
		{list, "TodoWrite => Error: bad list", "1 seal open; 2 bleed open"},
		{list, "TodoWrite => <tool_use_error>Sibling tool call errored", "1 seal open; 2 bleed open"},
		{"write_todos|todos.0.description|seal|todos.0.status|not_completed", "seal open"},
		{"todo|items.0.text|seal|items.0.done|true", "seal done"},
		{"update_todo_list|todos|[x] seal\n- [-] bleed\n[ ] test", "seal done; bleed started; test open"},
		{create, "TaskUpdate|taskId|7|status|completed|description|with tape", "7 seal done; 7 with tape"},
		{create, "TaskUpdate|taskId|8|status|completed|metadata.a.b|c", "7 seal open"},
		{create, "TaskCreate|subject|bleed => Task #7 created successfully: bleed", "7 bleed open"},
		{`TaskCreate|subject|seal => {"id":12}`, "TaskCreate|subject|bleed", "12 seal open; 2 bleed open"},
		{"TodoWrite|todos.0.content|old", create, "7 seal open"},
		// The results stand under the wrong calls.
		{
			"TaskCreate|subject|seal => Task #4 created successfully: bleed", "TaskCreate|subject|bleed => a.go",
			"Glob|pattern|* => Task #3 created successfully: seal", "3 seal open; 4 bleed open",
		},
	} {
		c := begin()
		for _, step := range s[:len(s)-1] {
			call, result, _ := strings.Cut(step, " => ")
			words := strings.Split(call, "|")
			c.Call(words[0], words[1:]...).Result(result)
		}
		expect(t, s, todos(build(c)), s[len(s)-1])
	}
}

func TestAListFromAnEarlierTurnIsDated(t *testing.T) {
	dated := func(c *talk) string {
		s := build(c)
		return describe(s, []int{s.Todos[0].Title})
	}
	c := begin().Call("TaskCreate", "subject", "Seal it").Result("Task #1 created").Assistant("It is sealed.")
	expect(t, "in its turn", dated(c), "1 Seal it open")
	expect(t, "a turn later", dated(c.User("Now paint it.")), "1 Seal it dated open")
	expect(t, "taken up again", dated(c.Call("TaskCreate", "subject", "Paint it").Result("Task #2 created")), "1 Seal it open")
}
