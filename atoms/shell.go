package atoms

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// A script is a shell command line, split into simple commands. The split is
// shallow: it is meant to recognise common habits, not to run anything.
type script []command

// A command is the words of one simple command, without quotes.
type command []string

// parseScript splits text at ";", "&", "|" and line ends, and skips the bodies
// of here-documents.
func parseScript(text string) script {
	const mostWords = 2000
	var all script
	var current command
	terminator := ""
	for i, words := 0, 0; i < len(text) && words < mostWords; {
		c := text[i]
		if c == ' ' || c == '\t' || c == '(' || c == ')' {
			i++
			continue
		}
		if strings.HasPrefix(text[i:], "\\\n") {
			i += 2
			continue
		}
		if !endsCommand(c) {
			word, n := shellWord(text[i:])
			if delimiter, ok := strings.CutPrefix(word, "<<"); ok {
				terminator = strings.Trim(delimiter, `-'"`)
			} else if len(current) > 0 && current[len(current)-1] == "<<" {
				terminator = word
			}
			if len(current) > 0 || !isPreamble(word) {
				current = append(current, word)
			}
			i, words = i+n, words+1
			continue
		}
		if len(current) > 0 {
			all, current = append(all, current), nil
		}
		if c == '\n' && terminator != "" {
			_, after, _ := strings.Cut(text[i:], "\n"+terminator)
			i, terminator = len(text)-len(after), ""
			continue
		}
		i++
	}
	if len(current) > 0 {
		all = append(all, current)
	}
	return all
}

func endsCommand(c byte) bool { return c == ';' || c == '&' || c == '|' || c == '\n' }

// isPreamble reports whether word can precede a program without being one.
func isPreamble(word string) bool {
	switch word {
	case "sudo", "time", "env", "timeout", "if", "!", "then", "else", "do", "npx", "bunx", "exec":
		return true
	}
	return strings.Contains(word, "=") || word != "" && isDigit(word[0])
}

// shellWord returns the word that starts text, and its length in text.
func shellWord(text string) (string, int) {
	var quote byte
	i := 0
	for ; i < len(text); i++ {
		c := text[i]
		if quote == 0 && (c == ' ' || c == '\t' || c == ')' || endsCommand(c) && (c != '&' || i == 0 || text[i-1] != '>')) {
			break
		}
		switch {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case c == '\'' && quote == 0 && 0 < i && i+1 < len(text) && byteClass[text[i-1]] == lowerByte && byteClass[text[i+1]] == lowerByte:
			// an apostrophe in a comment
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	i = min(i, len(text))
	if word := strings.Trim(text[:i], `'"`); !isRedirection(word) || isRedirection(text[:i]) {
		return word, i
	}
	return text[:i], i // quoted, it only looks like a redirection
}

func (c command) program() string { return path.Base(c[0]) }

// operands returns the words after the program, up to the first redirection,
// that are not flags.
func (c command) operands() []string {
	var operands []string
	for _, word := range c[1:] {
		if isRedirection(word) {
			break
		}
		if word != "" && word[0] != '-' {
			operands = append(operands, word)
		}
	}
	return operands
}

func isRedirection(word string) bool {
	word = strings.TrimLeft(word, "12")
	return word != "" && (word[0] == '>' || word[0] == '<')
}

// handlesText reports whether c is a utility that shows, filters or writes text.
func (c command) handlesText() bool {
	switch c.program() {
	case "cat", "sed", "nl", "head", "tail", "less", "grep", "rg", "ls", "find", "fd", "tree", "wc", "echo", "printf", "tee",
		"cd", "pwd", "awk", "sort", "uniq", "cut", "jq", "which", "[", "true", "sleep", "diff", "date", "stat", "#":
		return true
	}
	return c[0] == "test" || c.isGit("status", "diff", "log", "show", "grep", "branch", "rev-parse", "ls-files", "fetch")
}

// isGit reports whether c is one of the given subcommands of git.
func (c command) isGit(subcommands ...string) bool {
	return c[0] == "git" && len(c) > 1 && slices.Contains(subcommands, c[1])
}

// onlyLooks reports whether s shows things and changes nothing.
func (s script) onlyLooks() bool {
	return !slices.ContainsFunc(s, func(c command) bool { return !c.handlesText() || len(c.writes()) > 0 })
}

// fileShown returns the file that s prints, if it prints just one.
func (s script) fileShown() string {
	shown := ""
	for _, c := range s {
		if !slices.Contains([]string{"cat", "sed", "nl", "head", "tail"}, c.program()) {
			continue
		}
		for _, operand := range c.operands() {
			if isPath(operand) && shown != "" && shown != operand {
				return ""
			} else if isPath(operand) {
				shown = operand
			}
		}
	}
	return shown
}

// writes returns the files that c writes in one of the ways that agents edit
// through a shell.
func (c command) writes() []string {
	var files []string
	for i, word := range c {
		if target := strings.TrimLeft(word, ">"); target != word {
			if target == "" && i+1 < len(c) {
				target = c[i+1]
			}
			files = append(files, target)
		}
	}
	switch c.program() {
	case "tee":
		files = append(files, c.operands()...)
	case "sed", "perl":
		inPlace := slices.ContainsFunc(c, func(w string) bool { return hasAnyPrefix(w, "-i", "-pi") })
		if operands := c.operands(); inPlace && len(operands) > 1 {
			files = append(files, operands[1:]...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !isPath(file) })
}

// folder returns the absolute directory that s last changes to.
func (s script) folder() string {
	for _, c := range slices.Backward(s) {
		if c[0] == "cd" && len(c) == 2 && isAbsolute(c[1]) {
			return c[1]
		}
	}
	return ""
}

// withFolders yields each command with the folder that the script has changed to by then,
// which is "" before any cd.
func (s script) withFolders() iter.Seq2[string, command] {
	return func(yield func(string, command) bool) {
		folder := ""
		for _, c := range s {
			if c[0] == "cd" && len(c) == 2 {
				folder = within(folder, c[1])
			}
			if !yield(folder, c) {
				return
			}
		}
	}
}

// within returns a path as seen from outside the folder that it is relative to.
func within(folder, file string) string {
	if folder == "" || isAbsolute(file) || strings.HasPrefix(file, "~") {
		return file
	}
	return path.Join(folder, file)
}

// runs reports whether s has a command that starts with the given words.
func (s script) runs(words ...string) bool {
	return slices.ContainsFunc(s, func(c command) bool {
		return len(c) >= len(words) && slices.Equal(c[:len(words)], words)
	})
}
