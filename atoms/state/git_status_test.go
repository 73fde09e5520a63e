package state_test

import (
	"fmt"
	"testing"
)

func TestFilesThatOnlyGitStatusShows(t *testing.T) {
	const (
		short = "git status --short => M a.go\n M lib/b.go\n?? .cache\n?? out/"
		a, b  = "a.go reported uncommitted", "lib/b.go reported uncommitted"
		long  = "git status => On branch main\nChanges to be committed:\n\trenamed:    z.go -> a.go\n\tmodified:   vendor (new commits)\n\n" +
			"Untracked files:\n  (use \"git add\")\n\tlib/b.go\n\n\tnot/listed.go"
	)
	tell(t, []story{
		{short, a + "; " + b},
		{long, a},
		{"wc lib/b.go", long, a + "; " + b},
		{short, "git add -A", "git diff", a + "; " + b},
		{short, "git status -s a.go => M a.go", a + "; " + b},
		{short, "git status -s => M a.go", a},
		{short, "rm -rf lib", a},
		{short, "edit a.go", b + "; a.go ×1 uncommitted"},
		{"edit a.go", short, b + "; a.go ×1 uncommitted"},
		{short, "edit wt/lib/b.go", a + "; wt/lib/b.go ×1 uncommitted"},
		{"cd lib && git status -s => M ../a.go\n M b.go", a + "; " + b},
		{short, commitAll, ""},
		{short, "git stash", ""},
		{short, "git checkout .", ""},
		{short, "./release.sh", ""},
		{short, "user I committed that.", ""},
		{"cd lib && git status --porcelain => M lib/b.go", ""},
		{"git status -s; git -C lib status -s => M b.go", ""},
		{"git -C /srv/other status -s => M a.go", ""},
		{"git status -s; echo A note => A note", ""},
		{"cat notes => M a.go", ""},
	}, files)
}

func TestReportedFilesAreKeptOnlyIfTheyAreFew(t *testing.T) {
	for changed, want := range map[int]string{8: "8", 9: "0"} {
		status := "git status -s => "
		for i := range changed {
			status += fmt.Sprintf(" M f%d.go\n", i)
		}
		expect(t, status, fmt.Sprint(len(build(play(begin(), status)).Files)), want)
	}
}
