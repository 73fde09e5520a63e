package shell

import (
	"path"
	"slices"
	"strings"
)

// An Effect is what a command does to a file or a folder, if it succeeds.
type Effect struct {
	Op Op
	// Path is relative to the command's Dir, or to git's own, and so is To, the end of a move.
	Path, To string
}

// An Op is a kind of effect.
type Op uint8

// The kinds of effect.
const (
	Write  Op = iota // of a file that may be new
	Change           // of a file that exists
	Remove
	RemoveMatches // of the files that a pattern matches
	Move
	Displace // a move to a place that the words leave open
)

// Effects returns the effects that the words of c spell out. What a program decides for
// itself, such as a formatter's changes, is not among them.
func (c Command) Effects() []Effect {
	var effects []Effect
	if c.HandlesText() { // another program's output is a log, not an edit
		effects = effectsOn(Write, c.Outputs)
	}
	if git, isGit := c.Git(); isGit && (git.Is("rm") || git.Is("mv")) {
		if git.Has("-n", "--dry-run", "--cached", "-k", "--ignore-unmatch") {
			return nil
		}
		c = git
	}
	switch c.Program() {
	case "tee":
		return append(effects, effectsOn(Write, c.Operands())...)
	case "sed", "gsed", "perl":
		if c.EditsInPlace() {
			return effectsOn(Change, c.editedFiles())
		}
	case "rm", "unlink":
		return c.removals()
	case "cp", "mv":
		return c.transfers()
	}
	return effects
}

func effectsOn(op Op, files []string) []Effect {
	var effects []Effect
	for _, file := range files {
		if IsLiteral(file) && !isDevice(file) {
			effects = append(effects, Effect{Op: op, Path: file})
		}
	}
	return effects
}

// mayDecline reports whether a flag lets rm, cp or mv succeed and do nothing.
func (c Command) mayDecline() bool {
	return c.Has("-i", "-I", "--interactive", "-n", "--no-clobber", "-u", "--update", "--dry-run", "-h", "--help", "--version")
}

func (c Command) removals() []Effect {
	if c.mayDecline() {
		return nil
	}
	effects := effectsOn(Remove, c.Operands())
	for _, word := range c.Operands() {
		if strings.Contains(word, "*") && !strings.ContainsAny(word, "${[") {
			effects = append(effects, Effect{Op: RemoveMatches, Path: word})
		}
	}
	return effects
}

// EditsInPlace reports whether c is sed or perl, and rewrites the files that it is given.
func (c Command) EditsInPlace() bool {
	return (c.Is("sed") || c.Is("gsed") || c.Is("perl")) && slices.ContainsFunc(c.Words, func(word string) bool {
		// Only flags that take no value can stand before the i of a group.
		return strings.HasPrefix(word, "--in-place") || isGroup(word) && strings.HasPrefix(strings.TrimLeft(word[1:], "Ernszplaw07"), "i")
	})
}

// editedFiles returns the operands of sed or perl that follow the program text.
func (c Command) editedFiles() []string {
	files := slices.DeleteFunc(c.Operands("-e", "-f", "--expression", "--file"), func(word string) bool {
		return word == "" || word == ".bak" // the suffix that BSD's sed takes
	})
	namesProgram := slices.ContainsFunc(c.Words, func(word string) bool {
		return isGroup(word) && strings.ContainsAny(word[len(word)-1:], "ef") || strings.HasPrefix(word, "--expression")
	})
	if namesProgram || len(files) == 0 {
		return files
	}
	return files[1:]
}

// transfers returns the effects of a copy or a move.
func (c Command) transfers() []Effect {
	operands := c.Operands()
	if len(operands) < 2 || c.mayDecline() || c.Has("-t", "--target-directory") {
		return nil
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	isFolder := len(sources) > 1 || strings.HasSuffix(target, "/") || path.Base(target) == "." || path.Base(target) == ".."
	var effects []Effect
	for _, from := range sources {
		to := target
		if isFolder {
			to = path.Join(target, path.Base(from))
		}
		// With an extension on one side only, the target may be a folder or a file.
		isClear := IsLiteral(target) && (path.Ext(from) == "") == (path.Ext(to) == "")
		switch {
		case !IsLiteral(from):
		case c.Is("mv") && isClear:
			effects = append(effects, Effect{Move, from, to})
		case c.Is("mv"):
			effects = append(effects, Effect{Op: Displace, Path: from})
		case isClear && path.Ext(to) != "" && !c.Has("-r", "-R"):
			effects = append(effects, Effect{Op: Write, Path: to})
		}
	}
	return effects
}
