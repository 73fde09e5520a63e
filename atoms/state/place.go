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
	// lostIn is the message in which the shell left for a folder that is not spelled out, or 0.
	lostIn int
	// branchDir is the folder in which the branch was seen.
	branchDir string
	// worktrees has the branch of each working tree that was added, by its folder.
	worktrees map[string]Item
	// lastUsed is the folder that the last command asked for.
	lastUsed string
	// removed are the working trees that are gone.
	removed []string
}

// A sighting is a change of place that the host reported.
type sighting struct {
	seq int
	transcript.Place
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
	r.sample, p.worktrees = r.samplePath(p), map[string]Item{}
	folders := []Item{p.root}
	arrivedIn := map[string]int{} // the latest message, by folder
	sightings := r.sightings
	see := func(seq int) {
		for ; len(sightings) > 0 && sightings[0].seq <= seq; sightings = sightings[1:] {
			p.see(sightings[0])
			folders, arrivedIn[p.dir.Text] = append(folders, p.dir), p.dir.Seq
		}
	}
	for i := range r.Steps {
		seq := r.Passages[r.Steps[i].Call].Seq
		if r.calls[i].carried {
			continue
		}
		see(seq)
		r.startStep(&p, i)
		if r.Steps[i].Action == Run && r.ran(i) {
			r.followShell(&p, i)
			r.followBranch(&p, i)
			if r.calls[i].folder != "" { // where the host puts the shell back outranks where a command went
				folders = append(folders, p.dir)
			}
			folders = append(folders, Item{Seq: seq, Text: r.workedIn(i)})
		} else {
			r.followTool(&p, i)
		}
		arrivedIn[p.dir.Text] = p.dir.Seq
	}
	see(r.Last)
	paths := r.projectPaths()
	implied := r.impliedFolder(paths)
	p.root = r.widened(chooseRoot(append(folders, implied), paths), implied, paths)
	if seq, arrived := arrivedIn[p.root.Text]; arrived { // as it would be cited while it is also the directory
		p.root.Seq = seq
	}
	r.Root = p.root.Text
	r.relatePaths()
	return p
}

func (p *place) see(s sighting) {
	if dir := text.Within("", text.FirstLine(text.Plain(s.Dir))); dir != "" {
		p.dir, p.lostIn = Item{Seq: s.seq, Text: dir}, 0
	}
	if s.Branch != "" {
		p.branch, p.branchDir = Item{Seq: s.seq, Text: text.FirstLine(text.Plain(s.Branch))}, p.dir.Text
	}
}

// moveTo changes the directory in message seq.
func (p *place) moveTo(dir string, seq int) {
	switch {
	case dir == shell.Unknown || strings.Contains(dir, "\n"):
		p.dir, p.lostIn = Item{}, seq
	case dir != p.dir.Text:
		p.dir, p.lostIn = Item{Seq: seq, Text: dir}, 0
	}
}

// folderOf returns the folder in which a command of a step ran, or [shell.Unknown].
func (r *record) folderOf(index int, c shell.Command) string { return r.reached(index, c.Dir) }

// workedIn returns the folder in which a step's script ends.
func (r *record) workedIn(index int) string { return r.reached(index, r.Steps[index].Script.Dir) }

// reached returns the folder to which a path leads from where a step starts. An agent that
// repeats "cd api" is there already, whatever its host does.
func (r *record) reached(index int, dir string) string {
	start := r.Steps[index].Dir
	if r.calls[index].lostIn != 0 {
		start = shell.Unknown
	}
	if dir != "" && !text.IsAbsolute(dir) && strings.HasSuffix("/"+start, "/"+dir) {
		return start
	}
	return r.respell(shell.Resolve(start, dir))
}

// startStep gives a step the folder that it starts in. A pwd corrects the directory, as a
// host that restarts its shell does not say so.
func (r *record) startStep(p *place, index int) {
	step, call := &r.Steps[index], &r.calls[index]
	asked := text.Plain(value(call.Args, folderKeys))
	if commands := step.Script.Commands; len(commands) > 0 && commands[0].Is("pwd") && asked == "" {
		if shown := text.FirstLine(call.printed); text.IsAbsolute(shown) && !strings.Contains(shown, ": ") {
			p.moveTo(r.respell(text.Within("", shown)), r.Passages[step.Call].Seq)
		}
	}
	step.Dir, call.lostIn = p.dir.Text, p.lostIn
	if asked != "" {
		step.Dir = r.respell(text.Within(step.Dir, asked))
	}
	if text.IsAbsolute(asked) {
		call.lostIn = 0
	}
}

