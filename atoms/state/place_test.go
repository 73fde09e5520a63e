package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
)

func place(s *state.State) string { return describe(s, s.Place) }

func TestTheDirectory(t *testing.T) {
	const stays, inLib = "dir /srv/pump; branch main", "root /srv/pump; dir /srv/pump/lib; branch main"
	tell(t, []story{
		{"cd lib", inLib},
		{"cd /opt", "cd /srv/pump/lib && ls", inLib},
		{"cd lib", "cd ..", stays},
		{"(cd lib && ls)", stays},
		{"cd lib | cat", stays},
		{"cd lib && serve &", stays},
		{"bash -c 'cd lib'", stays},
		{"cd gone; ls => bash: cd: gone: No such file or directory", stays},
		{"cd /opt && ls => a\nShell cwd was reset to /srv/pump", stays},
		{"cd lib", "pwd && ls => /srv/pump\na.go", stays},
		{"cd lib", "git status => On branch main", "cd ..", stays},
		{"cd $X", "root /srv/pump; branch main"},
		{"ls x || cd lib", "root /srv/pump; branch main"},
	}, place)
}

func TestTheBranch(t *testing.T) {
	for want, steps := range map[string][]string{
		"fix": {
			"git checkout -b fix", "git switch -q fix", "git checkout fix => Switched to branch 'fix'", "git status -sb => ## fix...origin/fix",
			"git status -sb => ## fix\n M a.go", "git branch --show-current => fix", "git rev-parse --abbrev-ref HEAD && ls => fix\na.go",
			"git commit -m x => [fix (root-commit) 1111111] x", "git status; git switch -qc fix => On branch main",
			"git checkout -q x; git status => On branch fix",
		},
		"main": {
			"git checkout a.go", "git checkout -- lib", "git checkout x => Exit code 1\nerror: pathspec 'x'", "git branch fix",
			"cat notes => On branch fix", "git -C /srv/other checkout -b fix", "git worktree add -b fix ../fix",
			"git checkout dev; git checkout -q main => Switched to branch 'dev'",
		},
		"": {
			"git checkout v1.2 => Note: switching to 'v1.2'.", "git checkout -q 1111111", "git switch --detach", "git bisect start a b",
			"git checkout -q fix && make => Exit code 2", "git status => HEAD detached at 1111111", "gh pr checkout 3", "git branch -m new",
			"git rebase main fix", "git -C lib checkout -q fix", "git commit -m x => [detached HEAD 1111111] x",
		},
	} {
		for _, step := range steps {
			expect(t, step, place(build(play(begin(), step))), "dir /srv/pump"+labelled("; branch ", want))
		}
	}
}

func TestAWorkingTreeHasItsOwnBranch(t *testing.T) {
	tell(t, []story{
		{"git worktree add -b fix ../fix", "cd ../fix", "root /srv/pump; dir /srv/fix; branch fix"},
		{"git worktree add wt fix => Preparing worktree (checking out 'fix')", "cd wt", "root /srv/pump; dir /srv/pump/wt; branch fix in wt"},
		{"git worktree add --detach wt", "cd wt", "root /srv/pump; dir /srv/pump/wt"},
	}, place)
	c := begin().Call("EnterWorktree").Result("Created worktree at /srv/wt on branch fix. The session is now working in the worktree.")
	expect(t, "entering", place(build(c)), "root /srv/pump; dir /srv/wt; branch fix")
	c.Call("ExitWorktree").Result("Exited worktree. Session is now back in /srv/pump.")
	expect(t, "leaving", place(build(c)), "dir /srv/pump")
}

func TestAWorkingTreeThatWasRemoved(t *testing.T) {
	const remove = "git -C /srv/pump worktree remove ../fix"
	for want, steps := range map[string][]string{
		"root /srv/fix deleted":                {remove},
		"root /srv/fix deleted; dir /srv/pump": {"cd ../pump", remove},
		"dir /srv/fix; branch fix":             {remove + " => fatal: it contains modified files"},
		"root /srv/fix; dir /srv/pump":         {"cd ../pump", remove, "git worktree add ../fix"},
	} {
		expect(t, steps, place(build(play(fixture.New().User("Go on.").At("/srv/fix", "fix"), steps...))), want)
	}
}

func TestTheRootOfALogThatDoesNotNameIt(t *testing.T) {
	const note = "edit /opt/well/notes/n.md"
	const a, b, c = "edit /home/ada/pump/src/a.go", "edit /home/ada/pump/src/b.go", "edit /home/ada/pump/src/c.go"
	for want, steps := range map[string][]string{
		"root /home/ada/pump":                 {a, b, c},
		"root /home/ada/pump/x":               {"edit /home/ada/pump/x/y/a.go", "cat y/a.go"},
		"dir /home/ada/pump":                  {"cd ~/pump", a},
		"root /home/ada/pump; dir /opt/tools": {"cd /opt/tools", a, b, c},
		"dir /home/ada/well":                  {"cd /tmp/trial", "cd /home/ada/well", "edit /home/ada/well/a.go"},
		"dir /home/ada/mill":                  {"cd /home/ada/other && ls => Shell cwd was reset to /home/ada/mill"},
		"dir C:/pump":                         {"cd /c/pump", `edit C:\pump\a.go`},
		"root /opt/well":                      {"read /opt/well/a/x.go", "read /opt/well/b/x.go", note, note, note, note, note},
		"root /opt/mill":                      {"edit /opt/mill/py/mill/a.py", "edit /opt/mill/py/mill/b.py", "edit /opt/mill/py/mill/c.py"},
		"root /opt/dam":                       {"edit /opt/dam/.notes/a.md", "edit /opt/dam/.notes/b.md", "edit /opt/dam/.notes/c.md"},
		"dir /opt/weir":                       {"cd /opt/weir/web", "edit /opt/weir/web/a.js", "cd /opt/weir && git diff"},
		"root /opt/lock; dir /opt/lock/gate": {
			"cd /opt/lock/gate", "edit /opt/lock/gate/a.go", "edit /opt/lock/NEWS.md",
			"edit /opt/lock/doc/a.md", "edit /opt/lock/doc/b.md",
		},
		"dir /opt/lock/gate": {"cd /opt/lock/gate", "edit /opt/lock/gate/a.go", "edit /opt/lock/gate/b.go", "edit /opt/lock/NEWS.md"},
		"root /opt/pump":     {"read /opt/pump/a/x.go", "read /opt/pump/b/x.go", "edit /opt/pump/n/n.md"},
	} {
		expect(t, steps, place(build(play(fixture.New().User("Go on."), steps...))), want)
	}
}

func TestAHostThatStartsEachCommandAfresh(t *testing.T) {
	c := begin().Call("shell", "command", "cd lib && make").Result("").Call("shell", "command", "make", "workdir", "/srv/pump/web").Result("")
	s := build(c)
	expect(t, "place", join(place(s), labelled("in ", s.Facts(1).Dir)), "dir /srv/pump; branch main in web")
}

func TestASearchShowsTheFolderThatItsPathsStartFrom(t *testing.T) {
	c := fixture.New().User("Mend it.").Call("Grep", "pattern", "Valve", "path", "/srv/works/spec").Result("Found 1 file\nspec/valve.go")
	c = play(c, "edit /srv/works/pump/a.go", "edit /srv/works/pump/b.go", "edit /srv/works/pump/c.go", "cd /srv/works/pump && ls")
	expect(t, "root", build(c).Root, "/srv/works")
}
