package transcript

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The chat-completions wire format.
type (
	chatMessage struct {
		Role       string     `json:"role"`
		Content    any        `json:"content"`
		ToolCalls  []chatTool `json:"tool_calls,omitempty"`
		ToolCallID string     `json:"tool_call_id,omitempty"`
	}
	chatPart struct {
		Type     string  `json:"type,omitempty"`
		Text     string  `json:"text,omitempty"`
		ImageURL chatURL `json:"image_url,omitzero"`
	}
	chatURL struct {
		URL string `json:"url"`
	}
	// chatTool is both a tool's declaration and a call of it.
	chatTool struct {
		ID       string       `json:"id,omitempty"`
		Type     string       `json:"type"`
		Function chatFunction `json:"function"`
	}
	chatFunction struct {
		Name        string          `json:"name"`
		Arguments   string          `json:"arguments,omitempty"`
		Description string          `json:"description,omitempty"`
		Parameters  json.RawMessage `json:"parameters,omitempty"`
	}
)

// A converter turns messages into valid chat completions, which read back with
// no more requests than they had.
type converter struct {
	withImages bool
	messages   []json.RawMessage
}

func (c *converter) add(m chatMessage) { c.messages = append(c.messages, marshal(m)) }

// addPrompt adds a system message, unless the one before says the same: hosts log
// their prompt both in a header and as a message.
func (c *converter) addPrompt(text string) {
	prompt := marshal(chatMessage{Role: "system", Content: text})
	if text != "" && (len(c.messages) == 0 || !bytes.Equal(c.messages[len(c.messages)-1], prompt)) {
		c.messages = append(c.messages, prompt)
	}
}

// body returns the messages so far, and the tools that have a schema, as a request.
func (c *converter) body(tools value) *Body {
	b := &Body{opening: `{"messages":[`, closing: "]}"}
	if declared := value(chatTools(tools)); declared != "" {
		b.closing, b.prompt = `],"tools":`+string(declared)+"}", object{{"tools", declared}}
	}
	for _, m := range c.messages {
		b.records = append(b.records, value(asString(m)))
	}
	return b
}

// convertFrom returns a log with its first n messages replaced by a checkpoint. Its
// instructions are those that the host would send now.
func (t *Transcript) convertFrom(n int, checkpoint string, images []Image) *Body {
	inTail := map[int]bool{}
	tail := slices.DeleteFunc(slices.Clone(t.Messages[n:]), func(m Message) bool { return t.isFolded(&m) })
	for _, m := range tail {
		inTail[m.Seq] = true
	}
	earlier := slices.DeleteFunc(slices.Clone(t.Current()), func(m Message) bool { return inTail[m.Seq] })

	c := converter{withImages: true}
	c.addPrompt(t.source.prompt)
	for _, i := range latestInstructions(earlier) {
		c.addAll(earlier[i : i+1])
	}
	lasting := len(c.messages)
	c.add(chatMessage{Role: "user", Content: c.content(checkpoint, images)})
	c.addAll(tail)
	b := c.body(t.source.tools)
	b.lasting = lasting
	return b
}

func (c *converter) addAll(messages []Message) {
	// The API wants each result straight after its call, so results move there.
	results := map[string]*Message{}
	for i := range messages {
		if m := &messages[i]; m.Kind == Result && results[m.CallID] == nil {
			results[m.CallID] = m
		}
	}
	moved := map[*Message]bool{}
	for i := range messages {
		switch m := &messages[i]; {
		case moved[m], m.Text == "" && len(m.Calls)+len(m.Images) == 0:
		case m.Kind == System:
			c.addPrompt(m.Text)
		case m.Kind == Assistant:
			for _, result := range c.addAssistant(m, results) {
				moved[result] = true
			}
		default:
			c.add(chatMessage{Role: "user", Content: c.content(framed(m), m.Images)})
		}
	}
}

