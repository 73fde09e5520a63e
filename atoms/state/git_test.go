package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
)

const (
	first     = "[main 1111111] One"
	second    = "[main 2222222] Two"
	commitAll = "git commit -am One => " + first + "\n 1 file changed, 1 insertion(+)"
	commitTwo = "git commit -am Two => " + second + "\n 1 file changed, 1 insertion(+)"
	pushMain  = "git push => To git.example:pump\n   0000000..1111111  main -> main"
)

func work(s *state.State) string { return join(files(s), labelled("| ", describe(s, s.Commits))) }

func TestWhatACommitHolds(t *testing.T) {
	const made = " | " + first + " unpushed"
	tell(t, []story{
		{"edit a.go", "git add a.go", "a.go ×1 staged"},
		{"edit a.go", "git add -n a.go", "a.go ×1 uncommitted"},
		{"edit a.go", "git add '*.go'", "git restore --staged a.go", "a.go ×1 uncommitted"},
		{"edit a.go", "edit b.go", "git add .", "git reset b.go", "a.go ×1 staged; b.go ×1 uncommitted"},
		{"edit a.go", commitAll, "a.go ×1 committed" + made},
		{"edit a.go", commitAll, "edit a.go", "a.go ×1 uncommitted" + made},
		{"edit a.go", "create b.go", commitAll, "a.go ×1 committed; b.go created" + made},
		{"edit a.go", "edit b.go", "git add a.go && git commit -m b.go => " + first, "a.go ×1 committed; b.go ×1" + made},
		{"edit a.go", "edit b.go", "git add b.go", "git commit -m One a.go => " + first, "a.go ×1 committed; b.go ×1" + made},
		{"edit a.go", "edit ignored.env", "git add -A", commitAll, "a.go ×1; ignored.env ×1" + made},
		{"edit a.go", "git add a.go", "cd lib && git commit -m One => " + first, "a.go ×1" + made + " in lib"},
		{"edit a.go", "git commit -qam One", "git add -A", commitAll, "a.go ×1 committed" + made},
		{"edit a.go", commitAll, "git commit --amend => " + second, "a.go ×1 committed | " + second + " unpushed"},
		{"edit a.go", "git commit -m One => no changes added to commit", "a.go ×1 uncommitted"},
		{"edit a.go", "git commit -am One => Exit code 1\nlint failed", "a.go ×1 uncommitted"},
		{"edit a.go", "git add a.go && git commit -m One => Exit code 1\nlint failed", "a.go ×1 staged"},
		{"edit a.go", "git commit --dry-run -a => " + first, "a.go ×1 uncommitted"},
		{"edit a.go", "cat notes => " + first, "a.go ×1 uncommitted"},
		{"edit a.go", "(cd /tmp/trial && git commit -m One) => " + first, "a.go ×1 uncommitted"},
		{"git commit -m 'One => " + first, made[1:]},
		{"create a.go", "git revert HEAD => " + first + "\n 1 file changed\n delete mode 100644 a.go", "a.go deleted committed" + made},
	}, work)
}

func TestAnUnseenCommitWithdrawsTheClaimOfNone(t *testing.T) {
	for _, step := range []string{
		"git commit -qam x", "git ci -am x", "cd $R && git commit -qam x", "git -C .. commit -qam x", "out=$(git commit -am x)",
		"git commit -am x => Command timed out after 2m", "jj describe", "./scripts/commit.sh", "ssh box 'git commit -am x'",
		"./save => " + first + "\n 1 file changed", "git status => nothing to commit, working tree clean", "git rebase --continue",
		"user I have committed that.", "git stash => No local changes to save",
	} {
		expect(t, step, work(build(play(begin(), "edit a.go", step))), "a.go ×1")
	}
	for name, c := range map[string]*talk{
		"a call without a result": play(begin(), "edit a.go").Call("Bash", "command", "git commit -am x"),
		"another agent":           play(begin(), "edit a.go").Call("Task", "prompt", "Tidy up.").Result("Committed."),
		"a tool":                  play(begin(), "edit a.go").Call("git_commit", "message", "x").Result("ok"),
	} {
		expect(t, name, work(build(c)), "a.go ×1")
	}
}

