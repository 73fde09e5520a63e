package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// scope is what a statement inherits from those around it.
type scope struct {
	dir                              string
	reach                            Reach
	decisive, piped, detached, muted bool
	// outputs are the files that an enclosing block is redirected to.
	outputs []string
	depth   int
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

// A walker collects commands. Each of its methods that reads a part of the script returns
// the folder after that part.
type walker struct {
	commands []Command
	options
	// latest holds, for each reach, the number of commands up to the last one that leaves
	// what follows it after "&&" that unsure.
	latest [Maybe + 1]int
	// exit is the reach that the exits so far leave to the rest of the shell's script.
	exit Reach
}

// options are those of "set" that decide whose status counts.
type options struct{ errexit, pipefail bool }

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func (w *walker) script(source string, s scope) string {
	const longest, deepest = 256 << 10, 3 // bytes, and shells within shells
	if len(source) > longest || s.depth > deepest {
		return s.dir
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	parsers.Put(parser)
	if err != nil {
		return s.dir
	}
	s.depth++
	return w.list(file.Stmts, s)
}

// inSubshell runs read, whose options and exits do not outlast it.
func (w *walker) inSubshell(read func()) {
	options, exit := w.options, w.exit
	read()
	w.options, w.exit = options, exit
}

func (w *walker) list(statements []*syntax.Stmt, s scope) string {
	for i, statement := range statements {
		inner := s
		chain, isChain := statement.Cmd.(*syntax.BinaryCmd)
		stopsScript := w.errexit && (!isChain || chain.Op == syntax.Pipe)
		if i < len(statements)-1 && !stopsScript {
			inner = s.masked()
		}
		first := len(w.commands)
		s.dir = w.statement(statement, inner)
		s = s.reachedIf(w.exit)
		if stopsScript {
			s = s.reachedIf(w.reachAfter(first, s))
		}
	}
	return s.dir
}

// reachAfter returns the reach of a statement that runs only if the commands from first on succeed.
func (w *walker) reachAfter(first int, s scope) Reach {
	reach := Maybe
	for reach > Always && w.latest[reach] <= first {
		reach--
	}
	if reach != Always && !s.decisive {
		return Maybe
	}
	return reach
}

func (w *walker) statement(statement *syntax.Stmt, s scope) string {
	s = s.redirected(statement.Redirs)
	if statement.Negated {
		s = s.masked()
	}
	if statement.Background {
		s.detached = true
		w.inSubshell(func() { w.command(statement.Cmd, s.masked()) })
		return s.dir
	}
	first := len(w.commands)
	dir := w.command(statement.Cmd, s)
	if len(statement.Redirs) > 0 {
		writeOnce(w.commands[first:], s.outputs)
	}
	if statement.Negated {
		w.latest[IfTrue] = len(w.commands)
	}
	return dir
}

func (w *walker) command(command syntax.Command, s scope) string {
	switch node := command.(type) {
	case nil: // a bare redirection
		return w.call(&syntax.CallExpr{}, s)
	case *syntax.CallExpr:
		return w.call(node, s)
	case *syntax.TestClause, *syntax.ArithmCmd:
		w.add(s.command([]string{"["}))
	case *syntax.BinaryCmd:
		return w.binary(node, s)
	case *syntax.Block:
		return w.list(node.Stmts, s)
	case *syntax.Subshell:
		w.inSubshell(func() { w.list(node.Stmts, s) })
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return w.statement(node.Stmt, s)
		}
	case *syntax.DeclClause:
		w.substitutions(node, s)
	default:
		return w.branches(node, s)
	}
	return s.dir
}

// branches reads the statements inside a condition, a loop or a function.
func (w *walker) branches(node syntax.Node, s scope) string {
	s = s.reachedIf(Maybe).masked()
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, isStatement := inner.(*syntax.Stmt)
		if isStatement {
			s.dir = w.statement(statement, s)
		}
		return !isStatement
	})
	return s.dir
}

