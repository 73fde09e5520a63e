package state

import (
	"slices"
	"strings"
)

// Unfinished sums up what the log leaves open.
type Unfinished struct {
	// Request reports that the last turn has not ended, and Answered that it has, and that only the user can start another.
	Request, Answered bool
	// Todos counts those that are open in a list that is up to date, and Failures the checks
	// of the work at hand that nothing has run again.
	Todos, Failures int
	// Untried counts the files that were edited after the last call that could have run them,
	// and after any earlier checkpoint.
	Untried int
	// Unrun names the checks that the work at hand asks for, and that have not run since its last edit of code.
	Unrun string
	// Uncommitted counts files, and Unpushed commits.
	Uncommitted, Unpushed int
}

// Unfinished returns what is open at the end of the span.
func (s *State) Unfinished() Unfinished {
	u := Unfinished{Todos: s.Lost.OpenTodos, Untried: s.untriedFiles(), Unrun: strings.Join(s.unrun, "; ")}
	if len(s.Turns) > 0 {
		u.Request = s.Turns[len(s.Turns)-1].Reply == None
		u.Answered = !u.Request && !s.mayGoOn(s.Turns[len(s.Turns)-1].Reply)
	}
	for _, todo := range s.Todos {
		if facts := &s.Passages[todo.Title].Facts; facts.Progress != Done && !facts.Dated {
			u.Todos++
		}
	}
	for _, check := range s.Checks {
		if check.Failing && check.Related == None && s.IsLive(s.Passages[s.Steps[check.Step].Call].Seq) {
			u.Failures++
		}
	}
	for _, file := range s.Files {
		if p := &s.Passages[file]; (p.Facts.Saved == Uncommitted || p.Facts.Saved == Staged) && !IsScratch(p.Text) {
			u.Uncommitted++
		}
	}
	for _, commit := range s.Commits {
		if s.Passages[commit].Facts.Saved == Unpushed {
			u.Unpushed++
		}
	}
	return u
}

// mayGoOn reports whether the host has spoken after a reply, or may do so when a job of the work at hand ends.
func (s *State) mayGoOn(reply int) bool {
	if n := len(s.Notices); n > 0 && s.Notices[n-1].Passage > reply {
		return true
	}
	for i := len(s.Steps) - 1; i >= 0 && s.IsLive(s.Passages[s.Steps[i].Call].Seq); i-- {
		if s.Passages[s.Steps[i].Call].Facts.Outcome == Background {
			return true
		}
	}
	return false
}

func (s *State) untriedFiles() int {
	var paths []string
	for i := range slices.Backward(s.Steps) {
		step := &s.Steps[i]
		call := &s.Passages[step.Call]
		mayRun := step.Action == Run && !step.Script.OnlyLooks() || step.Action == Delegate || step.Action == Act || step.Action == Other
		if mayRun && !step.Absorbed || call.Carried { // a checkpoint does not show every call
			break
		}
		if step.Action == Edit && call.Facts.Outcome == Applied {
			paths = append(paths, step.Paths...)
		}
	}
	slices.Sort(paths)
	return len(slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !isCode(path) }))
}