func TestTheLastCommitThatIsShownMayNotBeTheLast(t *testing.T) {
	const quiet, logged = "git commit -qm 'Mend the valve'", " && git log --oneline -2 => 2222222 Mend the valve\n1111111 One"
	tell(t, []story{
		{commitAll, quiet, "| " + first + " unlisted unpushed"},
		{commitAll, quiet, commitTwo, "| " + first + " unpushed; " + second + " unpushed"},
		{commitAll, quiet + logged, "| " + first + " unpushed; 2222222 Mend the valve unpushed"},
		{commitAll, quiet + " --amend" + logged, "| 2222222 Mend the valve unpushed"},
		{commitAll, "jj describe -m Two", "| " + first + " unlisted"},
		{commitAll, "jj log", "| " + first + " unpushed"},
	}, work)
}

func TestCommitsInOtherRepositories(t *testing.T) {
	tell(t, []story{
		{"cd /srv/well && " + commitAll, "| " + first + " unpushed in /srv/well"},
		{"cd /srv/well && " + commitAll, "cd /srv && rm -rf well", ""},
		{"cd /tmp && " + commitAll, ""},
		{"cd $(mktemp -d) && git init", commitAll, ""},
	}, work)
}

func TestWhatIsSaidOfAFileAgreesWithGit(t *testing.T) {
	const sweep = "git add -A && " + commitAll
	tell(t, []story{
		{"mv a.go b.go", sweep, "b.go from a.go committed"},
		{"mv a.go b.go", sweep, "edit b.go", "b.go ×1 uncommitted"},
		{"create a.go", sweep, "edit a.go", "a.go ×1 uncommitted"},
		{"edit a.go", "edit ignored.env", "git status -s =>  M a.go", "a.go ×1 uncommitted; ignored.env ×1"},
		{"create new/a.go", "git status -s => ?? new/", "new/a.go created uncommitted"},
		{"edit a.go", "git status -s b.go", "a.go ×1 uncommitted"},
		{"git rm -rq old", "git -C lib rm a.go => rm 'lib/a.go'", "old deleted staged; lib/a.go deleted staged"},
		{"edit wt/a.go", "git worktree remove --force wt", "wt/a.go ×1"},
	}, files)
}

func TestWhatAPushShows(t *testing.T) {
	tell(t, []story{
		{"edit a.go", commitAll, pushMain, "a.go ×1 pushed | " + first + " pushed"},
		{commitAll, pushMain, commitTwo, "| " + first + " pushed; " + second + " unpushed"},
		{commitAll, "git push origin HEAD:x =>  * [new branch]      HEAD -> x", "| " + first + " pushed"},
		{commitAll, "git push -f =>  + 0000000...1111111 main -> main (forced update)", "| " + first + " pushed"},
		{commitAll, "git push -n =>    0000000..1111111  main -> main", "| " + first + " unpushed"},
		{commitAll, "git push =>  ! [rejected]  main -> main (fetch first)", "| " + first + " unpushed"},
		{commitAll, "git push -q", "| " + first},
		{commitAll, "git pull; git push -q => From git.example:pump\n   0000000..3333333  main -> fork/main", "| " + first},
		{commitAll, "git -C /srv/other push =>    0000000..3333333  main -> main", "| " + first},
		{commitAll, "git -C lib push =>    0000000..3333333  main -> main", "| " + first},
		{commitAll, "git -C lib push =>    0000000..1111111  main -> main", "| " + first + " pushed"},
		{commitAll, "git status => Your branch is up to date with 'origin/main'.", "| " + first},
		{commitAll, "gh pr create", "| " + first},
	}, work)
	s := build(play(begin(), pushMain, pushMain))
	expect(t, "pushes of unseen commits", join(flag("first", s.Steps[0].Lasting), flag("last", s.Steps[1].Lasting)), "last")
}

