package state

import (
	"cmp"
	"fmt"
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

// A todoList is the to-dos so far.
type todoList struct {
	items []todo
	byID  map[string]int
}

var (
	todoTitleKeys = []string{"content", "step", "subject", "title", "text", "task"}
	todoIDKeys    = []string{"taskid", "id"}
)

// trackTodos replays the to-do tools, and adds each item in its final state.
func (r *record) trackTodos(list todoList) {
	created, touchedIn := r.createdIDs(), 0
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.Action != Track || r.calls[i].carried || r.Facts(i).IsFailure() || r.Facts(i).Outcome.wasRefused() {
			continue
		}
		seq, args := r.Passages[step.Call].Seq, r.calls[i].Args
		touchedIn = seq
		items, isList := listedTodos(args)
		title := value(args, todoTitleKeys)
		switch {
		case isList:
			if !strings.EqualFold(value(args, []string{"merge"}), "true") {
				list, r.Lost.OpenTodos = todoList{}, 0
			}
			for _, item := range items {
				list.update(item, seq, "")
			}
		case title == "" || hasAny(args, todoIDKeys...):
			list.update(args, seq, "")
		default:
			if len(list.byID) == 0 { // the agent has gone over from a tool that takes whole lists
				list = todoList{}
			}
			id := cmp.Or(createdID(r.output(step)), strconv.Itoa(len(list.items)+1))
			if ids := created[title]; len(ids) > 0 {
				id, created[title] = ids[0], ids[1:]
			}
			list.update(args, seq, id)
		}
	}
	isDated := r.turnEndedSince(touchedIn)
	for i := range list.items {
		facts := &list.items[i].title.Facts
		facts.Dated = facts.Progress != Done && (isDated || facts.Dated && touchedIn == 0)
	}
	r.addTodos(list)
}

// turnEndedSince reports whether the user has answered the assistant after message seq, and after any earlier checkpoint.
func (r *record) turnEndedSince(seq int) bool {
	for i := len(r.Passages) - 1; i > 0; i-- {
		p := &r.Passages[i]
		if p.Speaker == User && !p.Carried && p.Seq > seq && !p.Facts.MidTurn && r.Passages[i-1].Speaker == Assistant {
			return true
		}
	}
	return false
}

// createdIDs returns the ids that results give to each title, in order. Where a log has lost
// the ids of its calls, such a result may stand under another call.
func (r *record) createdIDs() map[string][]string {
	ids := map[string][]string{}
	for i := range r.Steps {
		if output := r.output(&r.Steps[i]); strings.HasPrefix(output, "Task #") {
			if _, title, found := strings.Cut(output, " created successfully: "); found {
				ids[title] = append(ids[title], createdID(output))
			}
		}
	}
	return ids
}

// createdID returns the id that the host gave a new item, as in "Task #7 created", or "".
func createdID(result string) string {
	const reach = 40
	if fields, isObject := fieldsOf(result); isObject {
		if id := cmp.Or(fields["taskid"], fields["id"]); id != nil {
			return asTag(fmt.Sprint(id))
		}
	}
	_, rest, _ := strings.Cut(text.Head(result, reach), "#")
	for id := range text.Words(rest) {
		return asTag(id)
	}
	return ""
}

func (r *record) addTodos(list todoList) {
	for _, item := range list.items {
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

// add appends a to-do, and returns its index.
func (l *todoList) add(item todo) int {
	if id := item.title.Tag; id != "" {
		if l.byID == nil {
			l.byID = map[string]int{}
		}
		l.byID[id] = len(l.items)
	}
	l.items = append(l.items, item)
	return len(l.items) - 1
}

// update applies the fields of one item. An item without an id is new, and gets newID.
func (l *todoList) update(fields []transcript.Arg, seq int, newID string) {
	givenID := asTag(value(fields, todoIDKeys))
	title, details := text.Plain(value(fields, todoTitleKeys)), text.Plain(value(fields, []string{"description"}))
	id := cmp.Or(givenID, newID)
	at, exists := l.byID[id]
	if strings.TrimSpace(title) == "" {
		title = ""
		if id == "" { // Gemini CLI has only descriptions
			title, details = strings.TrimSpace(details), ""
		}
	}
	fresh := todo{title: Item{Speaker: Todo, Tag: id, Facts: Facts{Progress: Open}}, touched: seq}
	switch {
	case !exists && title == "":
		return
	case !exists:
		at = l.add(fresh)
	case givenID == "": // a host that starts a new list reuses its ids
		l.items[at] = fresh
	}
	item := &l.items[at]
	if title != "" {
		item.title.Seq, item.title.Text = seq, title
	}
	if details != "" {
		item.details = Item{Seq: seq, Speaker: Todo, Tag: id, Text: details}
	}
	if progress, given := progressIn(fields); given {
		item.title.Facts.Progress, item.touched = progress, seq
	}
}

// listedTodos returns the fields of each item in a call that gives a list: as
// "todos.0.content", "todos.0.status" and so on, or as a checklist.
func listedTodos(args []transcript.Arg) (items [][]transcript.Arg, isList bool) {
	last := ""
	for _, arg := range args {
		if arg.Key == "todos" {
			items = append(items, checklist(arg.Value)...)
		}
		parts := strings.Split(arg.Key, ".")
		if len(parts) != 3 || !isNumber(parts[1]) {
			continue
		}
		if parts[1] != last {
			items, last = append(items, nil), parts[1]
		}
		items[len(items)-1] = append(items[len(items)-1], arg)
	}
	isEmpty := !slices.ContainsFunc(args, func(arg transcript.Arg) bool { return arg.Key != "merge" })
	return items, len(items) > 0 || isEmpty
}

// checklist returns the fields of the lines of a Markdown checklist.
func checklist(list string) (items [][]transcript.Arg) {
	statuses := map[string]string{"[ ]": "open", "[x]": "done", "[X]": "done", "[-]": "started", "[~]": "started"}
	for line := range strings.Lines(list) {
		line = strings.TrimLeft(line, " \t-*")
		if status, found := statuses[text.Head(line, 3)]; found {
			items = append(items, []transcript.Arg{{Key: "content", Value: strings.TrimSpace(line[3:])}, {Key: "status", Value: status}})
		}
	}
	return items
}

// progressIn returns the progress that an item's fields give it, and whether they give one.
func progressIn(fields []transcript.Arg) (Progress, bool) {
	switch foldName(value(fields, []string{"status", "state"})) {
	case "":
		if value(fields, []string{"done", "completed", "checked"}) == "true" {
			return Done, true
		}
		return Open, hasAny(fields, "done", "completed", "checked")
	case "completed", "complete", "done", "finished", "closed", "resolved", "succeeded", "success", "fixed", "完成", "已完成":
		return Done, true
	case "inprogress", "active", "doing", "started", "running", "working", "ongoing", "wip", "进行中":
		return Started, true
	case "deleted", "cancelled", "canceled", "dropped", "skipped", "removed", "abandoned", "obsolete", "wontdo", "wontfix", "已取消":
		return 0, true
	}
	return Open, true
}
