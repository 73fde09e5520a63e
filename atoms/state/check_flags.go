package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
)

// A flagRole is what a flag does to a check.
type flagRole struct {
	flags wordSet
	// valued reports that the next word is its value, unless "=" gives one.
	valued bool
	// note records the flag with its value.
	note func(c *check, flag, value string)
}

func narrows(c *check, flag, value string) {
	if c.filters == nil {
		c.filters = map[string]string{}
	}
	c.filters[flag] += value + " "
}

func changesNothing(*check, string, string) {}

func changesMode(c *check, flag, value string) { c.modes = append(c.modes, flag+"="+value) }

// flagRoles lists the flags that are known. Any other may change the verdict.
var flagRoles = []flagRole{
	{setOf(`-run -skip -k -t -g -m --grep --filter --test-name-pattern --testNamePattern --testPathPattern -p --package --test --tests
		--bin --ignore --deselect --exclude --shard -pl -Dtest --only --select`), true, narrows},
	{setOf(`-short --lf --last-failed --sw --onlyChanged --onlyFailures --changed --lib --doc --bins -DskipTests -Dmaven.test.skip
		--only-failures`), false, narrows},
	{setOf("-tags --features --config --project --target -e"), true, changesMode},
	{setOf("-C --prefix --dir --directory --cwd --manifest-path"), true, func(c *check, _, value string) { c.dir = value }},
	{setOf("-timeout --timeout --tb --reporter --message-format --maxfail --durations -n -parallel --jobs"), true, changesNothing},
	{setOf(`-- -v -vv -vvv -q -qq -x -s -xvs -vs -sv -xq -xv -ra --verbose --quiet --silent --color --no-color --no-header --nocapture
		--no-fail-fast --run -failfast -json --bail -B --fix --write`), false, changesNothing},
	{setOf("--workspace --workspaces --all"), false, func(c *check, flag, value string) {
		c.isWide = value == ""
		if !c.isWide {
			changesMode(c, flag, value)
		}
	}},
	{setOf("-count"), true, func(c *check, flag, value string) {
		if value != "1" { // more runs catch more
			changesMode(c, flag, value)
		}
	}},
}

// cosmeticVariables change only what a check prints, or where it finds its tools.
var cosmeticVariables = setOf(`CI DEBUG NO_COLOR FORCE_COLOR TERM RUST_BACKTRACE RUST_LOG PATH PYTHONPATH PYTHONUNBUFFERED HOME TMPDIR
	GOCACHE UV_CACHE_DIR CARGO_TARGET_DIR`)

// readFlags notes the flags and the variables of a command, and returns its other words.
func (c *check) readFlags(command shell.Command) []string {
	words := []string{c.program}
	for i := 1; i < len(command.Words); i++ {
		word := command.Words[i]
		flag, value, joined := strings.Cut(word, "=")
		role := slices.IndexFunc(flagRoles, func(role flagRole) bool { return role.flags[flag] })
		switch {
		case !strings.HasPrefix(word, "-"):
			words = append(words, word)
		case word == "-m" && strings.HasPrefix(words[len(words)-1], "python"): // the module follows
		case word == "-x" && buildTools[c.program] && i+1 < len(command.Words): // a task to leave out
			i++
			narrows(c, word, command.Words[i])
		case role == None:
			c.modes = append(c.modes, word)
		default:
			if flagRoles[role].valued && !joined && i+1 < len(command.Words) {
				i++
				value = command.Words[i]
			}
			flagRoles[role].note(c, flag, value)
		}
	}
	for _, variable := range command.Env {
		if name, _, _ := strings.Cut(variable, "="); !cosmeticVariables[name] {
			c.modes = append(c.modes, variable)
		}
	}
	slices.Sort(c.modes)
	return words
}
