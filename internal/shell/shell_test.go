package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/shell"
)

// each words something about every command of a script.
func each(source string, word func(shell.Command) string) string {
	var words []string
	for _, c := range shell.Parse(source).Commands {
		words = append(words, word(c))
	}
	return strings.Join(words, " ")
}

func expect(t *testing.T, cases map[string]string, observe func(source string) string) {
	t.Helper()
	for source, want := range cases {
		if got := observe(source); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	expect(t, map[string]string{
		`rm a\ b 'c d' "e$x" # f`:            "rm|a b|c d|e$",
		`cat C:\pump\a.go \(x\)`:             `cat|C:\pump\a.go|(x)`,
		"cat <<E\nrm a\nE":                   "cat",
		"sudo -u ada timeout 5 npx jest":     "jest",
		"mise x node@24 -- npx jest":         "jest",
		"A=1 env B=2 command make":           "A=1|B=2|make",
		"command -v make":                    "command|-v|make",
		"bash -lc 'a; sh -c b'":              "a b",
		"time a; x=1":                        "a",
		"export u=$(git push); v=$(git log)": "git|push",
		"echo $(date)":                       "echo|$",
		"echo 'open":                         "",
		strings.Repeat("a;", 200<<10):        "",
	}, func(source string) string {
		return each(source, func(c shell.Command) string { return strings.Join(append(c.Env, c.Words...), "|") })
	})
}

func TestReach(t *testing.T) {
	expect(t, map[string]string{
		"a; b | c":                     "always always always",
		"cd x && a && b":               "always always success",
		"a && b; c":                    "always maybe always",
		"a || b":                       "always maybe",
		"(a || b) && c":                "always maybe maybe",
		"[[ -f x ]] && a":              "always true",
		"! echo && a":                  "always true",
		"a 2>/dev/null && b":           "always true",
		"git diff --quiet && a":        "always true",
		"if a; then b; fi; c":          "maybe maybe always",
		"f() { a; }":                   "maybe",
		"a || exit 1; b":               "always maybe true",
		"a || exit; b":                 "always maybe maybe",
		"(exit 1); a":                  "always always",
		"set -ue; a; b":                "always always success",
		"(set -o errexit; cd x); a; b": "always always always always",
	}, func(source string) string {
		return each(source, func(c shell.Command) string { return []string{"always", "success", "true", "maybe"}[c.Reach] })
	})
}

func TestWhoseStatusCounts(t *testing.T) {
	expect(t, map[string]string{
		"a && b": "a b", "a; b": "- b", "a | b": "- b", "a || b": "- -", "! a": "-", "a &": "&", "{ a; b; }": "- b",
		"set -e; a; set +e; b; c": "- a set - c", "set -o pipefail; a | b": "- a b",
	}, func(source string) string {
		return each(source, func(c shell.Command) string {
			switch {
			case c.Detached:
				return "&"
			case c.Decisive:
				return c.Program()
			}
			return "-"
		})
	})
}

func TestTheFolderAtTheEnd(t *testing.T) {
	expect(t, map[string]string{
		"cd a && cd ../b/c": "b/c", "cd $x; cd /a": "/a", "cd $x; cd a": "?", "cd": "?", "cd -": "?", "pushd a; popd": "?",
		"(cd a)": "", "cd a | b": "", "cd a &": "", "{ cd a; }": "a", "a || cd b": "?", "for d in a; do cd $d; done": "?",
		strings.Repeat("cd a;", 5000): "?",
	}, func(source string) string { return shell.Parse(source).Dir })
}

func TestEffects(t *testing.T) {
	expect(t, map[string]string{
		"echo>a; cat x >>b 2>c; ls >/dev/null": "write a, write b", "{ echo; ls; } &> a": "write a", "> a": "write a", "make > a": "",
		"ls | tee -a a": "write a", "sed -Ei '' s/x/y/ a b": "change a, change b", "perl -0pi -e x a": "change a",
		"perl -pi.bak -e x a": "change a",
		"sed -n p a":          "", "sed -i": "", "perl -Mstrict -ne x a": "", "rm -rf -- -a $b 'app/[id]/c'": "remove -a, remove app/[id]/c",
		"rm *.o a[12]": "match *.o", "rm -i a": "", "git rm a": "remove a", "git rm --cached a": "", "git -C x rm a": "remove a",
		"mv a.go b.go": "move a.go b.go", "mv a.go b.go c": "move a.go c/a.go, move b.go c/b.go", "git mv a ..": "move a ../a",
		"mv a.go c": "displace a.go", "mv $a b": "", "mv -n a b": "", "cp a.go c/": "write c/a.go", "cp -r a.d b.d": "",
	}, func(source string) string {
		var effects []string
		for _, c := range shell.Parse(source).Commands {
			for _, e := range c.Effects() {
				op := []string{"write", "change", "remove", "match", "move", "displace"}[e.Op]
				effects = append(effects, strings.TrimSpace(op+" "+e.Path+" "+e.To))
			}
		}
		return strings.Join(effects, ", ")
	})
}

func TestWhatAScriptDoes(t *testing.T) {
	expect(t, map[string]string{
		"cat a | grep b | tee": "looks", "git log; git branch -a; git remote -v; git stash list": "looks", "find . -name x": "looks",
		"sed -n p a": "looks", "test -f a": "looks silent", "cd a && rm b": "silent", "sed -i s/a/b/ $f": "silent", "echo > $f": "silent",
		"rm -v a": "", "find . -delete": "", "git branch -D a": "", "git remote add a b": "", "./test": "", "make": "", "": "",
	}, func(source string) string {
		script := shell.Parse(source)
		looks, silent := map[bool]string{true: "looks "}, map[bool]string{true: "silent"}
		return strings.TrimSpace(looks[script.OnlyLooks()] + silent[script.IsSilent()])
	})
}

func TestGit(t *testing.T) {
	expect(t, map[string]string{
		"git -c a=b --no-pager -C lib commit -am x y": "commit in lib: [y] all=true m=",
		"git -C $x commit -m x":                       "commit in ?: [] all=false m=x",
		"git --work-tree=/x commit --message=a -- -b": "commit in ?: [-b] all=false m=a",
		"gitk": "",
	}, func(source string) string {
		git, isGit := shell.Parse(source).Commands[0].Git()
		if !isGit {
			return ""
		}
		return fmt.Sprintf("%s in %s: %v all=%t m=%s", git.Program(), git.Dir, git.Operands("-m"), git.Has("-a"), git.Value("-m", "--message"))
	})
	if script := shell.Parse("a; git -q push x"); !script.Runs("git", "push") || script.Runs("git", "x") {
		t.Error("Runs does not go by the first operands")
	}
}

// BenchmarkParse reads a long chain, each link of which asks about those before it.
func BenchmarkParse(b *testing.B) {
	source := strings.Repeat("cd . && ", 30000) + "a"
	for b.Loop() {
		shell.Parse(source)
	}
}
