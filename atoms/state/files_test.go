package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
)

func files(s *state.State) string { return describe(s, s.Files) }

func TestShellCommandsThatChangeFiles(t *testing.T) {
	tell(t, []story{
		{"rm old.go", "old.go deleted"},
		{"cd lib && rm -f ./old.go # and main.go", "lib/old.go deleted"},
		{"cd lib || exit 1; rm old.go => Exit code 0", "lib/old.go deleted"},
		{"rm -v old.go => removed 'old.go'", "old.go deleted"},
		{"rm old.go => Command executed successfully.", "old.go deleted"},
		{"rm old.go => Your command ran successfully and did not produce any output.", "old.go deleted"},
		{"[ -f old.go ] && rm old.go => Exit code 0", "old.go deleted"},
		{"rm old.go && make => Exit code 2\nmake: *** No rule", "old.go deleted"},
		{"rm old.go; grep x y => Exit code 1", "old.go deleted"},
		{"git rm old.go => rm 'old.go'", "old.go deleted staged"},
		{"echo x>>a.go; { echo y; } > b.go; ls | tee c.txt", "a.go ×1 uncommitted; b.go ×1 uncommitted; c.txt ×1 uncommitted"},
		{"sed -i 's/a/b/' a.go", "a.go ×1 uncommitted"},
		{"edit a.go", "mv a.go b.go", "b.go from a.go ×1 uncommitted"},
		{"create lib/a.go", "mv lib core", "core/a.go created from lib/a.go uncommitted"},
		{"edit bin/x.sh", "mv Justfile bin", "bin/x.sh ×1 uncommitted; bin/Justfile from Justfile uncommitted"},
		{"git mv a.go b.go", "b.go from a.go staged"},
		{"edit lib/a.go", "edit lib/x/b.go", "rm -r lib", "lib/a.go deleted; lib/x/b.go deleted"},
		{"create a.bak", "edit a.go", "rm *.bak", "a.go ×1 uncommitted; a.bak deleted"},
		{"rm a.go", "echo x > a.go", "a.go created uncommitted"},
		{"read a.go", "rm a.go 2>/dev/null; true", "a.go deleted"},
		{"edit a.go", `mv a.go "$dir"`, "a.go ×1 last unconfirmed uncommitted"},
	}, files)
}

func TestShellCommandsThatMayNotHaveChangedFiles(t *testing.T) {
	for _, step := range []string{
		"rm -rf build # keep main.go", "echo rm main.go", "cat <<EOF\nrm main.go\nEOF", "ssh box rm main.go", "rm -i main.go", "rm $file",
		"false && rm main.go", "[[ -n $X ]] && rm main.go", "grep -q x y && rm main.go", "! true && rm main.go", "true || rm main.go",
		"if [ -f x ]; then rm main.go; fi", "clean() { rm main.go; }", "exit 0; rm main.go", "sleep 9 && rm main.go &", "rm main.go &",
		"go test && rm main.go => --- FAIL: TestValve", "go vet && rm main.go => Exit code 1", "rm main.go 2>/dev/null || true",
		"rm main.go => rm: cannot remove 'main.go'", "rm main.go => Exit code 1", "rm main.go => 权限不足", "rm main.go => Not in this sandbox.",
		"rm main.go && ls => Command blocked by policy", "rm main.go; ls => Exit code 1\nThe request was denied", "cd $X && rm main.go",
		"rm main.go; ls => Error: the shell has gone", "sudo rm main.go; ls => sudo: a password is required",
		"cd gone; rm main.go; ls => bash: cd: gone: No such file or directory", "echo x > main.go; ls => zsh: permission denied: main.go",
		"rm main.go => Command timed out after 2m", "git rm --cached main.go", "git rm -rn main.go", "mv -n main.go b.go",
		"go test > main.log", "sed -n 1p main.go", "cat a 2> main.log", "env --chdir=/opt rm main.go",
	} {
		expect(t, step, files(build(play(begin(), step))), "")
	}
	expect(t, "a lost shell", files(build(play(begin(), "cd $X", "rm main.go"))), "")
}

