package state

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// A commitLine is git's report of a commit: "[branch 1a2b3c4] subject".
type commitLine struct {
	// branch is empty for a detached head.
	line, branch, hash string
	// summary is the lines below it that count and name the files.
	summary string
}

// readCommitLine reports whether a line is one.
func readCommitLine(line string) (commitLine, bool) {
	if !strings.HasPrefix(line, "[") {
		return commitLine{}, false
	}
	inside, _, closed := strings.Cut(line[1:], "] ")
	words := strings.Fields(inside)
	if !closed || len(words) < 2 || len(words) > 4 {
		return commitLine{}, false
	}
	c := commitLine{line: strings.TrimSpace(line), hash: words[len(words)-1]}
	if len(words) == 2 || strings.HasPrefix(words[1], "(") { // "(root-commit)", in any language
		c.branch = words[0]
	} else if !strings.Contains(inside, "HEAD") {
		return commitLine{}, false
	}
	return c, isHash(c.hash)
}

// commitLines returns the commits that an output reports.
func commitLines(output string) []commitLine {
	var commits []commitLine
	at := 0
	for line := range strings.Lines(output) {
		at += len(line)
		if c, ok := readCommitLine(line); ok {
			c.summary = output[at : at+indentedLength(output[at:])]
			commits = append(commits, c)
		}
	}
	return commits
}

// loggedCommits returns the lines of "git log --oneline" whose subjects a script gives, the oldest first. That is
// how an agent confirms a quiet commit.
func loggedCommits(output, script string) []commitLine {
	const reach, shortestSubject = 8 << 10, 8 // bytes
	var commits []commitLine
	for line := range strings.Lines(text.Head(output, reach)) {
		line = strings.TrimSpace(line)
		hash, subject, _ := strings.Cut(line, " ")
		if isHash(hash) && len(subject) >= shortestSubject && strings.Contains(text.Head(script, reach), subject) {
			commits = append(commits, commitLine{line: line, hash: hash})
		}
	}
	slices.Reverse(commits)
	return commits
}

func isHash(word string) bool {
	const shortest = 7
	return len(word) >= shortest && strings.Trim(word, "0123456789abcdef") == ""
}

// shownCommit reads a line of either kind back.
func shownCommit(line string) commitLine {
	c, isReport := readCommitLine(line)
	if !isReport {
		c.hash, _, _ = strings.Cut(line, " ")
	}
	return c
}

// listsFile reports whether the output of git status names a file, or an untracked folder above it.
func listsFile(output, file string) bool {
	if strings.Contains(output, path.Base(file)) {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if strings.Contains(output, folder+"/\n") || strings.HasSuffix(output, folder+"/") {
			return true
		}
	}
	return false
}

// indentedLength returns the size of the indented lines that s starts with.
func indentedLength(s string) (n int) {
	for line := range strings.Lines(s) {
		if line[0] != ' ' {
			break
		}
		n += len(line)
	}
	return n
}

// filesChanged returns the number of files that git counts in the commit, or 0.
func (c commitLine) filesChanged() int {
	n, _ := strconv.Atoi(countOf(c.summary, " file"))
	return n
}

// deleted returns the paths, from the top of the repository, that the commit deleted.
func (c commitLine) deleted() []string {
	var paths []string
	for line := range strings.Lines(c.summary) {
		if rest, found := strings.CutPrefix(line, " delete mode "); found {
			_, file, _ := strings.Cut(rest, " ")
			paths = append(paths, strings.TrimSpace(file))
		}
	}
	return paths
}

// pushedBranches returns the local names in the lines by which git reports a push, such
// as "1a2b3c4..5d6e7f8  main -> main". A fetch has such lines too.
func pushedBranches(output string) []string {
	var branches []string
	isFetch := false
	for line := range strings.Lines(output) {
		if text.HasAnyPrefix(line, "From ", "To ") {
			isFetch = line[0] == 'F'
		}
		before, after, isUpdate := strings.Cut(line, " -> ")
		if !isUpdate || isFetch || text.HasAnyPrefix(after, "origin/", "upstream/", "FETCH_HEAD") {
			continue
		}
		words := strings.Fields(strings.TrimLeft(before, " +*"))
		isRange := len(words) == 2 && strings.Contains(words[0], "..") && strings.Trim(words[0], ".0123456789abcdef") == ""
		if isRange || len(words) == 3 && words[0] == "[new" {
			branches = append(branches, strings.TrimPrefix(words[len(words)-1], "refs/heads/"))
		}
	}
	return branches
}

// A shownBranch is what git's output says of the current branch.
type shownBranch struct {
	// name is empty for a detached head.
	name string
	// isSwitch reports that git has just gone there.
	isSwitch bool
}

var (
	switchOpenings = []string{
		"Switched to branch ", "Switched to a new branch ", "Switched to and reset branch ", "Already on ", "Reset branch ",
	}
	detachedOpenings = []string{"HEAD detached ", "## HEAD (no branch)", "Not currently on any branch", "interactive rebase in progress"}
)

// branchesShown returns each statement about the current branch in an output, in order.
func branchesShown(output string) []shownBranch {
	const reach = 8 << 10 // bytes at each end
	var shown []shownBranch
	for _, end := range text.Ends(output, text.Range{End: len(output)}, reach, reach) {
		for line := range strings.Lines(end.Of(output)) {
			if branch, found := readBranchLine(strings.TrimRight(line, "\n")); found {
				shown = append(shown, branch)
			}
		}
	}
	return shown
}

func readBranchLine(line string) (shownBranch, bool) {
	for _, opening := range switchOpenings {
		if name, found := strings.CutPrefix(line, opening); found {
			return shownBranch{strings.Trim(name, "'"), true}, !strings.Contains(name, " ")
		}
	}
	if name, found := strings.CutPrefix(line, "On branch "); found {
		return shownBranch{name: name}, !strings.Contains(name, " ")
	}
	if names, found := strings.CutPrefix(line, "## "); found && strings.Contains(names, "...") {
		name, upstream, _ := strings.Cut(names, "...")
		return shownBranch{name: name}, !strings.Contains(name, " ") && strings.Contains(upstream, "/")
	}
	if c, found := readCommitLine(line); found {
		return shownBranch{name: c.branch}, true
	}
	if strings.HasPrefix(line, "Note: switching to ") {
		return shownBranch{isSwitch: true}, true
	}
	return shownBranch{}, text.HasAnyPrefix(line, detachedOpenings...)
}
