package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// A place is where the agent is working. A text that is empty is unknown.
type place struct {
	root, dir, branch Item
	// branchDir is the folder in which the branch was seen.
	branchDir string
	// lastUsed is the folder that the last command asked for.
	lastUsed string
}

// changedPlace returns the parts of now that differ from before.
func changedPlace(before, now transcript.Place) transcript.Place {
	if now.Dir == before.Dir {
		now.Dir = ""
	}
	if now.Branch == before.Branch {
		now.Branch = ""
	}
	return now
}

// trackPlace gives each step its folder, chooses the root, and returns where the work ends.
func (r *record) trackPlace(p place) place {
	folders := []Item{p.root}
	sightings := r.sightings
	see := func(seq int) {
		for ; len(sightings) > 0 && sightings[0].seq <= seq; sightings = sightings[1:] {
			p.see(sightings[0])
			folders = append(folders, p.dir)
		}
	}
	for i := range r.Steps {
		step, seq := &r.Steps[i], r.Passages[r.Steps[i].Call].Seq
		if r.calls[i].carried {
			continue
		}
		see(seq)
		step.Dir = p.dir.Text
		if asked := text.Plain(value(r.calls[i].Args, folderKeys)); asked != "" {
			step.Dir = text.Within(step.Dir, asked)
		}
		if step.Action == Run && r.ran(i) {
			r.followShell(&p, i)
			r.followBranch(&p, i)
			folders = append(folders, Item{Seq: seq, Text: r.workedIn(step)})
		}
	}
	see(r.Last)
	paths := r.projectPaths()
	p.root = chooseRoot(append(folders, r.impliedFolder(paths)), paths)
	r.Root = p.root.Text
	r.relatePaths()
	return p
}

func (p *place) see(s sighting) {
	if dir := text.Within("", text.FirstLine(text.Plain(s.Dir))); dir != "" {
		p.dir = Item{Seq: s.seq, Text: dir}
	}
	if s.Branch != "" {
		p.branch, p.branchDir = Item{Seq: s.seq, Text: text.FirstLine(text.Plain(s.Branch))}, p.dir.Text
	}
}

// workedIn returns the folder in which a step's script ends.
func (r *record) workedIn(step *Step) string { return resolve(step.Dir, step.Script.Dir) }

// resolve returns the folder that a script reaches from start. An agent that repeats
// "cd api" is there already, whatever its host does.
func resolve(start, dir string) string {
	if dir != "" && !text.IsAbsolute(dir) && strings.HasSuffix("/"+start, "/"+dir) {
		return start
	}
	return shell.Resolve(start, dir)
}

// followShell moves the directory as a command did. In a host that starts each command
// afresh, it moves only once two commands in a row have asked for the same folder.
func (r *record) followShell(p *place, index int) {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	output, target := r.output(step), r.workedIn(step)
	isSettled := transcript.KeepsFolder(call.Tag) || len(step.Script.Commands) == 1 && step.Script.Dir != ""
	isHabit := text.IsAbsolute(target) && (p.dir.Text == "" || target == p.lastUsed) && !transcript.KeepsFolder(call.Tag)
	p.lastUsed = target
	switch reset := transcript.ResetFolder(output); {
	case reset != "":
		target = text.Within("", reset)
	case call.Facts.IsFailure(), call.Facts.Outcome == Background, complains(output, "cd"), !isSettled && !isHabit:
		return
	case target == shell.Unknown:
		target = ""
	}
	if target != p.dir.Text && !strings.Contains(target, "\n") {
		p.dir = Item{Seq: call.Seq, Text: target}
	}
}

// projectPaths returns the latest absolute paths that tell where the project is: those
// that were changed or, if they are too few, those that were read too.
func (r *record) projectPaths() []Item {
	const sample = 40
	var changed, all []Item
	for i := len(r.Steps) - 1; i >= 0 && len(changed) < sample; i-- {
		add := func(to *[]Item, file string) {
			if text.IsAbsolute(file) && !IsScratch(file) && len(*to) < sample {
				*to = append(*to, Item{Seq: r.Passages[r.Steps[i].Call].Seq, Text: text.Within("", file)})
			}
		}
		for _, change := range r.calls[i].changes {
			add(&changed, change.Path)
			add(&all, change.Path)
		}
		for _, file := range r.Steps[i].Paths {
			add(&all, file)
		}
	}
	if len(changed) >= fewestPaths {
		return changed
	}
	return all
}

// fewestPaths is the number of paths that it takes to tell a root.
const fewestPaths = 3

// IsScratch reports whether a path lies in a temporary folder, or among a host's own files.
func IsScratch(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	isHosts := text.ContainsAny(file, "/.claude/plans/", "/.claude/projects/", "/.claude/plugins/", "/.codex/plugins/", "/AppData/Local/Temp/")
	return isHosts || text.HasAnyPrefix(file, "/tmp/", "/private/tmp/", "/var/folders/")
}

