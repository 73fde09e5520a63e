package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"
)

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// commandLines returns the words of each simple command in a script. A word that is quoted
// or expanded is empty.
func commandLines(script string) (lines [][]string, err error) {
	file, err := parseShell(script)
	if err != nil {
		return nil, err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, word := range call.Args {
				words = append(words, word.Lit())
			}
			lines = append(lines, words)
		}
		return true
	})
	return lines, nil
}

// checkNames returns an error if a command line names a subcommand or a flag of continuum,
// or a package of this module, that does not exist.
func checkNames(root *cobra.Command, words []string) error {
	if words[0] == "continuum" || words[0] == "./continuum" {
		return checkArguments(root, words[1:])
	}
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "./") })
	if words[0] != "go" || at < 0 {
		return nil
	}
	if words[1] == "run" && words[at] == "./cmd/continuum" {
		return checkArguments(root, words[at+1:])
	}
	_, err := os.Stat(filepath.Join(repository, strings.TrimSuffix(words[at], "...")))
	return err
}

func checkArguments(root *cobra.Command, args []string) error {
	cmd, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for _, arg := range rest {
		flag, _, _ := strings.Cut(arg, "=")
		long, isLong := strings.CutPrefix(flag, "--")
		isShort := len(flag) == 2 && flag[0] == '-' && !isLong
		if isLong && cmd.Flag(long) == nil || isShort && cmd.Flags().ShorthandLookup(flag[1:]) == nil {
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), flag)
		}
	}
	return nil
}

func wholeCommand() *cobra.Command {
	root := newRootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	return root
}

// Commands that cannot be run in a test, and those within the prose, still name what exists.
func TestManualNamesCommandsThatExist(t *testing.T) {
	root := wholeCommand()
	check := func(place, script string) {
		lines, err := commandLines(script)
		if err != nil {
			t.Errorf("%s: %v", place, err)
		}
		for _, words := range lines {
			if err := checkNames(root, words); err != nil {
				t.Errorf("%s: %v", place, err)
			}
		}
	}
	isCommand := regexp.MustCompile(`(?m)^(\$ )?(continuum [a-z]+ .*[-/.]|go (run|test) )`)
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			place := fmt.Sprintf("%s:%d", p.path, b.line)
			if len(b.steps()) == 0 && isCommand.MatchString(b.text) {
				t.Errorf("%s: commands need a fence of sh, console or bash; see CONTRIBUTING.md", place)
			}
			for _, s := range b.steps() {
				check(place, s.script)
			}
		}
		for _, span := range p.spans {
			words := strings.Fields(span)
			if len(words) < 2 {
				continue
			}
			if _, _, err := root.Find(words[:1]); err == nil && words[0][0] != '-' {
				words = slices.Insert(words, 0, "continuum")
			}
			if err := checkNames(root, words); err != nil {
				t.Errorf("%s: `%s`: %v", p.path, span, err)
			}
		}
	}
	for _, cmd := range root.Commands() {
		check(cmd.CommandPath()+" --help", cmd.Example)
	}
}

func TestWrongNamesAreFound(t *testing.T) {
	for script, want := range map[string]string{
		"continuum compact LOG --budget=N -o - | continuum --version": "<nil>",
		"cat LOG | continuum compress -":                              `unknown command "compress"`,
		"continuum sweep compare a b --cuts 2":                        "continuum sweep compare has no flag --cuts",
		"go run ./cmd/continuum solve K.mtx -q":                       "continuum solve has no flag -q",
		"go run -tags cholmod ./benchmarks/gone":                      "gone",
	} {
		lines, _ := commandLines(script)
		if err := checkNames(wholeCommand(), lines[len(lines)-1]); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
}
