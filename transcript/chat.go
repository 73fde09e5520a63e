package transcript

// chatMessages is OpenAI's chat completions, and any other list of roles and content.
type chatMessages struct{}

func (chatMessages) Name() string { return ChatCompletions }

func (chatMessages) Recognizes(*Input) bool { return true }

func (chatMessages) Read(_ *Input, b *Builder) error { return b.readMessages() }

// chatCalls returns the calls that a message lists beside its content.
func chatCalls(message object) (calls []Call) {
	for item := range message.get("tool_calls").elements() {
		call := item.object()
		if function := call.get("function", "custom"); function != "" {
			calls = append(calls, callOf(call.text("id"), function.object()))
		} else {
			calls = append(calls, callOf(call.text("id"), call))
		}
	}
	if function := message.get("function_call"); function != "" {
		calls = append(calls, callOf("", function.object()))
	}
	return calls
}

func hasChatCalls(message object) bool { return message.get("tool_calls") != "" }
