package checkpoint

import "github.com/structural-compression/continuum/atoms/state"

const unfinishedOpening = "Where the log ends: "

type unfinished = state.Unfinished

var unfinishedClauses = []clause[unfinished]{
	flag("the latest request is unfinished", func(u *unfinished) *bool { return &u.Request }),
	flag("the assistant has ended its turn", func(u *unfinished) *bool { return &u.Answered }),
	count("to-do", " open", func(u *unfinished) *int { return &u.Todos }),
	count("check", " failing", func(u *unfinished) *int { return &u.Failures }),
	atLeast("file", " edited with no test or build after", func(u *unfinished) *int { return &u.Untried }),
	atLeast("file", " not committed", func(u *unfinished) *int { return &u.Uncommitted }),
	atLeast("commit", " not pushed", func(u *unfinished) *int { return &u.Unpushed }),
	word("checks that were asked for and not seen to run since the last edit of code: ", func(u *unfinished) *string { return &u.Unrun }),
}

// unfinishedLine words what is open, or returns "" if that is only the request, whose own entry says so.
func unfinishedLine(u unfinished) string {
	if u == (unfinished{Request: u.Request}) {
		return ""
	}
	return "\n" + unfinishedOpening + writeClauses(unfinishedClauses, &u) + "\n"
}
