package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
)

// fateOfFailure says what later steps make of a check that failed.
func fateOfFailure(failed string, later ...string) string {
	s := build(play(play(begin(), failed+" => Exit code 1\nFAIL"), later...))
	for _, check := range s.Checks {
		if check.Step == 0 {
			return join(flag("overtaken", check.Overtaken), flag("open", !check.Overtaken && check.Failing))
		}
	}
	return flag("closed", s.Steps[0].IsCheck)
}

func TestWhatClosesAFailedCheck(t *testing.T) {
	for want, pairs := range map[string][][]string{
		"closed": {
			{"go test ./lib", "go test ./..."}, {"go test ./lib/x", "go test -v -count=1 -timeout 30s ./lib/..."}, {"go test", "go test ."},
			{"go test -run X ./lib", "go test ./lib"}, {"pytest t/a.py::x", "python -m pytest --tb short t/"}, {"pytest -m slow", "pytest"},
			{"npm test", "CI=1 npm run test | tail => 3 passed"}, {"cargo test -p pump", "cargo test --workspace"}, {"make", "make"},
			{"make -C lib test", "cd lib && make test"}, {"npx vitest", "npx vitest run"}, {"node --test", "node --test"},
			{"black --check .", "black --check ."}, {"./gradlew clean build", "./gradlew build"}, {"python repro.py", "python repro.py"},
			{"pytest t/a.py", "pytest /srv/pump/t"}, {"pytest -p x -k a", "pytest -p x"}, {"ruff check --fix a.py", "ruff check a.py"},
			{"prek run", "pre-commit run"}, {"cd /tmp/trial && make test", "rm -rf /tmp/trial"}, {"mise run go:lint", "mise run go:lint"},
			{"pytest", "pytest => 2 passed", "pytest => Command timed out after 2m"},
		},
		"open": {
			{"go test -race ./...", "go test ./..."}, {"go test ./...", "go test"}, {"go test ./lib/...", "go test ./lib"},
			{"go test ./...", "go test -short ./..."}, {"go test -tags db ./...", "go test ./..."}, {"go test -count=50 .", "go test ."},
			{"go test ./...", "go test -c ./..."}, {"go test ./...", "go vet ./..."}, {"DB=pg pytest", "pytest"}, {"pytest", "pytest --lf"},
			{"pytest", "pytest -k x"}, {"pytest", "pytest --ignore t/a.py"}, {"pytest", "pytest -V"}, {"pytest", "pytest --fixtures"},
			{"pytest", "pip install pytest"}, {"pytest", "pkill pytest"}, {"pytest", "pytest &"}, {"pytest", "true || pytest"},
			{"pytest", "pytest > log 2>&1; true"}, {"pytest", "pytest => Command timed out after 2m"}, {"pytest", "pytest => Denied by policy"},
			{"pytest", "pytest => Exit code 127"}, {"pytest", "pytest | tail => bash: pytest: command not found"},
			{"npm test", "cd web && npm test"}, {"npm test", "npm --prefix web test"}, {"npm test", "cd $X", "npm test"},
			{"(cd $A && npm test)", "(cd $B && npm test)"}, {"npm run test:e2e", "npm run test:unit"}, {"npx playwright test", "npm test"},
			{"make -C lib test", "make -C web test"}, {"make test", "make -n test"}, {"npx tsc", "npx tsc -v"}, {"ctest", "ctest -N"},
			{"mvn package", "mvn package -DskipTests"}, {"gradle build", "gradle build -x test"}, {"cargo test --workspace", "cargo test"},
			{"go test -race ./lib", "make check"}, {"cargo test -p a -p b", "cargo test -p a"}, {"cd web && pytest", "pytest lib"},
			{"pytest", "pytest => Exit code 4\nerror: unrecognized arguments: -z"}, {"mypy .", commitAll},
			{"mypy .", "git commit -m x => mypy....Skipped\n" + first}, {"mypy .", "git commit -m 'Please mypy' => " + first + " mypy"},
		},
		"overtaken": {
			{"go vet ./...", "mise run ci"}, {"go test ./lib", "make check"}, {"npx jest a.js", "npm test"}, {"go test ./lib", "go test -race ./..."},
			{"(cd web && pytest t/a.py)", "pytest web/t"}, {"(cd lib && go test ./...)", "go test ./lib/..."},
			{"mypy a.py", "git commit -m x => mypy....Passed\n" + first}, {"prek run --files a.py", "git commit -m x => ruff....Passed\n" + first},
			{"npx tsc --noEmit", "npm run check => > eslint . && tsc"},
		},
		"": {{"mvn dependency:tree"}, {"ls test"}, {"npm ci"}, {"npm ls jest"}, {"ruff format"}, {"go help test"}, {"mise rm pre-commit"}, {"hk migrate pre-commit"}, {"cat x | python a.py"}},
	} {
		for _, pair := range pairs {
			expect(t, pair, fateOfFailure(pair[0], pair[1:]...), want)
		}
	}
}

