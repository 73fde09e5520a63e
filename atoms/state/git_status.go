package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// noteReported keeps the files that a git status shows as changed, and that no edit explains, if they are few.
// Many are most likely the leftovers of other work.
func (g gitRun) noteReported() {
	const most, reach = 8, 8 << 10 // files, bytes
	if len(g.Operands()) > 0 {
		return
	}
	g.tree.reported = nil
	if !g.showsOwnFolder() {
		return
	}
	seq := g.r.Passages[g.r.Steps[g.step].Result].Seq
	whole := g.output
	if len(whole) > reach {
		whole = whole[:strings.LastIndexByte(whole[:reach], '\n')+1]
	}
	for _, name := range statusPaths(whole, g.Has("-s", "--short", "--porcelain"), g.wasSpokenOf) {
		file := g.folder(name)
		isRepeat := slices.ContainsFunc(g.tree.reported, func(item Item) bool { return item.Text == file })
		if file == "" || file == shell.Unknown || isRepeat || g.r.isOutside(file) || g.r.hasEntry(g.tree, file) {
			continue
		}
		g.tree.reported = append(g.tree.reported, Item{Seq: seq, Speaker: File, Text: file, Facts: Facts{Reported: true, Saved: Uncommitted}})
		if len(g.tree.reported) > most {
			g.tree.reported = nil
			return
		}
	}
}

// wasSpokenOf reports whether recent words or calls name a file. An untracked one that none names is most likely
// a stray, which a successor should not commit.
func (g gitRun) wasSpokenOf(name string) bool {
	const lately = 100 // passages
	call := g.r.Steps[g.step].Call
	return slices.ContainsFunc(g.r.Passages[max(0, call-lately):call], func(p Passage) bool {
		return p.Speaker != Output && p.Speaker != Host && strings.Contains(p.Text, path.Base(name))
	})
}

// showsOwnFolder reports whether the paths in the output of a status start from the folder in which it ran.
// With --porcelain they start from the top of the repository.
func (g gitRun) showsOwnFolder() bool {
	step, statuses := &g.r.Steps[g.step], 0
	for _, c := range step.Script.Commands {
		if git, isGit := c.Git(); isGit && git.Is("status") {
			statuses++
		}
	}
	isPlaced := g.dir != shell.Unknown && (!g.Has("--porcelain") || g.folder(".") == "")
	return statuses == 1 && isPlaced && step.Result != None && g.Reach != shell.Maybe && len(g.Outputs) == 0
}

// hasEntry reports whether the conversation's own edits say something of a file.
func (r *record) hasEntry(tree *workTree, path string) bool {
	f := tree.byPath[path]
	if f == nil {
		return false
	}
	facts := f.Facts
	if r.wasLetGo(f, tree.movedOnIn()) {
		facts.Attempt = Returned
	}
	return facts != Facts{}
}

// statusPaths returns the paths in the output of git status. It passes over folders, submodules that are marked
// as such, names that git quotes, and files that git does not track, unless they matter.
func statusPaths(output string, isShort bool, matters func(name string) bool) (paths []string) {
	inUntracked := false
	for line := range strings.Lines(output) {
		var name string
		isUntracked := inUntracked
		switch entry, isIndented := strings.CutPrefix(line, "\t"); {
		case isShort:
			name, isUntracked = shortStatusPath(line), strings.HasPrefix(line, "??")
		case !isIndented:
			inUntracked = strings.HasPrefix(line, "Untracked files:") || inUntracked && strings.HasPrefix(line, "  (")
		case inUntracked:
			name = entry
		case text.HasAnyPrefix(entry, "modified:  ", "new file:  ", "deleted:  ", "renamed:  ", "both modified:  "):
			_, name, _ = strings.Cut(entry, ":")
		}
		if _, renamed, found := strings.Cut(name, " -> "); found {
			name = renamed
		}
		name = strings.TrimSpace(name)
		isPlain := name != "" && !strings.ContainsAny(name, " \t\"…") && !strings.HasSuffix(name, "/")
		if isPlain && (!isUntracked || path.Base(name)[0] != '.' && matters(name)) {
			paths = append(paths, name)
		}
	}
	return paths
}

// shortStatusPath returns what follows the two letters of a line of "git status --short", or "". Hosts trim the
// space that the first line may open with.
func shortStatusPath(line string) string {
	code, rest, _ := strings.Cut(strings.TrimPrefix(line, " "), " ")
	isCode := code == "??" || code != "" && len(code) <= 2 && strings.Trim(code, "MADRU") == ""
	mayBeProse := len(code) == 1 && line[0] != ' ' && !strings.HasPrefix(rest, " ") && !strings.ContainsAny(rest, "./")
	if !isCode || mayBeProse {
		return ""
	}
	return rest
}

// dropReported forgets the reported files that a path or a pattern takes in.
func (t *workTree) dropReported(place string) {
	t.reported = slices.DeleteFunc(t.reported, func(item Item) bool {
		matches, _ := path.Match(place, item.Text)
		return matches || text.Holds(place, item.Text)
	})
}

// addReported adds the passages of the reported files. One that an edited file's path ends in may be that
// file, seen from a folder that the log does not show.
func (r *record) addReported(tree *workTree) {
	slices.SortFunc(tree.reported, func(a, b Item) int { return strings.Compare(a.Text, b.Text) })
	for _, item := range tree.reported {
		suffix := "/" + item.Text
		if !slices.ContainsFunc(tree.files, func(f *file) bool { return strings.HasSuffix(f.Text, suffix) }) {
			r.Files = append(r.Files, r.add(item, None))
		}
	}
}
