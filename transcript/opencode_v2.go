package transcript

import "slices"

// openCodeMessages is the messages of the second version of OpenCode's API, which
// have a type where the first has a role and parts.
type openCodeMessages struct{}

func (openCodeMessages) Name() string { return OpenCode }

func (openCodeMessages) Recognizes(in *Input) bool {
	return in.opensWith(func(o object) bool {
		return o.get("time").get("created") != "" && o.text("type") == "user" && o.get("text").isString()
	})
}

func (openCodeMessages) Read(in *Input, b *Builder) error {
	for _, record := range in.records {
		b.record = record
		o := record.object()
		switch o.text("type") {
		case "user":
			b.splitUserContent(b.content(o.get("text")), false)
		case "synthetic":
			b.emitHosts(b.content(o.get("text")))
		case "system":
			b.emit(Message{Kind: System, Text: o.text("text")})
		case "shell":
			b.emit(shellEscape(o.text("command"), o.text("output")))
		case "assistant":
			b.emitSteps(slices.Collect(o.get("content").elements()), b.addOpenCodePart)
		case "compaction":
			b.addCompaction(Message{ID: o.text("id"), Text: o.text("summary")})
		}
		b.addAll(o.text("id"), b.take())
	}
	return nil
}
