package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
)

func TestAFailureIsToldByItsCause(t *testing.T) {
	padding := numberedLines("step %d of the run is under way", 8)
	for _, c := range []struct{ output, shown, alsoShown, left string }{
		{"BAD INPUT ERRORS\n  ✓ rejects a blank\n12 passed\n[warn] docs/seals.md\n[warn] Code style issues found in the above file.", "seals.md", "above", "BAD INPUT"},
		{"Expected errors\n12 passed\nThe seals are stale", "stale", "stale", "Expected errors"},
		{"error: failed to publish\n\nCaused by:\n  the token has expired\n" + padding, "to publish", "expired", "step 5"},
		{"FAIL: test_seal\nTraceback (most recent call last):\n  File \"t.py\"\nKeyError: 'seal'\nFAILED (failures=1)", "test_seal", "KeyError", "t.py"},
		{"flake8.......Failed\n- hook id: flake8\n- exit code: 1\n\npump.py:3:1: E302 two lines", "flake8", "E302", "hook id"},
		{"a.ts(1,2): error TS1: x\nb.ts(1,2): error TS2: y\nc.ts(3,4): error TS3: z\nnpm error code 2", "a.ts", "c.ts", "npm error"},
		{"(fail) leaks\n 80 pass\n 1 fail\n 99 expect() calls\nerror: script exited", "1 fail", "80 pass", "expect()"},
	} {
		got := offerOf(t, failedRun(fixture.New().User("Check it."), "make check", padding+c.output).Work(4))
		got.has("make check").brings(c.shown, c.alsoShown).without(c.left)
	}
	got := offerOf(t, failedRun(fixture.New().User("Check it."), "make check", "Unknown target: seals\n"+padding).Work(4))
	got.has("make check").brings("Unknown target")
}

func TestAPassIsToldByItsVerdictAndNotByWhatTrailsIt(t *testing.T) {
	padding := numberedLines("step %d of the run is under way", 8)
	for output, shown := range map[string]string{
		" Tasks: 7 successful, 7 total\nTRAILS: 1.9s":                     "7 successful",
		"ℹ pass 56\nℹ fail 0\nℹ TRAILS 0":                                 "pass 56",
		"mypy.......Passed\nTRAILS.....(no files)Skipped":                 "mypy",
		"TRAILS\nwrote dist/pump.js\nTRAILS\n}":                           "pump.js",
		`{"level":"error","cause":"Error: TRAILS"}` + "\nTests 27 passed": "27 passed",
	} {
		offerOf(t, fixture.New().User("Check it.").Run("make check", padding+output).Work(4)).has("make check").brings(shown).without("TRAILS")
	}
}

func TestALineOfOutputBringsTheVerdictThatFollowsIt(t *testing.T) {
	for output, ending := range map[string]string{
		"Starting the survey of seals\nResults: 34 passed, 1 failed\n=====": "1 failed",
		"Starting the survey of seals\n[survey] OK":                         "OK",
		"Starting: unable to find the image locally\nPulled\n131072 126":    "131072",
	} {
		offerOf(t, fixture.New().User("Survey it.").Run("./survey", output).Work(4)).has("Starting").brings(ending)
	}
}
