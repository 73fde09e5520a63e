package state

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// A todo is a to-do while the list is replayed. A progress of 0 means that it was dropped.
type todo struct {
	title, details Item
	touched        int
}

var (
	todoTitleKeys = []string{"content", "step", "subject", "title", "text", "task"}
	todoIDKeys    = []string{"taskid", "id"}
)

// trackTodos replays the to-do tools, and adds each item in its final state.
func (r *record) trackTodos(list []todo) {
	// A result that repeats its title is matched by that, since some logs lose the ids of calls.
	resultFor := map[string]string{}
	for i := range r.Steps {
		if _, title, found := strings.Cut(text.Head(r.output(&r.Steps[i]), 400), " created successfully: "); found && r.Steps[i].Action == Track {
			resultFor[title] = cmp.Or(resultFor[title], r.output(&r.Steps[i]))
		}
	}
	for i := range r.Steps {
		step := &r.Steps[i]
		if facts := r.Facts(i); step.Action != Track || facts.IsFailure() || facts.Outcome == Declined || r.calls[i].carried {
			continue
		}
		seq, args := r.Passages[step.Call].Seq, r.calls[i].Args
		items, isList := listedTodos(args)
		if !isList {
			result, title := r.output(step), value(args, todoTitleKeys)
			if !strings.HasSuffix(result, title) {
				result = cmp.Or(resultFor[title], result)
			}
			list = updateTodo(list, args, seq, createdID(result, len(list)+1))
			continue
		}
		if value(args, []string{"merge"}) != "true" {
			list, r.Lost.OpenTodos = nil, 0
		}
		for _, item := range items {
			list = updateTodo(list, item, seq, "")
		}
	}
	for _, item := range list {
		if item.title.Facts.Progress == 0 {
			continue
		}
		added := TodoItem{Title: r.add(item.title, None), Details: None, Touched: item.touched}
		if item.details.Text != "" {
			added.Details = r.add(item.details, None)
		}
		r.Todos = append(r.Todos, added)
	}
}

// updateTodo applies the fields of one item to the list. An item without an id is new, and
// gets newID.
func updateTodo(list []todo, fields []transcript.Arg, seq int, newID string) []todo {
	id, title := asTag(value(fields, todoIDKeys)), text.Plain(value(fields, todoTitleKeys))
	isNew := id == ""
	id = cmp.Or(id, newID)
	at := slices.IndexFunc(list, func(item todo) bool { return id != "" && item.title.Tag == id })
	if at == None && strings.TrimSpace(title) == "" {
		return list
	}
	if at == None {
		at, list, isNew = len(list), append(list, todo{}), true
	}
	item := &list[at]
	if isNew { // a host that starts a new list reuses its ids
		*item = todo{title: Item{Speaker: Todo, Tag: id, Facts: Facts{Progress: Open}}, touched: seq}
	}
	if strings.TrimSpace(title) != "" {
		item.title.Seq, item.title.Text = seq, title
	}
	if details := text.Plain(value(fields, []string{"description"})); details != "" {
		item.details = Item{Seq: seq, Speaker: Todo, Tag: id, Text: details}
	}
	if status := value(fields, []string{"status"}); status != "" {
		item.title.Facts.Progress, item.touched = progressOf(status), seq
	}
	return list
}

// listedTodos returns the fields of each item in a call that gives a list, as
// "todos.0.content", "todos.0.status" and so on.
func listedTodos(args []transcript.Arg) (items [][]transcript.Arg, isList bool) {
	last := ""
	for _, arg := range args {
		parts := strings.Split(arg.Key, ".")
		if len(parts) != 3 {
			continue
		}
		if parts[1] != last {
			items, last = append(items, nil), parts[1]
		}
		items[len(items)-1] = append(items[len(items)-1], arg)
	}
	return items, len(items) > 0 || len(args) == 0
}

// createdID returns the id that the host gave a new item, as in "Task #7 created".
func createdID(result string, fallback int) string {
	const reach = 40
	_, rest, _ := strings.Cut(text.Head(result, reach), "#")
	for id := range text.Words(rest) {
		return asTag(id)
	}
	return strconv.Itoa(fallback)
}

func progressOf(status string) Progress {
	switch foldName(status) {
	case "completed", "complete", "done", "finished", "closed", "resolved", "succeeded":
		return Done
	case "inprogress", "active", "doing", "started", "running", "working":
		return Started
	case "deleted", "cancelled", "canceled", "dropped", "skipped", "removed", "abandoned", "obsolete":
		return 0
	}
	return Open
}