// chooseRoot returns the first of the folders, unless a later one holds clearly more of
// the paths. If none holds any, it is the paths' own common folder.
func chooseRoot(folders, paths []Item) Item {
	held := func(folder string) (n int) {
		for _, p := range paths {
			if text.Holds(folder, p.Text) {
				n++
			}
		}
		return n
	}
	var root Item
	most, seen := 0, map[string]bool{}
	for _, folder := range folders {
		folder.Text = strings.TrimSuffix(folder.Text, "/")
		if seen[folder.Text] || !text.IsAbsolute(folder.Text) || strings.Contains(folder.Text, "\n") {
			continue
		}
		seen[folder.Text] = true
		n := held(folder.Text)
		isNearer := n == most && n >= fewestPaths && isHome(root.Text) && text.Holds(root.Text, folder.Text)
		if root.Text == "" || n >= most+max(fewestPaths, most/2) || isNearer {
			root, most = folder, n
		}
	}
	if most == 0 && len(paths) >= fewestPaths {
		for _, p := range paths {
			folder := projectFolder(p.Text, func(folder string) bool { return 3*held(folder) >= 2*len(paths) })
			if !isHome(folder) && !strings.Contains(folder, "\n") {
				return Item{Seq: p.Seq, Text: folder}
			}
		}
	}
	return root
}

// isHome reports whether a folder is too far out to be a project's.
func isHome(folder string) bool {
	parts := strings.Split(strings.Trim(folder, "/"), "/")
	return folder == "" || len(parts) <= 3 && (slices.Contains(parts, "home") || slices.Contains(parts, "Users")) && len(parts) <= 2+strings.Count(folder, ":")
}

// impliedFolder returns the folder from which a command's relative path leads to one of the
// paths, if the log does not say where commands start.
func (r *record) impliedFolder(paths []Item) Item {
	const farthest = 200 // steps
	for _, step := range slices.Backward(r.Steps[max(0, len(r.Steps)-farthest):]) {
		for _, c := range step.Script.Commands {
			for _, operand := range c.Operands() {
				operand = strings.TrimPrefix(operand, "./")
				if step.Dir != "" || c.Dir != "" || text.IsAbsolute(operand) || !strings.Contains(strings.TrimSuffix(operand, "/"), "/") {
					continue
				}
				for _, p := range paths {
					if folder, _, found := strings.Cut(p.Text, "/"+operand); found && !isHome(folder) {
						return Item{Seq: p.Seq, Text: folder}
					}
				}
			}
		}
	}
	return Item{}
}

// projectFolder returns the deepest folder of a path that holds most paths, and is not
// one of those that projects conventionally have inside them.
func projectFolder(file string, holdsMost func(folder string) bool) string {
	inner := []string{"src", "lib", "pkg", "cmd", "app", "apps", "packages", "crates", "internal", "test", "tests", "docs"}
	folder := ""
	for at := 1; ; {
		n := strings.IndexByte(file[at:], '/')
		if n < 0 || folder != "" && slices.Contains(inner, file[at:at+n]) || !holdsMost(file[:at+n]) {
			return folder
		}
		folder, at = file[:at+n], at+n+1
	}
}

// relatePaths makes the folder of each command, and each path read, relative to the root.
func (r *record) relatePaths() {
	for i := range r.Steps {
		step := &r.Steps[i]
		for k, file := range step.Paths {
			step.Paths[k] = r.inRoot(step.Dir, file)
		}
		commands := step.Script.Commands
		if len(commands) > 0 && !step.Script.OnlyLooks() && !(commands[0].Is("cd") && text.IsAbsolute(step.Script.Dir)) {
			r.Passages[step.Call].Facts.Dir = r.inRoot(step.Dir, "")
		}
	}
}

// inRoot returns a path, given from a folder, as a path from the root if it lies below
// that. The root itself is "".
func (s *State) inRoot(dir, file string) string {
	full := text.Within(dir, file)
	if full == s.Root || full == "." {
		return ""
	}
	relative, _ := text.Relative(s.Root, full)
	return relative
}

// addPlace adds the passages of the place. A branch that was seen in another working
// tree says nothing about this one.
func (r *record) addPlace(p place) {
	here := cmp.Or(p.dir.Text, p.root.Text)
	below, isBelow := text.Relative(p.branchDir, here)
	isElsewhere := p.branchDir != "" && here != "" && p.branchDir != here && (!isBelow || strings.Contains(below, "worktree"))
	if p.branch.Text == "HEAD" || isElsewhere {
		p.branch.Text = ""
	}
	if p.branchDir != "" && p.branchDir != here && p.branchDir != p.root.Text {
		p.branch.Facts.Dir = r.inRoot(p.branchDir, "")
	}
	if !text.IsAbsolute(p.dir.Text) {
		p.dir.Text = ""
	}
	if p.dir.Text == p.root.Text {
		p.dir.Facts.IsRoot, p.root.Text = true, ""
	}
	p.root.Speaker, p.dir.Speaker, p.branch.Speaker = Root, Directory, Branch
	for _, fact := range []Item{p.root, p.dir, p.branch} {
		if fact.Text != "" {
			r.Place = append(r.Place, r.add(fact, None))
		}
	}
}
