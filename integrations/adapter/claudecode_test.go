package adapter

import (
	"fmt"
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