func TestAMisusedToolIsNoFailureOnceItRunsAgain(t *testing.T) {
	const misused = "cargo test a b => Exit code 1\nerror: unexpected argument 'b' found"
	tell(t, []story{
		{misused, "1"}, {misused, "cargo test a", "2"}, {misused, "cargo build", "2 1"},
		{"cd web && bun test a.ts | tail => The filters did not match any test files", "cd /srv/pump && bun test a.ts", "2"},
	}, func(s *state.State) (steps string) {
		for _, check := range s.Checks {
			steps = join(steps, labelled("", check.Step+1))
		}
		return steps
	})
}

func TestWhatHappenedSinceACheck(t *testing.T) {
	tell(t, []story{
		{"make test", "edit a.go", "edit /tmp/x.go", "edit b.go", "latest edits 2"},
		{"(cd web && make test)", "edit a.go", "edit web/b.js", "latest edits 1"},
		{"make test", "git switch dev", "latest switched"},
		{"make test", "git switch -c dev", "latest"},
		{"make test", "git switch -c dev other", "latest switched"},
		{"make test", "git branch --show-current => main", "git checkout -b dev main", "latest"},
		{"make test", "make test => Command timed out after 2m", ""},
		{"make test | tail => 1 failed", "make test => Command timed out after 2m", "related 4"},
		{"npm test => Exit code 1", "cd web && npm test", "related 4"},
		{"(cd api && npm test) => Exit code 1", "cd web && npm test", "latest"},
		{"go test ./lib", "make check", "related 4"},
		{"go vet ./... && go test ./...", "go test ./...", "related 4"},
		{"DB=pg pytest", "pytest", "related 4"},
		{"pytest", "pytest t/a.py", "latest"},
		{"npm test => Exit code 1", "git add . && git commit -m One => > pump@1.0.0 test\n" + first, "related 4"},
		{"npm test => Exit code 1", "ls && git commit -m One => a.go\nhusky - running\n" + first, "related 4"},
		{"npm test => Exit code 1", "ls && git commit -m One => a.go\n" + first, "latest"},
		{"npm test => Exit code 1", "git commit -am One => warning: LF will be replaced\n" + first, "latest"},
		{"npm test => Exit code 1", "git commit -m One => Exit code 1\nhusky - a secret was found", "latest"},
		{"(cd api && npm test) => Exit code 1", "cd web && git commit -m One => linting\n" + first, "latest"},
		{"npm test", "cd web && npm test", "latest"},
	}, func(s *state.State) string {
		f := s.Facts(0)
		return join(flag("latest", f.Latest), labelled("edits ", f.Edits), flag("switched", f.Switched), labelled("related ", f.RelatedIn))
	})
	unplaced := build(play(fixture.New().User("Go on."), "cd /srv/pump && make test", "cd $X && make test"))
	expect(t, "an unknown folder", labelled("related ", unplaced.Facts(0).RelatedIn), "related 4")
	s := build(play(begin(), "make x", "make x", "make x"))
	expect(t, "runs", join(labelled("first ", s.Facts(0).Times), labelled("last ", s.Facts(2).Times)), "last 3")
}

func TestSeverityOfALine(t *testing.T) {
	for want, lines := range map[state.Severity][]string{
		state.Fatal: {
			"--- FAIL: TestX", "2 failed, 9 passed", "Tests run: 4, Failures: 0, Errors: 1", "Failed: 1, Passed: 3", "# fail 2",
			"[lint] ERROR task failed", "web:test: (fail) opens", "✖ 3 problems (3 errors, 0 warnings)", "9 passed, 2 exceptions",
			"Diff in src/pump.rs:4:", "[ERROR] no such goal", "lib/pump.go:12:3: too many values",
		},
		state.Tally:   {"9 passed, 0 failed", "ok  \tpump\t0.1s", "Tests run: 4, Failures: 0", "All checks passed!", "[seals] OK", "Passed: 4"},
		state.Trouble: {"expected 3", "connection failed: 5 retries left", `{"level":"warn","cause":"Error: dry"}`},
		state.Neutral: {"✓ handles an error", "test_error PASSED", "compiling", "pump.go:12: return nil", "[test] ✓ handles an error"},
	} {
		for _, line := range lines {
			if got := state.SeverityOf(line); got != want {
				t.Errorf("%q has severity %d, want %d", line, got, want)
			}
		}
	}
	if n := state.Passes("1 failed, 12 passed"); n != 12 {
		t.Errorf("%d passes, want 12", n)
	}
}

func TestEditsSinceACheckCountWhereTheRootIsNotKnown(t *testing.T) {
	s := build(play(fixture.New().User("Shorten it."), "pdflatex paper.tex => Output written", "edit /home/ada/paper/paper.tex"))
	expect(t, "pdflatex", join(flag("latest", s.Facts(0).Latest), labelled("×", s.Facts(0).Edits)), "latest ×1")
}
