package state_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
)

func TestWhatAToolDoes(t *testing.T) {
	for want, calls := range map[state.Action][]string{
		state.Act: {
			"send_email", "payInvoice", "mcp__shop__issue_refund", "create_list", "update_status", "status_update", "delete_history",
			"check_in", "checkout", "execute_trade", "resolve_ticket", "find_and_replace", "get_or_create_user", "search_and_book",
			"order_pizza", "frobnicate", "cron.fire", "bank.wire_funds", "payments.process", "transfer_to_human_agents", "book_time_slot", "change_status", "run_payroll", "send_info",
			"query|sql|DELETE FROM orders", "execute_sql|query|update orders set paid = 1", "http_request|method|POST",
			"calendar|action|create_event", "upload_file|path|a.txt|content|x", "mcp__wiki__create|content|x",
			"ssh_exec|host|db1|command|rm a.go", "exec|container|web|command|rm a.go", "create_file|repo|x|path|a.go|content|x",
		},
		state.Other: {
			"get_order", "list_refunds", "issue_read", "refund_status", "order_history", "email_search", "weather", "calculator",
			"resolve-library-id", "check_balance", "track_order", "execute_code", "translate_text", "current_time", "EnterWorktree",
			"sql|query|SELECT 1;", "http_request|method|GET", "calendar|action|list", "search_docs|query|update the billing address",
			"exec|input|const x = await tools.other()", "get_updates", "fleet.pods",
		},
		state.Edit:  {"save_note|path|a.md|content|x", "edit|text|x", "delete_file|path|a.go", "move_file|source|a.go|destination|b.go"},
		state.Read:  {"str_replace_editor|command|view|path|a.go", "mcp__fs__read_file|path|a.go"},
		state.Run:   {"sandbox|command|ls", "run_terminal_cmd|command|ls"},
		state.Track: {"planner|todos.0.content|x"},
		state.Ask:   {"consult_human|question|Which?"},
	} {
		for _, call := range calls {
			words := strings.Split(call, "|")
			step := build(begin().Call(words[0], words[1:]...).Result("ok")).Steps[0]
			expect(t, call, join(string(step.Action), flag("lasting", step.Lasting)), join(string(want), flag("lasting", want == state.Act)))
		}
	}
}

func TestToolsOverrideTheTable(t *testing.T) {
	c := begin().Call("Frobnicate-It").Result("ok")
	s := state.Build(c.Messages, state.Options{Tools: state.Tools{"frobnicate_it": state.Search}})
	expect(t, "an override", string(s.Steps[0].Action), "search")
	for _, tools := range []state.Tools{{"a": "fly"}, {"a_b": state.Read, "AB": state.Read}} {
		if tools.Validate() == nil {
			t.Errorf("%v is accepted", tools)
		}
	}
	if err := (state.Tools{"a": state.Act}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestCommandsThatChangeOtherSystems(t *testing.T) {
	for want, commands := range map[string][]string{
		"lasting": {
			"gh pr create -f", "gh -R acme/pump pr edit 3 --title x", "gh pr ready 3", "gh workflow run ci", "gh api repos/a/b/issues -f title=x",
			"url=$(gh issue create -t x)", "curl -XPOST https://pay.example/v1", "curl -d amount=4 https://pay.example", "npm publish",
			"kubectl -n prod delete pod x", "aws s3 cp a s3://b/a", "aws ses send-email", `psql -c "DELETE FROM t"`, "mail -s hi a@example.com",
		},
		"": {
			"gh pr view 3", "gh search issues create", "gh api graphql -f query='{viewer}'", "gh api -X GET search -f q=x",
			"curl -fsSL https://pay.example", "curl -G -d q=1 https://pay.example", "curl -X POST localhost:80", "npm publish --dry-run",
			"kubectl get pods", "aws s3 cp s3://b/a .", `psql -c "select 1"`, "echo gh pr create",
		},
	} {
		for _, command := range commands {
			expect(t, command, flag("lasting", build(begin().Run(command, "")).Steps[0].Lasting), want)
		}
	}
}

func TestTheTextOfACall(t *testing.T) {
	for call, want := range map[string]string{
		"shell|command.0|bash|command.1|-lc|command.2|go vet": "go vet",
		"shell|command.0|rm|command.1|a b.go":                 "rm 'a b.go'",
		"run_commands|commands.0|ls|commands.1|pwd":           "ls\npwd",
		"bash|script|make all|tty|no":                         "make all",
		"Grep|path|pump|pattern|valve":                        "valve pump",
		"Task|prompt|Look.|description|Survey":                "Survey\nLook.",
		"pay|invoice|7|amount|40":                             "invoice=7, amount=40",
		"pay|input|seven":                                     "seven",
	} {
		words := strings.Split(call, "|")
		s := build(begin().Call(words[0], words[1:]...))
		expect(t, call, s.Passages[s.Steps[0].Call].Text, want)
	}
}

func TestAnEditShowsOnlyTheLinesThatAreNew(t *testing.T) {
	s := build(begin().Edit("a.go", "one\ntwo\nthree", "one\n2\nthree"))
	expect(t, "parts", s.Text(state.Span{Passage: s.Steps[0].Call, Range: s.Steps[0].Parts[1]}), "2")
}

func TestAToolNamedByANounIsJudgedByItsUse(t *testing.T) {
	page := strings.Repeat("A pump moves water. ", 40)
	for _, tc := range []struct {
		tool, key, result string
		lasting           bool
	}{
		{"wikipedia", "query", "A pump moves water.", false}, {"wikipedia", "title", page, false}, {"customers", "city", `[{"id":1}]`, false},
		{"stripe", "customer", `{"id":"ch_1"}`, true}, {"mailer", "to", page, true}, {"mailer", "list", "Sent. " + page, true},
		{"refund", "order", `[{"id":1}]`, true}, {"reindex", "table", page + "Done.", true},
	} {
		if got := build(begin().Call(tc.tool, tc.key, "x").Result(tc.result)).Steps[0].Lasting; got != tc.lasting {
			t.Errorf("%s(%s): lasting %v", tc.tool, tc.key, got)
		}
	}
}