func TestToolsThatChangeFiles(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n+x\n+y\n*** Add File: c.go\n+z\n*** Delete File: d.go\n*** End Patch"
	for want, c := range map[string]*talk{
		"b.go from a.go uncommitted; c.go created uncommitted; d.go deleted": begin().Call("apply_patch", "input", patch).Result("Done!"),
		"a.go last failed; c.go last failed; d.go last failed":               begin().Run("apply_patch <<E\n"+patch+"\nE", "Exit code 1"),

		"a.go deleted":                      begin().Call("delete_file", "target_file", "a.go").Result("File deleted."),
		"b.go from a.go uncommitted":        begin().Call("move_file", "source", "a.go", "destination", "b.go").Result("Successfully moved"),
		"a.go ×1 last declined uncommitted": play(begin(), "edit a.go").Call("Edit", "path", "a.go").Result("patch rejected by user"),
		"a.py ×1 uncommitted":               begin().Call("open", "path", "a.py").Result("1:").Call("edit", "text", "x").Result("Text replaced."),
		"/etc/pump.conf ×1":                 play(begin(), "edit /etc/pump.conf"),
	} {
		expect(t, want, files(build(c)), want)
	}
}

func TestLaterChangesMakeStepsStale(t *testing.T) {
	c := play(begin(), "read a.go", "read b.go").Edit("a.go", "one", "two").Edit("a.go", "two", "three").Edit("a.go", "four", "five")
	var got []string
	for _, step := range build(c).Steps {
		got = append(got, map[bool]string{true: "stale", false: "fresh"}[step.Stale])
	}
	expect(t, "steps", join(got...), "stale fresh stale fresh fresh")
}

func TestAWriteIntoANewFolderCreatesItsFile(t *testing.T) {
	tell(t, []story{
		{"mkdir seals", "echo x > seals/a.txt", "seals/a.txt created uncommitted"},
		{"mkdir -p seals", "echo x > seals/a.txt", "seals/a.txt ×1 uncommitted"},
		{"mkdir seals => mkdir: seals: File exists", "echo x > seals/a.txt", "seals/a.txt ×1 uncommitted"},
	}, files)
}

func TestAReadOfAMissingFileFailed(t *testing.T) {
	for result, want := range map[string]string{
		"File does not exist. Note: your current working directory is /srv/pump.": "failed",
		"File does not exist.\nThat is the first of our error messages.":          "",
	} {
		expect(t, result, outcome(build(begin().Call("Read", "file_path", "a.txt").Result(result)), 0), want)
	}
}

func TestAMisusedCommandDoesNotUndoTheStagingBeforeIt(t *testing.T) {
	const misused = " => Exit code 129\nerror: unknown option `fast'\nusage: git "
	tell(t, []story{
		{"edit a.go", "git add a.go && git status --fast" + misused + "status [<options>]", "a.go ×1 staged"},
		{"edit a.go", "git add --fast a.go && git log" + misused + "add [<options>]", "a.go ×1 uncommitted"},
	}, files)
}

func TestAWorkingTreeShowsThatThereIsARepository(t *testing.T) {
	c := play(fixture.New().User("Plan it."), "create plan.md").Call("EnterWorktree", "name", "seals")
	expect(t, "worktree", files(build(c.Result("Created worktree at /srv/pump/.claude/worktrees/seals on branch seals."))), "plan.md created uncommitted")
}

func TestAWriteInABranchCountsIfTheOutputShowsThatItWasTaken(t *testing.T) {
	const add = "grep -q out .gitignore && echo present || "
	tell(t, []story{
		{add + "echo out >> .gitignore && echo added => added", ".gitignore ×1 uncommitted"},
		{add + "(echo out >> .gitignore && echo added) => added", ".gitignore ×1 uncommitted"},
		{add + "echo out >> .gitignore && echo added => present\nadded", ""},
		{add + "(test -w . && echo out >> .gitignore)", ""},
		{"(" + add + "echo out >> .gitignore) | tail -0", ""},
		{"edit .gitignore", "grep -q out .gitignore || echo out >> .gitignore", ".gitignore ×1 unlisted last unconfirmed uncommitted"},
	}, files)
}
