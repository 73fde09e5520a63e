package llm

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// request is the body of the call. It sets neither response_format nor
// tool_choice: a server may render them into the prompt ahead of the messages,
// and the prefix cache would then miss.
type request struct {
	Model               string            `json:"model"`
	Messages            []json.RawMessage `json:"messages"`
	Tools               json.RawMessage   `json:"tools,omitempty"`
	MaxTokens           int               `json:"max_tokens,omitempty"`
	MaxCompletionTokens int               `json:"max_completion_tokens,omitempty"`
	Thinking            json.RawMessage   `json:"thinking,omitempty"`
	ReasoningEffort     string            `json:"reasoning_effort,omitempty"`

	thinkingRejected bool
}

// thinkingOff is DeepSeek's switch. With thinking on, it rejects earlier tool
// calls that lack their reasoning, and reasoning uses up the output limit.
const thinkingOff = `{"type":"disabled"}`

func newRequest(t *transcript.Transcript, model string, maxTokens int) *request {
	messages, tools := t.ChatRequest()
	messages = append(messages, missingResults(messages)...)
	messages = append(messages, marshal(map[string]string{"role": "user", "content": Instruction}))
	r := &request{Model: model, Messages: messages, Tools: tools, MaxTokens: maxTokens}
	if strings.Contains(strings.ToLower(model), "deepseek") {
		r.Thinking = json.RawMessage(thinkingOff)
	}
	return r
}

// missingResults returns a stand-in result for each last call that has none,
// since providers reject a user message that follows an unanswered call.
func missingResults(messages []json.RawMessage) (results []json.RawMessage) {
	answered := map[string]bool{}
	for _, raw := range slices.Backward(messages) {
		var m struct {
			Role   string `json:"role"`
			CallID string `json:"tool_call_id"`
			Calls  []struct {
				ID string `json:"id"`
			} `json:"tool_calls"`
		}
		_ = json.Unmarshal(raw, &m) // a field of another type stays empty
		if m.Role == "tool" {
			answered[m.CallID] = true
			continue
		}
		for _, call := range m.Calls {
			if !answered[call.ID] {
				results = append(results, marshal(map[string]string{"role": "tool", "tool_call_id": call.ID, "content": "(no result yet)"}))
			}
		}
		break
	}
	return results
}

// adapt changes the parameter that a server's rejection names, and reports
// whether there was one. Servers disagree on these, and none says so beforehand.
func (r *request) adapt(rejection string) bool {
	switch {
	case r.MaxTokens > 0 && strings.Contains(rejection, "max_completion_tokens"):
		r.MaxTokens, r.MaxCompletionTokens = 0, r.MaxTokens
	case r.Thinking == nil && !r.thinkingRejected && strings.Contains(rejection, "reasoning_content"):
		r.Thinking = json.RawMessage(thinkingOff)
	case r.Thinking != nil && strings.Contains(rejection, "thinking"):
		r.Thinking, r.thinkingRejected = nil, true
	case r.ReasoningEffort == "" && strings.Contains(rejection, "reasoning_effort"):
		r.ReasoningEffort = "none" // the only one that some models take beside tools
	case r.ReasoningEffort == "none" && strings.Contains(rejection, "reasoning_effort"):
		r.ReasoningEffort = "low" // others cannot stop reasoning
	default:
		return false
	}
	return true
}

// encode returns the body, in which the conversation's strings keep their bytes.
func (r *request) encode() ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	return body.Bytes(), err
}

func marshal(message map[string]string) json.RawMessage {
	data, _ := json.Marshal(message) // strings always encode
	return data
}
