package adapter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/structural-compression/continuum/pipeline"
)

// writeClaudeCodeLog writes a long session, which ends with a compaction if the host
// has logged that already.
func writeClaudeCodeLog(t *testing.T, filler string, compacted bool) string {
	t.Helper()
	var records []object
	add := func(role, text string) object {
		record := object{"type": role, "sessionId": "s", "uuid": fmt.Sprint(len(records) + 1), "message": object{"role": role, "content": text}}
		if len(records) > 0 {
			record["parentUuid"] = fmt.Sprint(len(records))
		}
		records = append(records, record)
		return record
	}
	add("user", rule)
	for i := range 150 {
		add("assistant", fmt.Sprintf("Table %d is done. %s", i, strings.Repeat(filler, 10)))
		add("user", fmt.Sprintf("Now table %d. %s", i+1, strings.Repeat(filler, 10)))
	}
	if compacted {
		add("user", "The host's own summary.")["isCompactSummary"] = true
	}
	return writeLines(t, "it's a session.jsonl", records)
}

func TestHookFillsTheHostsRoom(t *testing.T) {
	for _, filler := range []string{"rows are slow ", "逐行写入导致导出很慢", "🐢🐢🐢🐢🐢🐢"} {
		for _, compacted := range []bool{false, true} {
			event := jsonLines(t, object{"hook_event_name": "SessionStart", "source": "compact", "transcript_path": writeClaudeCodeLog(t, filler, compacted)})
			text, err := ClaudeCodeHook(t.Context(), strings.NewReader(event), pipeline.DefaultConfig())
			if units := len(utf16.Encode([]rune(text))); err != nil || units > 10_000 || units < 7000 {
				t.Fatalf("%s, compacted %v: %d units, error %v", filler, compacted, units, err)
			}
			for _, want := range []string{rule, "Now table 150.", `it'\''s a session.jsonl' --query`} {
				if !strings.Contains(text, want) {
					t.Errorf("%s, compacted %v: no %q in\n%s", filler, compacted, want, text)
				}
			}
		}
	}
}

func TestAForkGetsItsCheckpointOnceItHasALog(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	log := filepath.Join(t.TempDir(), "fork.jsonl")
	hook := func(event object, cfg pipeline.Config) string {
		t.Helper()
		event["transcript_path"] = log
		text, err := ClaudeCodeHook(t.Context(), strings.NewReader(jsonLines(t, event)), cfg)
		if err != nil {
			t.Fatal(event, err)
		}
		return text
	}
	const focus = "table 17"
	cfg, prompt, compacted := pipeline.DefaultConfig(), object{"hook_event_name": "UserPromptSubmit"}, object{"hook_event_name": "SessionStart", "source": "compact"}
	if text := hook(object{"hook_event_name": "PreCompact", "custom_instructions": focus}, cfg); text != "" {
		t.Errorf("PreCompact prints %q, which the host would add to its instructions", text)
	}
	if text := hook(compacted, cfg); !strings.HasPrefix(text, `{"systemMessage"`) {
		t.Errorf("without a log, the user is told %q", text)
	}
	if err := os.Rename(writeClaudeCodeLog(t, "rows are slow ", true), log); err != nil {
		t.Fatal(err)
	}
	late := hook(prompt, cfg)
	if again := hook(prompt, cfg); again != "" {
		t.Errorf("a second prompt gets %.80q", again)
	}
	cfg.Focus = focus
	if want := hook(compacted, cfg); late != want || !strings.Contains(late, rule) {
		t.Errorf("the prompt gets\n%s\nwant\n%s", late, want)
	}
}