// followShell moves the directory as a command did. In a host that starts each command
// afresh, it moves only once two commands in a row have asked for the same folder.
func (r *record) followShell(p *place, index int) {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	target, keeps := r.workedIn(index), transcript.KeepsFolder(call.Tag)
	isSettled := step.Script.Dir != "" && (keeps || len(step.Script.Commands) == 1)
	isHabit := text.IsAbsolute(target) && (p.dir.Text == "" || target == p.lastUsed)
	p.lastUsed = target
	switch {
	case r.calls[index].folder != "":
		p.moveTo(r.respell(text.Within("", r.calls[index].folder)), call.Seq)
	case !isSettled && !isHabit, target == p.dir.Text:
	case call.Facts.IsFailure(), call.Facts.Outcome == Background, complains(r.calls[index].printed, "cd"):
	default:
		p.moveTo(target, call.Seq)
	}
}

// followTool moves the place as a tool of the host did.
func (r *record) followTool(p *place, index int) {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	to, moves := transcript.ReadMove(call.Tag, r.output(step))
	if !moves || call.Facts.Outcome != Returned || reportsError(r.output(step)) {
		return
	}
	if value(r.calls[index].Args, []string{"action"}) == "remove" && p.dir.Text != "" && !text.Holds(p.dir.Text, to.Dir) {
		p.removed = append(p.removed, p.dir.Text)
	}
	p.moveTo(cmp.Or(text.Within("", to.Dir), shell.Unknown), call.Seq)
	p.removed = slices.DeleteFunc(p.removed, func(removed string) bool { return removed == p.dir.Text })
	p.branch, p.branchDir = Item{Seq: call.Seq, Text: text.FirstLine(to.Branch)}, p.dir.Text
}

// relatePaths makes the folder of each command, and each path read, relative to the root.
func (r *record) relatePaths() {
	for i := range r.Steps {
		step := &r.Steps[i]
		for k, file := range step.Paths {
			step.Paths[k] = r.inRoot(step.Dir, file)
		}
		commands := step.Script.Commands
		if len(commands) == 0 || step.Script.OnlyLooks() || r.calls[i].lostIn != 0 {
			continue
		}
		if leavesAtOnce := commands[0].Is("cd") && text.IsAbsolute(step.Script.Dir); !leavesAtOnce {
			r.Passages[step.Call].Facts.Dir = r.inRoot(step.Dir, "")
		}
	}
}

// branchHere returns the branch of the directory, and the folder in which it was seen. A
// branch of another working tree says nothing about this one.
func (p *place) branchHere() (branch Item, dir string) {
	here := cmp.Or(p.dir.Text, p.root.Text)
	for dir := here; dir != p.branchDir && strings.Contains(dir, "/"); dir = dir[:strings.LastIndexByte(dir, '/')] {
		if branch, isWorktree := p.worktrees[dir]; isWorktree {
			return branch, dir
		}
	}
	isElsewhere := p.branchDir != "" && here != "" && !isSameTree(p.branchDir, here)
	if p.branch.Text == "HEAD" || isElsewhere {
		return Item{}, ""
	}
	return p.branch, p.branchDir
}

// isSameTree reports whether a folder is another, or lies below it in the same working tree.
func isSameTree(outer, inner string) bool {
	below, isBelow := text.Relative(outer, inner)
	return outer == inner || isBelow && !strings.Contains(below, "worktree")
}

func (p *place) isGone(folder string) bool {
	return slices.ContainsFunc(p.removed, func(removed string) bool { return text.Holds(removed, folder) })
}

// addPlace adds the passages of the place.
func (r *record) addPlace(p place) {
	branch, branchDir := p.branchHere()
	if branchDir != "" && (branchDir != p.dir.Text || isSameTree(p.root.Text, branchDir)) {
		branch.Facts.Dir = r.inRoot(branchDir, "")
	}
	if p.isGone(p.dir.Text) {
		p.dir.Text, branch.Text = "", ""
	}
	if p.isGone(p.root.Text) {
		p.root.Facts.Fate = Deleted
	}
	if !text.IsAbsolute(p.dir.Text) {
		p.dir.Text = ""
	}
	if p.dir.Text == p.root.Text {
		p.dir.Facts.IsRoot, p.root.Text = true, ""
	}
	p.root.Speaker, p.dir.Speaker, branch.Speaker = Root, Directory, Branch
	for _, fact := range []Item{p.root, p.dir, branch} {
		if fact.Text != "" {
			r.Place = append(r.Place, r.add(fact, None))
		}
	}
}
