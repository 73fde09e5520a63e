package atoms

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// place is where the agent was last seen working.
type place struct{ dir, branch, root Passage }

// notePlace records a sighting of the directory or the branch in message seq.
func (x *extraction) notePlace(seq int, dir, branch string) {
	note := func(latest *Passage, speaker Speaker, text string) {
		if text != "" && seq >= latest.Seq {
			*latest = Passage{Seq: seq, Speaker: speaker, Text: text}
		}
	}
	note(&x.place.dir, Directory, dir)
	note(&x.place.branch, Branch, branch)
}

// findPlace works out the latest directory and branch, and the root of the paths.
func (x *extraction) findPlace() {
	var folders, read, changed []Passage
	branchIn := map[string]Passage{} // by the directory of the command that told it
	for i := x.firstStep; i < len(x.steps); i++ {
		st := &x.steps[i]
		seq := x.Passages[st.first].Seq
		for _, c := range x.changesOf(i) {
			if isInProject(c.path) {
				changed = append(changed, Passage{Seq: seq, Text: c.path})
			}
		}
		if isInProject(st.path) {
			read = append(read, Passage{Seq: seq, Text: st.path})
		}
		if st.action != Run || st.state == declined {
			continue
		}
		output := x.Text(x.clip(x.body(st), 10*blockTokens))
		dir := st.shell.folder()
		if p := st.arg(folderKeys); dir == "" && p != none && isAbsolute(x.Passages[p].Text) {
			dir = x.Passages[p].Text
		}
		if dir != "" && !strings.Contains(output, "cd: ") && !strings.Contains(output, "cwd was reset") {
			x.notePlace(seq, dir, "")
			folders = append(folders, Passage{Seq: seq, Text: dir})
		}
		if branch := branchOf(st, output); branch != "" {
			branchIn[dir] = Passage{Seq: seq, Text: branch}
		}
	}
	// A branch that was seen in another working tree says nothing about this one.
	for _, dir := range slices.Sorted(maps.Keys(branchIn)) {
		if here := x.place.dir.Text; dir == "" || dir == here || isBelow(here, dir) {
			x.notePlace(branchIn[dir].Seq, "", branchIn[dir].Text)
		}
	}
	for _, fact := range []*Passage{&x.place.dir, &x.place.branch} {
		fact.Text, _, _ = strings.Cut(strings.TrimSpace(view(fact.Text)), "\n")
	}
	switch { // what is only read may be someone else's
	case len(changed) >= fewestPaths:
		x.findRoot(folders, changed)
	case x.place.dir.Text == "":
		x.findRoot(folders, read)
	default:
		x.findRoot(folders, nil)
	}
}

// fewestPaths is the number of paths that it takes to tell a root.
const fewestPaths = 3

// isInProject reports whether path is absolute, and neither scratch nor in one of the
// hidden folders where hosts keep their own files.
func isInProject(path string) bool {
	return isAbsolute(path) && !isBelow(path, "/tmp") && !strings.Contains(path, "/.claude/") && !strings.Contains(path, "/.codex/")
}

// branchOf returns the branch that a command reports or switches to, or "".
func branchOf(st *step, output string) string {
	if !st.shell.runs("git") || st.shell.runs("git", "-C") {
		return ""
	}
	branch := ""
	for _, c := range st.shell {
		at := slices.IndexFunc(c, func(word string) bool { return word == "-b" || word == "-c" })
		if st.state == finished && c.isGit("checkout", "switch") && 0 < at && at+1 < len(c) {
			branch = c[at+1]
		}
	}
	if name := strings.TrimSpace(output); len(st.shell) == 1 && st.shell.runs("git", "branch", "--show-current") && !strings.ContainsAny(name, " \n") {
		branch = name
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		for _, opening := range []string{"On branch ", "Switched to branch ", "Switched to a new branch "} {
			if name, ok := strings.CutPrefix(line, opening); ok {
				branch = strings.Trim(name, "'")
			}
		}
		if name, ok := strings.CutPrefix(line, "## "); ok && st.shell.runs("git", "status") && !strings.Contains(strings.Split(name, "...")[0], " ") {
			branch, _, _ = strings.Cut(name, "...")
		}
		if isCommitLine(line) {
			branch, _, _ = strings.Cut(line[1:], " ")
		}
	}
	return branch
}

// isCommitLine reports whether line is git's "[branch 1a2b3c4] subject".
func isCommitLine(line string) bool {
	const shortestHash = 7
	inside, _, closed := strings.Cut(line, "] ")
	hash := inside[strings.LastIndexByte(inside, ' ')+1:]
	return closed && strings.HasPrefix(inside, "[") && len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
}

// findRoot chooses the folder that paths are shown relative to: the working directory
// that holds most of the latest paths, or else their common folder.
func (x *extraction) findRoot(folders, paths []Passage) {
	const sample, mostFolders = 20, 200
	paths = paths[max(0, len(paths)-sample):]
	held := func(folder string) (n int) {
		for _, p := range paths {
			if isBelow(p.Text, folder) {
				n++
			}
		}
		return n
	}
	root := cmp.Or(x.place.root, x.place.dir)
	for _, folder := range append(folders[max(0, len(folders)-mostFolders):], x.place.dir) {
		// Between equals the outer one wins, unless it is as far out as a home folder.
		const shallowest = 3
		outer := isBelow(root.Text, folder.Text) && strings.Count(folder.Text, "/") >= shallowest
		if gain := held(folder.Text) - held(root.Text); folder.Text != "" && (gain >= fewestPaths || gain >= 0 && outer) {
			root = folder
		}
	}
	if len(paths) >= fewestPaths && (root.Text == "" || held(root.Text) == 0) {
		for _, p := range slices.Backward(paths) {
			if folder := projectFolder(p.Text, func(folder string) bool { return 3*held(folder) >= 2*len(paths) }); folder != "" {
				root = Passage{Seq: p.Seq, Text: folder}
				break
			}
		}
	}
	root.Speaker = Root
	root.Text, _, _ = strings.Cut(strings.TrimRight(strings.TrimSpace(root.Text), `/\`), "\n")
	x.place.root, x.Root = root, root.Text
}

// projectFolder returns the deepest folder of path that holds most paths, and is
// not one of the folders that projects conventionally have inside them.
func projectFolder(path string, holdsMost func(folder string) bool) string {
	inner := []string{"src", "lib", "pkg", "cmd", "app", "apps", "packages", "internal", "test", "tests", "docs"}
	folder := ""
	for at := 1; ; {
		n := strings.IndexAny(path[at:], `/\`)
		if n < 0 || folder != "" && slices.Contains(inner, path[at:at+n]) || !holdsMost(path[:at+n]) {
			return folder
		}
		folder, at = path[:at+n], at+n+1
	}
}

func isBelow(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && rest != "" && (rest[0] == '/' || rest[0] == '\\')
}
