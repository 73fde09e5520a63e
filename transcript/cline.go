package transcript

import (
	"slices"
	"strings"
)

// clineHistory is the api_conversation_history.json of Cline, Roo Code and their forks.
// It is a list of Anthropic's messages, but calls and results may be written as text,
// and only what stands in certain tags was typed.
type clineHistory struct{}

func (clineHistory) Name() string { return Cline }

// clineTools lists the tools that may be called in XML. The first six wait for the user.
var clineTools = strings.Fields(`attempt_completion ask_followup_question plan_mode_respond plan_mode_response new_task condense
	execute_command read_file write_to_file replace_in_file apply_diff insert_content search_and_replace edit_file search_files list_files
	list_code_definition_names codebase_search browser_action use_mcp_tool access_mcp_resource web_fetch web_search switch_mode
	update_todo_list fetch_instructions load_mcp_documentation summarize_task new_rule run_slash_command use_skill use_subagents`)

func clineAsks(tool string) bool { return slices.Contains(clineTools[:6], tool) }

// Recognizes wants two signs, since people write <task> too: a tag for typed words, and
// the host's context or one of its tools.
func (clineHistory) Recognizes(in *Input) bool {
	opening := in.records[:min(len(in.records), 4)]
	framed := slices.ContainsFunc(opening, func(record value) bool {
		return slices.ContainsFunc([]string{"environment_details", "] Result:", `execute_command"`, "attempt_completion"}, func(sign string) bool {
			return strings.Contains(string(record), sign)
		})
	})
	return framed && slices.ContainsFunc(opening, func(record value) bool {
		o := record.object()
		text := plainText(o.get("content"))
		_, words, _ := cutClineWords(text)
		_, isResult := cutClineResult(text)
		return o.author("role") == "user" && (words != "" || isResult || isSummary(text))
	})
}

type clineReader struct {
	*Builder
	// pending holds the calls of the latest response that have no result.
	pending []*Call
}

func (clineHistory) Read(in *Input, b *Builder) error {
	c := clineReader{Builder: b}
	return b.readList(plainText(in.top.get("system")), func(o object) error {
		switch role := o.author("role"); {
		case o.get("isSummary").isTrue():
			b.emit(Message{Kind: Summary, Text: plainText(o.get("content"))})
		case o.get("isTruncationMarker").isTrue():
			b.emit(Message{Kind: Injected, Text: plainText(o.get("content"))})
		case role == "user":
			c.decodeUser(b.content(o.get("content")))
		case role == "assistant":
			c.decodeAssistant(b.content(o.get("content")), o)
		default:
			return b.decodeItem(o)
		}
		return nil
	})
}

func (c *clineReader) decodeAssistant(blocks content, o object) {
	text, written := cutClineCalls(blocks.joined())
	calls := slices.Concat(blocks.calls, chatCalls(o), written)
	c.emit(Message{Kind: Assistant, Text: text, Calls: calls})
	c.pending = nil
	for i := range calls {
		c.pending = append(c.pending, &calls[i])
		calls[i].Args = calls[i].args()
		// The reply to the user is the argument of a call.
		reply := slices.IndexFunc(calls[i].Args, func(a Arg) bool { return a.Key == "result" || a.Key == "response" })
		if reply >= 0 && clineAsks(calls[i].Name) {
			c.emit(Message{Kind: Assistant, Text: calls[i].Args[reply].Value})
		}
	}
}

// decodeUser emits the results in blocks, and then what was typed in or beside them.
func (c *clineReader) decodeUser(blocks content) {
	results, loose := blocks.results, []string(nil)
	for i := 0; i < len(blocks.texts); i++ {
		body, isResult := cutClineResult(blocks.texts[i])
		if !isResult {
			loose = append(loose, blocks.texts[i])
			continue
		}
		if body == "" && i+1 < len(blocks.texts) && !isClineContext(blocks.texts[i+1]) {
			i++
			body = blocks.texts[i]
		}
		results = append(results, Message{Kind: Result, Text: body})
	}
	var requests []Message
	for i, m := range results {
		tool := c.called(m.CallID).Name
		if m.CallID == "" && len(c.pending) > 0 {
			m.CallID, tool = c.pending[0].ID, c.pending[0].Name
		}
		typed := readClineResult(&m, tool)
		if typed != "" {
			requests = append(requests, Message{Kind: Request, Text: typed, MidTurn: !clineAsks(tool)})
		}
		// Words of approval may come as a result of their own, before the real one.
		if typed == "" || m.Text != "" || clineAsks(tool) || i+1 == len(results) || len(c.pending) > 1 {
			c.emit(m)
			c.pending = c.pending[min(1, len(c.pending)):]
		}
	}
	c.decodeLoose(loose, requests, blocks.images)
}

// decodeLoose emits the texts that are not results, and the requests.
func (c *clineReader) decodeLoose(texts []string, requests []Message, images []Image) {
	var hosts []string
	framed := len(c.decoded) > 0 || slices.ContainsFunc(texts, isClineContext)
	for _, text := range texts {
		c.moveTo(clinePlace(text))
		before, typed, _ := cutClineWords(text)
		switch {
		case isSummary(text):
			c.emit(Message{Kind: Summary, Text: text})
		case typed != "" && introducesWords(before):
			requests = append(requests, Message{Kind: Request, Text: typed})
		case typed != "" && framed && !isClineContext(text):
			c.note(c.record, "took for the host's, not the user's, tagged text in an unknown frame", "")
			hosts = append(hosts, text)
		case framed || strings.HasPrefix(text, "[ERROR] "):
			hosts = append(hosts, text)
		default:
			c.splitUserContent(content{texts: []string{text}}, false)
		}
	}
	if len(c.decoded)+len(requests) == 0 {
		c.emit(Message{Kind: Injected, Text: strings.Join(hosts, "\n")})
	}
	c.emit(requests...)
	last := &c.decoded[len(c.decoded)-1]
	last.Images = append(last.Images, images...)
}
