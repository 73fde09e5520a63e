package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// projectPaths returns the latest absolute paths that tell where the project is: those
// that were changed or, if they are too few, those that were read too.
func (r *record) projectPaths() []Item {
	const sample = 40
	var changed, all []Item
	for i := len(r.Steps) - 1; i >= 0 && len(changed) < sample; i-- {
		add := func(to *[]Item, file string) {
			if text.IsAbsolute(file) && len(*to) < sample && !IsScratch(file) {
				*to = append(*to, Item{Seq: r.Passages[r.Steps[i].Call].Seq, Text: r.respell(text.Within("", file))})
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
	// One file, however often it is changed, says little about the folder around it.
	if len(changed) >= fewestPaths && slices.ContainsFunc(changed, func(p Item) bool { return p.Text != changed[0].Text }) {
		return changed
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(p Item) bool {
		isRepeat := seen[p.Text]
		seen[p.Text] = true
		return isRepeat
	})
}

// fewestPaths is the number of paths that it takes to tell a root.
const fewestPaths = 3

// IsScratch reports whether a path lies in a temporary folder, or among a host's own files.
func IsScratch(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	isHosts := text.ContainsAny(file, "/.claude/plans/", "/.claude/projects/", "/.claude/plugins/", "/.codex/plugins/")
	return isHosts || strings.Contains(file, "/AppData/Local/Temp/") || text.HasAnyPrefix(file, "/tmp/", "/private/tmp/", "/var/folders/")
}

// IsDocument reports whether a path is that of prose.
func IsDocument(file string) bool {
	return strings.HasSuffix(file, ".md") || strings.HasSuffix(file, ".txt")
}

// chooseRoot returns the first of the folders, unless a later one holds clearly more of
// the paths. If none holds any, it is the paths' own common folder.
func chooseRoot(folders, paths []Item) Item {
	var root Item
	most, seen := 0, map[string]bool{}
	for _, folder := range folders {
		folder.Text = strings.TrimSuffix(folder.Text, "/")
		if seen[folder.Text] || !text.IsAbsolute(folder.Text) || strings.Contains(folder.Text, "\n") {
			continue
		}
		seen[folder.Text] = true
		n := countHeld(folder.Text, paths)
		isNearer := n == most && n >= fewestPaths && isHome(root.Text) && text.Holds(root.Text, folder.Text)
		leavesScratch := n > most && IsScratch(root.Text+"/") && !isHome(folder.Text)
		if root.Text == "" || isClearlyMore(n, most) || isNearer || leavesScratch {
			root, most = folder, n
		}
	}
	if most == 0 && len(paths) >= fewestPaths {
		for _, p := range paths {
			folder := projectFolder(p.Text, func(folder string) bool { return 3*countHeld(folder, paths) >= 2*len(paths) })
			if !isHome(folder) && !strings.Contains(folder, "\n") {
				return Item{Seq: p.Seq, Text: folder}
			}
		}
	}
	return root
}

func countHeld(folder string, paths []Item) (n int) {
	for _, p := range paths {
		if text.Holds(folder, p.Text) {
			n++
		}
	}
	return n
}

func isClearlyMore(paths, than int) bool { return paths >= than+max(fewestPaths, than/2) }

// widened returns the outermost folder around a guessed root in which git ran, from which commands give their paths,
// or which has one of the paths as its own file and holds clearly more of them. An agent may have stayed in one part of a project at first.
func (r *record) widened(root, implied Item, paths []Item) Item {
	if len(r.sightings) > 0 || slices.ContainsFunc(r.calls, func(call callRecord) bool { return call.folder == root.Text && root.Text != "" }) {
		return root // the host named it
	}
	isWider := func(folder string) bool {
		return folder != root.Text && isSameTree(folder, root.Text) && text.IsAbsolute(folder) && !isHome(folder)
	}
	if isWider(implied.Text) {
		root = implied
	}
	for _, p := range paths {
		if folder := path.Dir(p.Text); isWider(folder) && isClearlyMore(countHeld(folder, paths), countHeld(root.Text, paths)) {
			root = Item{Seq: p.Seq, Text: folder}
		}
	}
	for i := range r.Steps {
		for _, c := range r.Steps[i].Script.Commands {
			git, isGit := c.Git()
			if isGit && isWider(r.folderOf(i, git)) && !git.Is("clone") && !git.Is("init") && r.succeeded(i, c) {
				root = Item{Seq: r.Passages[r.Steps[i].Call].Seq, Text: r.folderOf(i, git)}
			}
		}
	}
	return root
}

// isHome reports whether a folder is too far out to be a project's.
func isHome(folder string) bool {
	parts := strings.Split(strings.Trim(folder, "/"), "/")
	isUsers := slices.Contains(parts, "home") || slices.Contains(parts, "Users")
	return folder == "" || isUsers && len(parts) <= 2+strings.Count(parts[0], ":")
}

// impliedFolder returns the folder from which a command's relative path leads to one of the
// paths, if the log does not say where commands start.
func (r *record) impliedFolder(paths []Item) Item {
	const farthest = 200 // steps
	for i := len(r.Steps) - 1; i >= max(0, len(r.Steps)-farthest); i-- {
		step := &r.Steps[i]
		if folder := r.searchedFrom(i); !isHome(folder) {
			return Item{Seq: r.Passages[step.Call].Seq, Text: folder}
		}
		for _, c := range step.Script.Commands[:min(len(step.Script.Commands), mostCommands)] {
			for _, operand := range c.Operands() {
				operand = strings.TrimPrefix(operand, "./")
				isDeep := !text.IsAbsolute(operand) && strings.Contains(strings.TrimSuffix(operand, "/"), "/")
				if step.Dir != "" || c.Dir != "" || !isDeep {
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

// searchedFrom returns the folder from which Claude Code's search of an absolute path names a file that it found, or "".
func (r *record) searchedFrom(index int) string {
	step, call := &r.Steps[index], &r.calls[index]
	if call.Name != "Grep" || step.Dir != "" {
		return ""
	}
	searched := value(call.Args, []string{"path"})
	count, found, _ := strings.Cut(opening(r.output(step)), "\n")
	if !strings.HasPrefix(count, "Found ") || !text.IsAbsolute(searched) {
		return ""
	}
	for at := 1; at < len(searched); at++ {
		if searched[at] == '/' && strings.HasPrefix(found, searched[at+1:]+"/") {
			return searched[:at]
		}
	}
	return ""
}

// projectFolder returns the deepest folder of a path that holds most paths, and does not lie inside a project.
func projectFolder(file string, holdsMost func(folder string) bool) string {
	const longest = 4096 // bytes
	names := strings.Split(text.Head(file, longest), "/")
	folder := ""
	for n := 1; n < len(names); n++ {
		deeper := strings.Join(names[:n], "/")
		if deeper != "" && (!holdsMost(deeper) || folder != "" && leadsInside(folder, names[n-1:])) {
			break
		}
		folder = deeper
	}
	return folder
}

var innerFolders = setOf("src lib pkg cmd app apps packages crates internal test tests docs tools scripts")

// leadsInside reports whether the names below a folder are those that a project has inside it: a conventional
// folder, a hidden one, or a package with the project's own name.
func leadsInside(folder string, names []string) bool {
	if innerFolders[names[0]] {
		return true
	}
	if isHome(folder) || isWorktree("/"+strings.Join(names, "/")) {
		return false
	}
	isNamesake := func(name string) bool { return foldName(name) == foldName(path.Base(folder)) }
	return strings.HasPrefix(names[0], ".") || names[0] != path.Base(folder) && slices.ContainsFunc(names[:2], isNamesake)
}

// samplePath returns a path that shows how the log's host spells them, or "".
func (r *record) samplePath(p place) string {
	paths := []string{p.root.Text}
	if len(r.sightings) > 0 {
		paths = append(paths, r.sightings[0].Dir)
	}
	for _, path := range r.projectPaths() {
		paths = append(paths, path.Text)
	}
	for _, path := range paths {
		if text.IsAbsolute(path) && path[0] != '~' {
			return text.Within("", path)
		}
	}
	return ""
}

// respell returns a shell's path as the host spells it: "~/api" as "/home/ada/api", and
// "/c/api" as "C:/api".
func (r *record) respell(path string) string {
	hasDrive := len(r.sample) > 1 && r.sample[1] == ':'
	if hasDrive && len(path) > 2 && path[0] == '/' && path[2] == '/' && path[1]|0x20 == r.sample[0]|0x20 {
		return r.sample[:2] + path[2:]
	}
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	if parts := strings.SplitN(r.sample, "/", 4); len(parts) == 4 && (parts[1] == "home" || parts[1] == "Users") {
		return strings.Join(parts[:3], "/") + path[1:]
	}
	return path
}

// inRoot returns a path, given from a folder, as a path from the root if it lies below
// that. The root itself is "".
func (r *record) inRoot(dir, file string) string {
	full := r.respell(text.Within(dir, file))
	if full == r.Root || full == "." {
		return ""
	}
	relative, _ := text.Relative(r.Root, full)
	return relative
}