func TestWhatGitDiscards(t *testing.T) {
	for _, step := range []string{
		"git checkout .", "git checkout -- lib/a.go", "git checkout lib => Updated 1 path from the index", "git checkout HEAD lib/a.go",
		"git restore lib", "git restore -SW .", "git reset --hard", "git reset --hard HEAD", "git checkout -f",
		"git stash && git stash drop => Dropped x", "git switch --discard-changes dev", "git -C lib checkout .",
	} {
		expect(t, step, work(build(play(begin(), "edit lib/a.go", step))), "lib/a.go reverted")
	}
	for _, step := range []string{
		"git checkout lib => Switched to branch 'lib'", "git checkout -b lib", "git checkout -p", "git restore --staged .", "git reset",
		"git checkout b.go", "git checkout . => error: unable to unlink", "git diff --quiet || git checkout .", "git clean -fd",
		"git checkout other -- lib/a.go", "git stash list", "git stash push b.go", "git stash; git stash pop", "git -C /srv/other reset --hard",
	} {
		expect(t, step, work(build(play(begin(), "edit lib/a.go", step))), "lib/a.go ×1 uncommitted")
	}
	const kept = " | " + first + " unpushed"
	tell(t, []story{
		{"create a.go", "git reset --hard", "a.go created uncommitted"},
		{"write a.go", "git checkout .", "a.go ×1"},
		{"read a.go", "write a.go", "git checkout .", "a.go reverted"},
		{"rm a.go", "git restore a.go", "a.go reverted"},
		{"edit a.go", "git checkout .", "edit a.go", "a.go ×1 uncommitted"},
		{"edit a.go", "git add a.go", "edit a.go", "git checkout .", "a.go ×1 staged"},
		{"edit a.go", commitAll, "edit a.go", "git checkout .", "a.go ×1 committed" + kept},
		{"create a.go", "git clean -fd => Removing a.go", "a.go deleted"},
		{"create a.go", "git clean -nd => Would remove a.go", "a.go created uncommitted"},
		{"create a.go", "git clean -fq", "a.go created last unconfirmed"},
		{"edit a.go", commitAll, "git reset --soft HEAD^", "a.go ×1"},
		{"edit a.go", commitAll, "edit a.go", commitTwo, "git reset --hard HEAD~1", "a.go ×1 committed" + kept},
		{"edit a.go", commitAll, "edit a.go", commitTwo, "git reset --hard HEAD~2", "a.go reverted"},
		{commitAll, commitTwo, "git reset 1111111", kept[1:]},
		{commitAll, pushMain, commitTwo, "git reset --hard origin/main", "| " + first + " pushed"},
		{commitAll, "git reset nonesuch => fatal: ambiguous argument", kept[1:]},
	}, work)
}

func TestGitInAFolderAboveTheRoot(t *testing.T) {
	for root, want := range map[string]string{"/srv/pump/lib": "a.go reverted", "/srv/pump/.worktrees/fix": "a.go ×1 uncommitted"} {
		expect(t, root, work(build(play(begin().At(root, "fix"), "edit a.go", "git -C /srv/pump reset --hard"))), want)
	}
}

func TestStashes(t *testing.T) {
	tell(t, []story{
		{"edit a.go", "create b.go", "git stash", "a.go ×1 stashed; b.go created uncommitted"},
		{"create b.go", "git stash -u -m pop", "b.go created stashed"},
		{"edit a.go", "edit b.go", "git stash -- b.go", "a.go ×1 uncommitted; b.go ×1 stashed"},
		{"edit a.go", "git stash", "edit b.go", "git stash", "git stash pop", "a.go ×1 stashed; b.go ×1 uncommitted"},
		{"edit a.go", "git stash", "git stash apply", "git stash drop", "a.go ×1 uncommitted"},
		{"edit a.go", "git stash", "git stash pop stash@{2}", "a.go ×1"},
		{"edit a.go", "git stash", "git stash pop => error: would be overwritten", "a.go ×1"},
	}, work)
}

func TestAPushThatShowsTheHashOfAQuietCommit(t *testing.T) {
	const quiet = "git commit -qm 'Mend the seal' && git log --oneline -1 => 1111111 Mend the seal"
	tell(t, []story{
		{quiet, pushMain, "| 1111111 Mend the seal pushed"},
		{quiet, "git push origin x => To git.example:pump\n   0000000..3333333  x -> x", "| 1111111 Mend the seal"},
	}, work)
}
