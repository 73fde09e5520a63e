package transcript

import (
	"cmp"
	"strings"
)

// ampThread is a thread of Amp: Anthropic's blocks, but for results and summaries.
type ampThread struct{}

func (ampThread) Name() string { return Amp }

func (ampThread) Recognizes(in *Input) bool {
	return in.top.get("v") != "" && strings.HasPrefix(in.top.text("id"), "T-") ||
		in.hasBlock(func(block object) bool { return block.get("toolUseID") != "" && block.get("run") != "" })
}

func (ampThread) Read(in *Input, b *Builder) error {
	tree := in.top.get("env").get("initial", "trees").first()
	b.moveTo(Place{localPath(tree.get("uri").text()), strings.TrimPrefix(tree.get("repository", "ref").text(), "refs/heads/")})
	b.dialect = b.addAmpBlock
	for _, record := range in.records {
		o := record.object()
		if o.author("role") != "info" {
			b.addAll("", b.decodeLogged(record, o))
			continue
		}
		c := b.content(o.get("content"))
		if c.summary != "" {
			b.addCompaction(Message{Text: c.summary})
		}
		b.Add(Message{Kind: Injected, Text: c.joined()})
	}
	return nil
}

func (b *Builder) addAmpBlock(c *content, _ value, o object) bool {
	switch kind := o.text("type"); {
	case c.inner:
		return false
	case kind == "summary":
		c.summary = cmp.Or(o.get("summary").get("summary"), o.get("summary")).text()
	case kind == "text" && o.get("hidden").isTrue(): // for the model, and never shown to the user
		c.texts = append(c.texts, asHosts(o.text("text")))
	case kind == "manual_bash_invocation":
		c.texts = append(c.texts, asHosts(shellEscape(o.get("args").get("cmd").text(), b.ampResult(o.get("toolRun").object()).Text).Text))
	case kind == "tool_result" && o.get("run") != "":
		m := b.ampResult(o.get("run").object())
		m.CallID = o.text("toolUseID")
		c.results = append(c.results, m)
	default:
		return false
	}
	return true
}

func (b *Builder) ampResult(run object) Message {
	result := run.get("result", "error", "reason")
	fields := result.object()
	if text := fields.get("output", "diff", "content", "message"); text.isString() {
		result = text
	}
	m := b.output(result).result(nil)
	m.report(map[string]Ending{
		"done": Succeeded, "error": Errored, "cancelled": Interrupted, "rejected-by-user": Declined, "in-progress": Running,
	}[run.text("status")])
	m.reportExit(string(fields.get("exitCode")))
	return m
}
