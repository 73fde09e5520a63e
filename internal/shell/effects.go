package shell

import (
	"path"
	"slices"
	"strings"
)

// An Effect is what a command does to a file or a folder, if it succeeds.
type Effect struct {
	Op Op
	// Path is relative to the command's Dir, and so is To, the end of a move.
	Path, To string
}

// An Op is a kind of effect.
type Op uint8

// The kinds of effect.
const (
	Write Op = iota
	Remove
	Move
)

// Effects returns the effects that the words of c spell out. What a program decides for
// itself, such as a formatter's changes, is not among them.
func (c Command) Effects() []Effect {
	var effects []Effect
	add := func(op Op, files []string) {
		for _, file := range files {
			if IsLiteral(file) && !strings.HasPrefix(file, "/dev/") {
				effects = append(effects, Effect{Op: op, Path: file})
			}
		}
	}
	if c.HandlesText() { // another program's output is a log, not an edit
		add(Write, c.Outputs)
	}
	if git, isGit := c.Git(); isGit && (git.Is("rm") || git.Is("mv")) {
		if git.Has("-n", "--dry-run", "--cached") || git.Dir != c.Dir {
			return nil
		}
		c = git
	}
	operands := c.Operands()
	switch c.Program() {
	case "tee":
		add(Write, operands)
	case "sed", "perl":
		if c.editsInPlace() {
			add(Write, c.editedFiles())
		}
	case "rm", "unlink":
		if !c.Has("-i", "--help") {
			add(Remove, operands)
		}
	case "cp", "mv":
		return append(effects, c.transfer(operands)...)
	}
	return effects
}

func (c Command) editsInPlace() bool {
	return slices.ContainsFunc(c.Words, func(word string) bool {
		return strings.HasPrefix(word, "-i") || strings.HasPrefix(word, "--in-place") || slices.Contains([]string{"-pi", "-0pi", "-Ei"}, word)
	})
}

// editedFiles returns the operands of sed or perl that follow the program text.
func (c Command) editedFiles() []string {
	var files []string
	hasProgram := false
	for i := 1; i < len(c.Words); i++ {
		switch word := c.Words[i]; {
		case word == "-e" || word == "-f" || word == "-pe":
			hasProgram = true
			i++
		case word == "" || word[0] == '-': // BSD's sed takes an empty suffix
		case !hasProgram:
			hasProgram = true
		default:
			files = append(files, word)
		}
	}
	return files
}

// transfer returns the effect of a copy or a move of one file or folder.
func (c Command) transfer(operands []string) []Effect {
	if len(operands) != 2 || !IsLiteral(operands[0]) || !IsLiteral(operands[1]) || c.Has("-n", "-i", "-t") {
		return nil
	}
	from, to := operands[0], operands[1]
	if strings.HasSuffix(to, "/") || path.Base(to) == "." || path.Base(to) == ".." {
		to = path.Join(to, path.Base(from))
	}
	switch {
	case (path.Ext(from) == "") != (path.Ext(to) == ""): // the target may be a folder or a file
		return nil
	case c.Is("mv"):
		return []Effect{{Move, from, to}}
	case path.Ext(to) != "":
		return []Effect{{Op: Write, Path: to}}
	}
	return nil
}
