// Package shell reads a shell script as the simple commands that it runs, and says how
// sure it is that each of them ran. It runs nothing, and expands no variable.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/structural-compression/continuum/internal/text"
)

// A Script is the commands of a command line, in order.
type Script struct {
	Commands []Command
	// Dir is the folder that the script's own shell ends in, as in [Command].
	Dir string
}

// Unknown is the folder after a cd whose target the script does not spell out.
const Unknown = "?"

// Reach says when a command runs.
type Reach uint8

// The reaches, from the surest.
const (
	Always    Reach = iota
	IfSuccess       // it ran if the script ended with status 0
	Maybe           // it lies in a branch or a loop
)

// longest is the size in bytes past which a script is not read.
const longest = 256 << 10

// Parse reads a script. One that is not valid Bash has no commands.
func Parse(source string) Script {
	var w walker
	dir := w.script(source, scope{decisive: true})
	return Script{w.commands, dir}
}

// scope is what a statement inherits from those around it.
type scope struct {
	dir      string
	reach    Reach
	decisive bool
	piped    bool
	depth    int
}

// reachedIf returns s for a statement that runs only under a further condition.
func (s scope) reachedIf(reach Reach) scope {
	s.reach = max(s.reach, reach)
	return s
}

// masked returns s for a statement whose status is not the script's.
func (s scope) masked() scope {
	s.decisive = false
	return s
}

type walker struct {
	commands []Command
	// strict is set once "set -e" makes every failure end the script.
	strict bool
}

// script reads source, and returns the folder after it, as the other methods do.
func (w *walker) script(source string, s scope) string {
	const deepest = 3 // shells within shells
	if len(source) > longest || s.depth > deepest {
		return s.dir
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return s.dir
	}
	s.depth++
	return w.list(file.Stmts, s)
}

func (w *walker) list(statements []*syntax.Stmt, s scope) string {
	for i, statement := range statements {
		inner := s
		_, isChain := statement.Cmd.(*syntax.BinaryCmd)
		if i < len(statements)-1 && (!w.strict || isChain) {
			inner = s.masked()
		}
		first := len(w.commands)
		s.dir = w.statement(statement, inner)
		if slices.ContainsFunc(w.commands[first:], func(c Command) bool { return c.Is("exit") || c.Is("return") }) {
			s = s.reachedIf(Maybe)
		} else if w.strict {
			s = s.reachedIf(IfSuccess)
		}
	}
	return s.dir
}

func (w *walker) statement(statement *syntax.Stmt, s scope) string {
	if statement.Negated || statement.Background {
		s = s.masked()
	}
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return w.call(node, statement.Redirs, s)
	case nil: // a bare redirection
		return w.call(&syntax.CallExpr{}, statement.Redirs, s)
	case *syntax.BinaryCmd:
		return w.binary(node, s)
	case *syntax.Block:
		return w.list(node.Stmts, s)
	case *syntax.Subshell:
		w.list(node.Stmts, s)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return w.statement(node.Stmt, s)
		}
	default:
		return w.branches(node, s)
	}
	return s.dir
}

// branches reads the statements inside a condition, a loop or a function.
func (w *walker) branches(node syntax.Node, s scope) string {
	dir := s.dir
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, isStatement := inner.(*syntax.Stmt)
		if isStatement && w.statement(statement, s.reachedIf(Maybe).masked()) != s.dir {
			dir = Unknown
		}
		return !isStatement
	})
	return dir
}

func (w *walker) binary(node *syntax.BinaryCmd, s scope) string {
	first := len(w.commands)
	switch node.Op {
	case syntax.AndStmt:
		s.dir = w.statement(node.X, s)
		switch {
		case !slices.ContainsFunc(w.commands[first:], Command.mayFail):
		case s.decisive && !slices.ContainsFunc(w.commands[first:], func(c Command) bool { return c.Reach == Maybe }):
			s = s.reachedIf(IfSuccess)
		default:
			s = s.reachedIf(Maybe)
		}
		return w.statement(node.Y, s)
	case syntax.OrStmt:
		s.dir = w.statement(node.X, s.masked())
		w.statement(node.Y, s.reachedIf(Maybe).masked())
	default: // a pipe, each side of which is a subshell
		w.statement(node.X, s.masked())
		s.piped = true
		w.statement(node.Y, s)
	}
	return s.dir
}

func (w *walker) call(node *syntax.CallExpr, redirections []*syntax.Redirect, s scope) string {
	c := Command{Dir: s.dir, Reach: s.reach, Decisive: s.decisive, Piped: s.piped}
	for _, word := range node.Args {
		c.Words = append(c.Words, literal(word.Parts))
	}
	c.Words = withoutWrappers(c.Words)
	for _, r := range redirections {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			c.Outputs = append(c.Outputs, literal(r.Word.Parts))
		default:
		}
	}
	if inner, wraps := InnerScript(c.Words); wraps {
		w.script(inner, s)
		return s.dir
	}
	if len(c.Words) == 0 && len(c.Outputs) == 0 {
		return s.dir
	}
	w.commands = append(w.commands, c)
	switch c.Program() {
	case "set":
		w.strict = w.strict || len(c.Words) > 1 && strings.HasPrefix(c.Words[1], "-e")
	case "cd", "pushd", "popd":
		return c.target()
	}
	return s.dir
}

// target returns the folder that a cd leads to.
func (c Command) target() string {
	operands := c.Operands()
	if c.Reach == Maybe || len(operands) != 1 || !IsLiteral(operands[0]) {
		return Unknown
	}
	return Resolve(c.Dir, operands[0])
}

// Resolve returns a path as seen from outside dir, or [Unknown].
func Resolve(dir, file string) string {
	if file == Unknown || dir == Unknown && !text.IsAbsolute(file) {
		return Unknown
	}
	return text.Within(dir, file)
}

// InnerScript returns the script of a command such as "bash -lc SCRIPT".
func InnerScript(words []string) (script string, wraps bool) {
	if len(words) != 3 || !strings.HasPrefix(words[1], "-") || !strings.HasSuffix(words[1], "c") {
		return "", false
	}
	return words[2], slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(words[0]))
}

// literal returns a word without its quotes. An expansion becomes "$".
func literal(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(literal(part.Parts))
		default:
			b.WriteByte('$')
		}
	}
	return b.String()
}

// IsLiteral reports whether a word names one thing, with no variable or pattern in it.
func IsLiteral(word string) bool { return word != "" && !strings.ContainsAny(word, "$*?{}[]\n") }

// withoutWrappers drops the programs that only run the rest of the line.
func withoutWrappers(words []string) []string {
	wrappers := []string{"sudo", "env", "time", "timeout", "nohup", "nice", "exec", "npx", "bunx", "uvx"}
	for len(words) > 1 && slices.Contains(wrappers, words[0]) {
		words = words[1:]
		for len(words) > 1 && (strings.Contains(words[0], "=") || strings.IndexAny(words[0], "-0123456789") == 0) {
			words = words[1:]
		}
	}
	return words
}
