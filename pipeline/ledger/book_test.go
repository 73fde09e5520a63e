package ledger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func claudeCall(id string, second, input, output int, more string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"s","uuid":"u%s","timestamp":"2026-03-01T09:00:%02dZ"%s,"message":{"id":%[1]q,`+
		`"role":"assistant","content":"Done.","usage":{"input_tokens":%[4]d,"output_tokens":%[5]d}}}`, id, second, more, input, output)
}

func codexMeta(fields string) string { return `{"type":"session_meta","payload":{` + fields + `}}` }

func codexCount(total, last int) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
		`"last_token_usage":{"input_tokens":%d}}}}`, total, last)
}

func piCall(id string, input int) string {
	return fmt.Sprintf(`{"type":"message","id":%q,"message":{"role":"assistant","content":"Done.","usage":{"input":%d}}}`, id, input)
}

func TestABookCountsEachCallOnce(t *testing.T) {
	const (
		side     = `,"isSidechain":true`
		boundary = `{"type":"system","subtype":"compact_boundary","sessionId":"s","timestamp":"2026-03-01T09:00:03Z"}`
		forked   = `{"type":"queue-operation","sessionId":"f","timestamp":"2026-03-01T10:00:00Z"}`
		reply    = `{"type":"response_item","payload":{"type":"message","role":"assistant","content":"Done."}}`
		response = `{"type":"token_usage_record","payload":{"response_id":"r2","usage":{"input_tokens":20}}}`
		piHeader = `{"type":"session","timestamp":"2026-03-01T09:00:00Z"`
	)
	for _, test := range []struct {
		name string
		logs [][]string
		// want has the calls, input, output and compactions of each log.
		want string
	}{
		{"a Claude Code fork that is listed before its parent", [][]string{
			{forked, claudeCall("a", 1, 10, 1, ""), boundary, claudeCall("c", 9, 30, 1, "")},
			{claudeCall("a", 1, 10, 1, ""), claudeCall("b", 2, 20, 1, ""), boundary},
		}, "1 30 1 0, 2 30 2 1"},
		{"a subagent's call in two logs, once in mid-response", [][]string{
			{claudeCall("a", 1, 10, 1, ""), claudeCall("b", 2, 20, 9, side)},
			{claudeCall("b", 2, 20, 2, side)},
		}, "1 10 1 0, 1 20 9 0"},
		{"a subagent without a log of its own", [][]string{{claudeCall("a", 1, 10, 1, ""), claudeCall("b", 2, 20, 1, side)}}, "2 30 2 0"},
		{"a server that reuses IDs", [][]string{{claudeCall("a", 1, 10, 1, "")}, {claudeCall("a", 2, 11, 1, "")}}, "1 10 1 0, 1 11 1 0"},
		{"a Codex fork that copies", [][]string{
			{codexMeta(`"id":"f","forked_from_id":"p"`), codexMeta(`"id":"p"`), reply, codexCount(10, 10), reply, codexCount(30, 20)},
			{codexMeta(`"id":"p"`), reply, codexCount(10, 10), codexCount(10, 10)},
		}, "1 20 0 0, 1 10 0 0"},
		{"two Codex sessions that start alike", [][]string{
			{codexMeta(`"id":"p"`), reply, codexCount(10, 10)},
			{codexMeta(`"id":"q"`), reply, codexCount(10, 10)},
		}, "1 10 0 0, 1 10 0 0"},
		{"a Codex fork that inherits a total", [][]string{
			{codexMeta(`"id":"f","history_base":{}`), codexCount(10, 10), reply, response, codexCount(30, 20)},
		}, "1 20 0 0"},
		{"a pi fork, and a call that warms the cache", [][]string{
			{piHeader + `,"parentSession":"p"}`, piCall("a", 10), piCall("b", 20)},
			{piHeader + `}`, piCall("a", 10), `{"type":"usage","id":"w","usage":{"input":5}}`},
		}, "1 20 0 0, 2 15 0 0"},
	} {
		var book Book
		for _, lines := range test.logs {
			read, err := transcript.Parse([]byte(strings.Join(lines, "\n")), "log")
			if err != nil || !book.Add(read, "log") {
				t.Fatalf("%s: no activity, error %v", test.name, err)
			}
		}
		var got []string
		for _, l := range book.Ledgers() {
			got = append(got, fmt.Sprint(l.Total.Calls, l.Total.Uncached, l.Total.Output, len(l.Compactions)))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %s", test.name, got, test.want)
		}
	}
}

func TestEveryFormatSplitsItsInputAlike(t *testing.T) {
	for format, log := range map[string]string{
		transcript.Amp: `{"v":1,"id":"T-1","created":1,"messages":[{"role":"assistant","messageId":0,"content":[{"type":"text","text":"Done."}],
			"usage":{"inputTokens":1,"cacheCreationInputTokens":9,"cacheReadInputTokens":90,"outputTokens":5}}]}`,
		transcript.OpenCode: `{"info":{"id":"ses_1"},"messages":[{"info":{"role":"assistant"},"parts":[{"type":"text","text":"Done."},
			{"type":"step-finish","tokens":{"input":1,"output":5,"cache":{"write":9,"read":90}}}]}]}`,
		transcript.ATIF: `{"schema_version":"ATIF-v1.5","steps":[{"source":"agent","message":"Done.",
			"metrics":{"prompt_tokens":100,"cached_tokens":90,"completion_tokens":5}}]}`,
		transcript.LangChain: `[{"type":"ai","data":{"content":"Done.",
			"usage_metadata":{"input_tokens":100,"output_tokens":5,"input_token_details":{"cache_read":90}}}}]`,
	} {
		read, err := transcript.Parse([]byte(log), "log")
		if err != nil {
			t.Fatal(format, err)
		}
		if l := Of(read, "log"); l.Format != format || l.Total.Usage != (transcript.Usage{Uncached: 10, Cached: 90, Output: 5}) {
			t.Errorf("%s: %+v", format, l)
		}
	}
}