// substitutions keeps the commands in "$(…)" that use git or gh, and do more than look.
func (w *walker) substitutions(node syntax.Node, s scope) {
	s.outputs = nil
	syntax.Walk(node, func(inner syntax.Node) bool {
		substitution, found := inner.(*syntax.CmdSubst)
		if !found {
			return true
		}
		var own walker
		own.list(substitution.Stmts, s.reachedIf(Maybe).masked())
		for _, c := range own.commands {
			if (c.Is("git") || c.Is("gh")) && !c.OnlyLooks() {
				w.commands = append(w.commands, c)
			}
		}
		return false
	})
}

func (w *walker) binary(node *syntax.BinaryCmd, s scope) string {
	first := len(w.commands)
	switch node.Op {
	case syntax.AndStmt:
		s.dir = w.statement(node.X, s)
		return w.statement(node.Y, s.reachedIf(w.reachAfter(first, s)))
	case syntax.OrStmt:
		s.dir = w.statement(node.X, s.masked())
		second := len(w.commands)
		dir := w.statement(node.Y, s.reachedIf(Maybe).masked())
		if s.reach == Always && s.decisive && second > first && isPlainChain(node.X) && isPlainChain(node.Y) {
			markAlternative(w.commands[second-1], w.commands[second:])
		}
		return dir
	default:
		left := s
		left.decisive = s.decisive && w.pipefail
		s.piped = true
		w.inSubshell(func() { w.statement(node.X, left) })
		w.inSubshell(func() { w.statement(node.Y, s) })
		return s.dir
	}
}

// isPlainChain reports whether a statement is only simple commands joined by "&&", in parentheses or not.
func isPlainChain(statement *syntax.Stmt) bool {
	if statement.Negated || statement.Background {
		return false
	}
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return true
	case *syntax.BinaryCmd:
		return node.Op == syntax.AndStmt && isPlainChain(node.X) && isPlainChain(node.Y)
	case *syntax.Subshell:
		return len(node.Stmts) == 1 && isPlainChain(node.Stmts[0])
	}
	return false
}

// markAlternative notes the words of an echo in the commands that run if it does not, as far as they cannot fail in silence.
func markAlternative(echo Command, instead []Command) {
	if !echo.Is("echo") || len(echo.Words) != 2 || len(echo.Outputs) > 0 || !IsLiteral(echo.Words[1]) || strings.Contains(echo.Words[1], `\`) {
		return
	}
	for i := range instead {
		instead[i].Unless = echo.Words[1]
		if !instead[i].Is("echo") && !instead[i].Is("printf") {
			return
		}
	}
}

func (w *walker) call(node *syntax.CallExpr, s scope) string {
	w.substitutions(node, s)
	c := s.simpleCommand(node)
	if inner, wraps := InnerScript(c.Words); wraps {
		s.dir = c.Dir
		w.inSubshell(func() { w.script(inner, s) })
		return s.dir
	}
	if len(c.Words) == 0 && len(c.Outputs) == 0 {
		return s.dir
	}
	w.add(c)
	switch c.Program() {
	case "set":
		w.set(c.Words[1:])
	case "exit", "return":
		if len(c.Words) == 2 && IsLiteral(c.Words[1]) && c.Words[1] != "0" && c.Reach != Always {
			w.exit = max(w.exit, IfTrue)
		} else {
			w.exit = Maybe
		}
	case "cd", "pushd", "popd":
		return c.target()
	}
	return s.dir
}

func (w *walker) add(c Command) {
	w.commands = append(w.commands, c)
	w.latest[c.guards()] = len(w.commands)
}

// set applies the arguments of the command of that name.
func (o *options) set(words []string) {
	for i, word := range words {
		if !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+") {
			continue
		}
		named := words[i+1 : min(i+2, len(words))]
		if strings.Contains(word, "e") || slices.Contains(named, "errexit") {
			o.errexit = word[0] == '-'
		}
		if slices.Contains(named, "pipefail") {
			o.pipefail = word[0] == '-'
		}
	}
}