// addAssistant adds m and an answer to each of its calls, and returns the
// results that it used.
func (c *converter) addAssistant(m *Message, results map[string]*Message) (used []*Message) {
	turn := chatMessage{Role: "assistant", Content: m.Text}
	for _, call := range m.Calls {
		function := chatFunction{Name: cmp.Or(call.Name, "tool"), Arguments: call.arguments()}
		turn.ToolCalls = append(turn.ToolCalls, chatTool{shortID(call.ID), "function", function})
	}
	c.add(turn)
	var images []Image
	for _, call := range m.Calls {
		text := "[no result was recorded]"
		if result := results[call.ID]; result != nil {
			text, images, used = withOutcome(result), append(images, result.Images...), append(used, result)
		}
		c.add(chatMessage{Role: "tool", Content: text, ToolCallID: shortID(call.ID)})
	}
	if c.withImages && len(images) > 0 {
		// Only user messages can hold images.
		note := framed(&Message{Kind: Injected, Text: "Images from the tool results above."})
		c.add(chatMessage{Role: "user", Content: c.content(note, images)})
	}
	return used
}

// failureTag marks the output of a failed call, as Claude Code does.
const failureTag = "tool_use_error"

// withOutcome returns a result's text with what the host recorded beside it. Chat
// completions have no flag for an error.
func withOutcome(result *Message) string {
	text, failed := result.Text, result.Failed
	if o := result.Outcome; o != nil && o.End == Exited {
		if status := fmt.Sprintf("Exit code %d\n", o.Exit); !strings.HasPrefix(text+"\n", status) {
			return status + text
		}
		return text
	} else if o != nil {
		failed = failed || o.End != Unreported && o.End != Succeeded && o.End != Running
	}
	if failed && !strings.HasPrefix(text, "<"+failureTag+">") {
		return "<" + failureTag + ">" + text + "</" + failureTag + ">"
	}
	return text
}

// content returns text alone, or parts if any of the images can be sent.
func (c *converter) content(text string, images []Image) any {
	var parts []chatPart
	for _, image := range images {
		if !c.withImages {
			break
		}
		if header, rest := imageSource(value(image.Block)); rest != "" {
			parts = append(parts, chatPart{Type: "image_url", ImageURL: chatURL{header + rest}})
		}
	}
	switch {
	case len(parts) == 0:
		return cmp.Or(text, "[image]")
	case text == "":
		return parts
	}
	return append([]chatPart{{Type: "text", Text: text}}, parts...)
}

// framed returns the text of a message for the user's role, in a frame if it
// would otherwise pass as another kind.
func framed(m *Message) string {
	switch _, words, _ := peel(m.Text); {
	case m.Kind == Request, m.Kind == Summary && isSummary(m.Text), m.Kind == Injected && words == "":
		return m.Text
	case m.Kind == Summary:
		return "<compacted-summary>\n" + m.Text + "\n</compacted-summary>"
	}
	return "<" + hostTag + ">\n" + m.Text + "\n</" + hostTag + ">"
}

// arguments returns the arguments as a JSON object.
func (c Call) arguments() string {
	object := value(c.JSON)
	if object.isString() {
		object = value(object.text())
	}
	if object.isObject() && json.Valid(object.bytes()) {
		return string(object)
	}
	leaves := map[string]string{}
	for _, arg := range c.Args {
		leaves[arg.Key] = arg.Value
	}
	return string(marshal(leaves))
}

// shortID fits id into the 40 characters that OpenAI allows.
func shortID(id string) string {
	if len(id) <= 40 {
		return id
	}
	return fmt.Sprintf("call_%.12x", sha256.Sum256([]byte(id)))
}

// chatTools converts the declarations of tools that have a schema, or returns nil.
func chatTools(tools value) json.RawMessage {
	var converted []chatTool
	for tool := range tools.elements() {
		o := cmp.Or(tool.get("function"), tool).object()
		if schema := o.get("parameters", "input_schema"); schema.isObject() {
			function := chatFunction{Name: o.text("name"), Description: o.text("description"), Parameters: json.RawMessage(schema)}
			converted = append(converted, chatTool{Type: "function", Function: function})
		}
	}
	if len(converted) == 0 {
		return nil
	}
	return marshal(converted)
}

// marshal encodes the types of this file, which hold only strings and valid
// JSON and so cannot fail. It leaves the angle brackets of tags readable.
func marshal(v any) json.RawMessage {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
