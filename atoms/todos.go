package atoms

import (
	"slices"
	"strconv"
	"strings"
)

// A todo is one item of a to-do list in its latest state.
type todo struct {
	id, state string
	// title and details are passages, and details may be none. touched is a passage of
	// the call that last set the state.
	title, details, touched int
}

// The states of a to-do, as its note gives them.
const (
	todoOpen    = "open"
	todoStarted = "in progress"
	todoDone    = "done"
	todoDropped = "dropped"
)

var (
	todoTitleKeys = []string{"content", "step", "subject", "title", "text", "task"}
	todoIDKeys    = []string{"taskid", "id"}
)

// IsOpenTodo reports whether p is a to-do that is not done.
func (p *Passage) IsOpenTodo() bool { return p.Speaker == Todo && p.Note != todoDone && p.Note != "" }

// extractTodos replays the to-do tools, and adds each item in its final state.
func (x *extraction) extractTodos() {
	list := todoList{items: x.earlier.todos, indexOf: map[string]int{}}
	for i, item := range list.items {
		list.indexOf[item.id] = i
	}
	for i := x.firstStep; i < len(x.steps); i++ {
		if st := &x.steps[i]; st.action == Track {
			x.takeStep(st)
			if st.state != failed && st.state != declined {
				x.replay(&list, st)
			}
		}
	}
	for i, item := range list.items {
		if item.state == todoDropped {
			continue
		}
		p := &x.Passages[item.title]
		p.Speaker, p.Tag, p.Note = Todo, item.id, item.state
		if item.state == todoDone {
			x.totals.done++
			x.addQuote(PendingJobs, TierOpenWork, Unpinned, x.w.State*x.turnRecency(p.Seq), x.opening(item.title, blockTokens))
			continue
		}
		x.totals.todos++
		title := x.opening(item.title, 2*blockTokens)
		section := PendingJobs
		if item.state == todoStarted && x.turnAt(x.Passages[item.touched].Seq) == len(x.turns)-1 {
			section = NextStep
		}
		x.addQuote(section, TierOpenWork, PinOpenLoop, x.w.Request, title)
		// Details little longer than the title only repeat it.
		if item.details != none && len(list.items)-i <= recentSteps && 2*len(x.Passages[item.details].Text) > 3*len(p.Text) {
			details := &x.Passages[item.details]
			details.Speaker, details.Tag, details.Note = Todo, item.id, ""
			style := proseStyle{section: section, tier: TierOpenWork, importance: x.w.State, literal: true}
			first, end := x.addProse(item.details, style)
			for a := first; a < end; a++ {
				x.Atoms[a].Context = []Span{title}
			}
		}
	}
}

type todoList struct {
	items   []todo
	indexOf map[string]int // by id
}

// replay applies one call of a to-do tool: a whole new list, a new item, or an
// update to one.
func (x *extraction) replay(list *todoList, st *step) {
	text := func(keys ...string) string {
		if p := st.arg(keys); p != none {
			return x.Passages[p].Text
		}
		return ""
	}
	if items, isList := x.listedTodos(st); isList {
		list.items, list.indexOf, x.totals.todos, x.totals.done = items, map[string]int{}, 0, 0
		return
	}
	id := asTag(text(todoIDKeys...))
	i, exists := list.indexOf[id]
	if id == "" || !exists {
		if st.arg(todoTitleKeys) == none {
			return
		}
		if id == "" {
			id = x.createdID(st, len(list.items)+1)
		}
		if i, exists = list.indexOf[id]; !exists { // a host that starts a new list reuses ids
			i, list.indexOf[id] = len(list.items), len(list.items)
			list.items = append(list.items, todo{})
		}
		list.items[i] = todo{id: id, state: todoOpen, details: none}
	}
	item := &list.items[i]
	if title := st.arg(todoTitleKeys); title != none {
		item.title = title
	}
	if details := st.arg([]string{"description"}); details != none {
		item.details = details
	}
	if status := text("status"); status != "" {
		item.state, item.touched = todoState(status), st.first
	}
}

// listedTodos reads a call that gives the whole list, as "todos.0.content",
// "todos.0.status" and so on.
func (x *extraction) listedTodos(st *step) (items []todo, isList bool) {
	for i, arg := range st.args {
		parts := strings.Split(arg.Key, ".")
		if len(parts) != 3 {
			continue
		}
		n, err := strconv.Atoi(parts[1])
		if err != nil || n < 0 || n > len(items) {
			continue
		}
		if n == len(items) {
			items = append(items, todo{state: todoOpen, title: none, details: none, touched: st.first})
		}
		if parts[2] == "status" {
			items[n].state = todoState(arg.Value)
		} else if slices.Contains(todoTitleKeys, parts[2]) {
			items[n].title = st.first + i
		}
	}
	emptied := len(st.args) == 1 && (st.args[0].Key == "" || st.args[0].Key == "todos")
	return slices.DeleteFunc(items, func(item todo) bool { return item.title == none }), len(items) > 0 || emptied
}

// createdID returns the id that the host gave a new item, as in "Task #7 created".
func (x *extraction) createdID(st *step, fallback int) string {
	if st.result != none {
		if _, rest, ok := strings.Cut(prefix(x.Passages[st.result].Text, 10), "#"); ok && leadingWord(rest) != "" {
			return leadingWord(rest)
		}
	}
	return strconv.Itoa(fallback)
}

func todoState(status string) string {
	switch foldName(strings.ReplaceAll(status, " ", "")) {
	case "completed", "complete", "done":
		return todoDone
	case "inprogress", "active", "doing":
		return todoStarted
	case "deleted", "cancelled", "canceled", "dropped":
		return todoDropped
	}
	return todoOpen
}
