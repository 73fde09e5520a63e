package transcript

import (
	"cmp"
	"slices"
	"strings"
)

// geminiContents is the contents of a request to the Gemini API, in either of its
// spellings of keys.
type geminiContents struct{}

func (geminiContents) Name() string { return Gemini }

func (geminiContents) Recognizes(in *Input) bool {
	return in.hasMessage(func(o object) bool { return o.get("parts") != "" && o.get("content") == "" })
}

func (geminiContents) Read(in *Input, b *Builder) error {
	b.dialect = b.addGeminiPart
	system := cmp.Or(in.top.get("systemInstruction", "system_instruction"), in.top.get("config").object().get("systemInstruction", "system_instruction"))
	return b.readList(plainText(cmp.Or(system.get("parts"), system)), func(o object) error {
		if !o.has("parts") && o.author("role") != "model" {
			return unknownFormat(`expected a message with "parts"`)
		}
		return b.decodeGemini(cmp.Or(o.author("role"), "user"), o.get("parts"))
	})
}

func (b *Builder) decodeGemini(role string, parts value) error {
	c := b.content(parts)
	// Gemini CLI appends the files that a request mentions.
	const references = "--- Content from referenced files ---"
	for i, text := range c.texts {
		if at := strings.Index(text, references); at >= 0 && role == "user" {
			files := text[at:] + strings.Join(c.texts[i+1:], "\n")
			c.texts = append(c.texts[:i], strings.TrimSpace(text[:at]), asHosts(files))
			c.foreign = slices.DeleteFunc(c.foreign, func(index int) bool { return index > i })
			break
		}
	}
	return b.decodeRole(role, c, nil)
}

func (b *Builder) addGeminiPart(c *content, part value, o object) bool {
	call := o.get("functionCall", "function_call").object()
	response := o.get("functionResponse", "function_response").object()
	file := o.get("inlineData", "inline_data", "fileData", "file_data").object()
	code := o.get("executableCode", "executable_code")
	run := o.get("codeExecutionResult", "code_execution_result").object()
	switch {
	case o.get("thought").isTrue():
	case len(file) > 0:
		b.addFile(c, part, file.text("mimeType", "mime_type"))
	case c.inner || o.get("text") != "":
		return false
	case len(call) > 0:
		c.calls = append(c.calls, callOf(call.text("id"), call))
	case len(response) > 0:
		c.results = append(c.results, geminiResult(response))
	case code != "":
		c.calls = append(c.calls, newCall("", "code_execution", code))
	case len(run) > 0:
		c.results = append(c.results, Message{Kind: Result, Text: run.text("output"), Failed: run.text("outcome") != "OUTCOME_OK"})
	default:
		return o.get("thoughtSignature", "thought_signature") != ""
	}
	return true
}

// geminiResult decodes a functionResponse, whose response is an object by rule even
// when the tool returns only text.
func geminiResult(o object) Message {
	response := o.get("response")
	members := slices.DeleteFunc(response.object(), func(m member) bool { return m.isNull() })
	m := Message{Kind: Result, CallID: o.text("id"), Text: textOrJSON(response)}
	failure := members.get("error")
	m.Failed = failure != "" && failure != "false" && failure != `""`
	if text := members.get("error", "output", "result", "content"); len(members) == 1 && text != "" {
		m.Text = textOrJSON(text)
	}
	if o.text("name") == "run_shell_command" {
		m.reportExit(geminiExitCode(m.Text))
	}
	return m
}

// geminiExitCode returns the status among the labelled lines that Gemini CLI puts after
// a command's output, or "".
func geminiExitCode(text string) string {
	for {
		start := strings.LastIndexByte(text, '\n')
		label, status, _ := strings.Cut(text[start+1:], ": ")
		switch {
		case start < 0:
			return ""
		case label == "Exit Code":
			return status
		case !slices.Contains([]string{"Signal", "Background PIDs", "Process Group PGID", "</untrusted_context>"}, label):
			return ""
		}
		text = text[:start]
	}
}
