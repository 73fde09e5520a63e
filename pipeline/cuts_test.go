package pipeline_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// atBudgets returns the checkpoints of a conversation at budgets from tiny to ample.
func atBudgets(t *testing.T, c *fixture.Conversation) []string {
	t.Helper()
	span, err := pipeline.Prepare(t.Context(), &c.Transcript, pipeline.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for budget := 160; budget < 2500; budget += budget / 4 {
		result, err := span.Compact(t.Context(), withBudget(budget))
		if refusal, ok := errors.AsType[*pipeline.Refusal](err); ok && refusal.Reason != pipeline.Uncertified {
			continue
		}
		if err != nil || len(result.Audit.StepsDown) > 0 {
			t.Fatalf("budget %d: %v, %+v", budget, err, result)
		}
		all = append(all, result.Text)
	}
	return all
}

// wantNeverApart demands that some checkpoint has part, and that none has it without its partner.
func wantNeverApart(t *testing.T, checkpoints []string, part, partner string) {
	t.Helper()
	shown := false
	for _, got := range checkpoints {
		if strings.Contains(got, part) {
			shown = true
			wantAll(t, got, partner)
		}
	}
	if !shown {
		t.Errorf("no checkpoint has %q", part)
	}
}

const (
	survey = "I read the scheduler one module at a time and compared each with the graphs of the last month. " +
		"The graphs agree with the logs for every weekday, and weekends follow the same curve at a lower level.\n\n"
	purge  = "Purged `shard_17` from `cold_store` with `purge_shards.sh`, which freed 412 GB on `node_eu3`."
	rotate = "Rotated the key of `ingest_worker` and restarted all twelve replicas in `zone_b`."
	steps  = "- " + rotate + "\n- " + purge + "\n"
)

func TestProseIsNeverPartedFromWhatNegatesIt(t *testing.T) {
	for _, tc := range []struct{ partner, reply string }{
		{"None of the following", "None of the following has happened so far. The order is that of the runbook.\n\n" + steps},
		{"None of the following", "None of the following has happened so far.\n\n" + rotate + "\n\n" + purge},
		{"None of the following", "None of the following has happened so far.\n\n### Keys\n\n" + rotate + "\n\n### Disks\n\n" + purge},
		{"I ran none of these", "I ran none of these steps on the cluster. Here is the order that the runbook gives:\n\n" + steps},
		{"Rejected", "## Rejected\n\n### Keys\n\n" + rotate + "\n\n### Disks\n\n" + purge},
		{"Not started", "Not started\n-----------\n\n" + rotate + "\n\n" + purge},
		{"Not done", "**Not done.**\n\n" + rotate + "\n\n" + purge},
		{"Still not done", "Still not done:\n" + rotate + "\n" + purge},
		{"Never attempted", "- Never attempted:\n  - Storage\n    - " + rotate + "\n    - " + purge},
		{"Never attempted", "- Never attempted:\n" + steps},
		{"Would have run", "| Would have run | Why |\n|---|---|\n| " + rotate + " | age |\n| " + purge + " | space |"},
		{"None of this is done", steps + "\nNone of this is done, since the window closed before I could start."},
		{"None of this is done", steps + "None of this is done."},
		{"the above", "## Disks\n\n" + purge + "\n\n## Keys\n\n" + rotate + "\n\nAll of the above is only a proposal for the next window."},
		{"I have not run these", steps + "\nThe order matters because of the locks. I have not run these against any cluster."},
		{"was reverted", purge + " That was reverted an hour later by the on-call engineer."},
		{"Do not run this", "```sh\npurge_shards.sh --store cold_store --shard shard_17\n```\n\nDo not run this before the backup ends."},
		{"not yet", "- " + purge + "\n  - not yet\n- " + rotate},
		{"never, ever", "You should never, ever\nPURGE `shard_17` from `cold_store` with `purge_shards.sh` on `node_eu3`."},
		{"以下操作都还没有执行", "以下操作都还没有执行。\n\n已经轮换了所有副本的密钥并且重启了服务。\n\n已经用 purge_shards.sh 从 cold_store 清除了 shard_17。"},
		{"以上都还没做", "1. 轮换所有副本的密钥并且重启服务\n2. 用 purge_shards.sh 从 cold_store 清除 shard_17\n\n以上都还没做，等你确认之后再开始。"},
	} {
		t.Run(tc.partner, func(t *testing.T) {
			old := fixture.New().User("Look at the cold store.").Assistant(survey + tc.reply).User("Is shard_17 in cold_store?").Work(8)
			latest := fixture.New().User("Look at the cold store.").Work(8).Assistant(survey + tc.reply + "\n\n# Graphs\n\n" + survey)
			wantNeverApart(t, append(atBudgets(t, old), atBudgets(t, latest)...), "purge_shards.sh", tc.partner)
		})
	}
}

func TestOutputIsNeverPartedFromWhatNegatesIt(t *testing.T) {
	rows := func(indent string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, "%sremoved volume vol-%04d from pool cold_store\n", indent, i)
		}
		return b.String()
	}
	for partner, output := range map[string]string{
		"DRY RUN":      "DRY RUN, no volume is touched\n\n" + rows("", 400),
		"rolled back":  rows("", 400) + "Transaction rolled back\n",
		"Not applied":  "Not applied:\n  east:\n    nothing to do here\n  west:\n" + rows("    ", 30),
		"SKIPPED":      "=== SKIPPED ===\n" + rows("", 30),
		"will NOT run": strings.Repeat("scanning another pool of the cluster\n", 200) + "These steps will NOT run:\n" + rows("  ", 150),
	} {
		t.Run(partner, func(t *testing.T) {
			c := fixture.New().User("Clean up the volumes in cold_store.").Work(8).Run("volumes prune", output)
			wantNeverApart(t, atBudgets(t, c), "removed volume", partner)
		})
	}
}

func TestNoQuoteIsCutInsideAWord(t *testing.T) {
	words := strings.Fields("unsafe can't wouldn’t irreversible небезопасно überprüft disallow_all x86 4096 impossible")
	known := map[string]bool{"text": true} // the name of the argument
	for _, word := range words {
		known[word] = true
	}
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		gaps := []string{" ", ", ", ". ", "\n", "/", ";", "=", "\n\n- "}[r.IntN(5):][:1+r.IntN(4)]
		some := func() string {
			var b strings.Builder
			for range 1 + r.IntN(1<<(3+r.IntN(8))) {
				b.WriteString(words[r.IntN(len(words))] + gaps[r.IntN(len(gaps))])
			}
			return b.String()
		}
		c := fixture.New()
		for range 8 {
			c.User(some()).Run(some(), some()).Call("notify", "text", some()).Result(some()).Assistant(some())
		}
		doc, _, err := checkpoint.Parse(text(t, c, 700+r.IntN(2000)))
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range doc.Entries {
			for word := range strings.FieldsFuncSeq(e.Text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",./;=-…", r) }) {
				if !known[word] {
					t.Fatalf("seed %d: message %d is cut to %q", seed, e.Seq, word)
				}
			}
		}
	}
}
