package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// command returns the command that some words make in s.
func (s scope) command(words []string) Command {
	return Command{
		Words: words, Outputs: s.outputs, Dir: s.dir,
		Reach: s.reach, Decisive: s.decisive, Piped: s.piped, Detached: s.detached, Muted: s.muted,
	}
}

func (s scope) simpleCommand(node *syntax.CallExpr) Command {
	c := s.command(make([]string, len(node.Args)))
	for i, word := range node.Args {
		c.Words[i] = literal(word.Parts, false)
	}
	for _, assign := range node.Assigns {
		if assign.Name != nil && assign.Value != nil {
			c.Env = append(c.Env, assign.Name.Value+"="+literal(assign.Value.Parts, false))
		}
	}
	c.dropWrappers()
	return c
}

// redirected returns s for a statement with those redirections.
func (s scope) redirected(redirections []*syntax.Redirect) scope {
	var outputs []string
	for _, r := range redirections {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if r.N == nil || r.N.Value == "1" {
				outputs = append(outputs, literal(r.Word.Parts, false))
			}
			s.muted = s.muted || r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.N != nil && r.N.Value == "2"
		case syntax.DplOut: // as in "> log 2>&1"
			s.muted = s.muted || len(outputs) > 0
		default:
		}
	}
	if outputs != nil {
		s.outputs = outputs
	}
	return s
}

var unescaper = strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")", `\[`, "[", `\]`, "]", `\#`, "#", `\&`, "&", `\'`, "'")

// literal returns a word without its quotes. An expansion becomes "$". Other backslashes
// stay, as they may be those of a Windows path.
func literal(parts []syntax.WordPart, quoted bool) string {
	if len(parts) != 1 {
		var b strings.Builder
		for i := range parts {
			b.WriteString(literal(parts[i:i+1], quoted))
		}
		return b.String()
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		if quoted || !strings.Contains(part.Value, `\`) {
			return part.Value
		}
		return unescaper.Replace(part.Value)
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return literal(part.Parts, true)
	}
	return "$"
}

// wrappers are the programs that only run the rest of the line.
var wrappers = strings.Fields("sudo env time timeout gtimeout nohup nice exec stdbuf xvfb-run npx bunx uvx")

// environments run what follows "--" with their tools or their variables.
var environments = []string{"mise exec", "mise x", "doppler run", "op run", "infisical run"}

// dropWrappers takes those programs and their options off the front of c.
func (c *Command) dropWrappers() {
	if at := slices.Index(c.Words, "--"); at > 1 && at+1 < len(c.Words) && slices.Contains(environments, c.Words[0]+" "+c.Words[1]) {
		if slices.Contains(c.Words[:at], "-C") || slices.Contains(c.Words[:at], "--cd") {
			c.Dir = Unknown
		}
		c.Words = c.Words[at+1:]
	}
	for len(c.Words) > 1 && (slices.Contains(wrappers, c.Words[0]) || c.Words[0] == "command" && !strings.HasPrefix(c.Words[1], "-")) {
		c.Limited = c.Limited || strings.HasSuffix(c.Words[0], "timeout")
		c.Words = c.Words[1:]
		for len(c.Words) > 1 && c.dropOption() {
			c.Words = c.Words[1:]
		}
	}
}

// dropOption notes what the first word does, and reports whether it is a wrapper's option.
func (c *Command) dropOption() bool {
	switch word := c.Words[0]; {
	case strings.HasPrefix(word, "--chdir") || strings.HasPrefix(word, "-C"):
		c.Dir = Unknown
	case len(c.Words) > 2 && slices.Contains([]string{"-u", "-s", "--signal", "--from", "--with"}, word):
		c.Words = c.Words[1:]
	case strings.IndexAny(word, "-0123456789") == 0:
	case strings.Contains(word, "="):
		c.Env = append(c.Env, word)
	default:
		return false
	}
	return true
}

// writeOnce leaves the outputs of a block to the first of its commands that writes text,
// since the block writes them once.
func writeOnce(block []Command, outputs []string) {
	written := false
	for i := range block {
		if c := &block[i]; c.HandlesText() && slices.Equal(c.Outputs, outputs) {
			if written {
				c.Outputs = nil
			}
			written = true
		}
	}
}
