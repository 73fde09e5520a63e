package atoms

import (
	"strings"
	"testing"
)

func TestRulesAreToldByTheirWording(t *testing.T) {
	const wordings = `Never push to main.
		Fix the header, and don't touch the footer.
		No force pushes.
		No changes to the public API, please.
		Zero new dependencies.
		Only edit files under src/.
		Use pnpm, not npm.
		Tabs, not spaces.
		ASCII only.
		Leave the lockfile alone.
		The vendor folder is not to be touched.
		Everything in legacy/ stays as it is.
		Production is out of bounds.
		Migrations need my approval.
		Every new endpoint needs a test.
		All timestamps should be UTC.
		Keep functions under forty lines.
		Run the tests before committing.
		Run the linter before every commit.
		Check with me first if the schema changes.
		I'd like you to ask before deleting files.
		I don't want you touching the CI config.
		I would rather have small commits.
		Could you please not reformat my files?
		Stop adding docstrings.
		Nobody merges on Fridays.
		Under no circumstances restart the database.
		Make sure we do not break the old clients.
		Let's not add a cache.
		Reply in German.
		Steer clear of the billing code.
		The schema is frozen.
		You may not install packages.
		Rule: one change a commit.
		Wait for my go-ahead to deploy.
		Next time, show me the diff.
		I'm not a fan of default exports.
		We write commit messages in English.
		Use plain words.
		Maybe use the other client instead?
		Is it done? Be more careful with the wording.
		Mocks are a bad idea.
		No, floating tags are not a good idea.
		The permission prompts are annoying.
		Why do you keep adding comments?
		I told you to run the linter.
		Can we avoid new dependencies?
		Let's avoid global state.
		IMPORTANT: run the agents in parallel.
		以后提交信息都用英文。
		Nunca borres los registros.`
	for rule := range strings.Lines(wordings) {
		if !laysDownRule(strings.TrimSpace(rule), noDoubt) {
			t.Errorf("no rule: %s", strings.TrimSpace(rule))
		}
	}
}

func TestTasksReportsAndQuestionsAreNoRules(t *testing.T) {
	const wordings = `Rename the exporter.
		No tests found.
		No, the other file.
		Never mind.
		I don't know why it fails.
		Don't we need a lock here?
		Must the cache be cleared?
		It starts empty and never receives events.
		The build ran twice and never passed.
		You should be able to log in with the test account.
		We can't know that until it runs.
		We need to fix all of these.
		Stop the server.
		All packages can use it.
		The script was blocked for a disallowed type.
		shouldn't the port be a number
		Only implement step 4.
		Use the debugger to find it.
		Use that one.
		They use a queue rather than a table.
		It is cached, so we don't need the index.
		We don't want a second banner.
		It should not crash on that.
		I don't like this one.
		That may not clear the cache.
		I still get a lock, no error message.
		You should get a mail soon.
		我再决定要不要展开。
		Shorten this: "Visitors must show a badge at the desk before they enter any of the halls".`
	for statement := range strings.Lines(wordings) {
		if laysDownRule(strings.TrimSpace(statement), noDoubt) {
			t.Errorf("a rule: %s", strings.TrimSpace(statement))
		}
	}
}

func TestAPasteNeedsAPlainerOrder(t *testing.T) {
	for statement, most := range map[string]doubt{
		"The handler must return early.":     noDoubt,
		"From now on, squash your commits.":  mayBePaste,
		"It is slow, so do not call it.":     mayBePaste,
		"## Constraints":                     likelyPaste,
		"**Non-goals**":                      likelyPaste,
		"## Rule engine":                     mayBePaste,
		"Never call it from the main thread": likelyPaste,
	} {
		for d := range likelyPaste + 1 {
			if got := laysDownRule(statement, d); got != (d <= most) {
				t.Errorf("%q under doubt %d: %v", statement, d, got)
			}
		}
	}
}

func TestABanThatWentWithATaskRunsOut(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Fix them all, but don't commit.", "Add and commit the changes."}:      true,
		{"Don't push yet.", "You can push now."}:                                true,
		{"Never push to main.", "Push the branch."}:                             false,
		{"Fix it, but don't push to main.", "Push the branch."}:                 false,
		{"Fix it, but don't touch the footer.", "Check how the footer looks."}:  false,
		{"Fix them all, but don't commit.", "Add the test, and do not commit."}: false,
	} {
		if got := runsOut(pair[0], pair[1]); got != want {
			t.Errorf("%q: %v", pair, got)
		}
	}
}
