package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structural-compression/continuum/internal/secrets"
)

// maxReply is the most bytes read of a reply, far more than any output limit allows.
const maxReply = 8 << 20

// ReadReply reads a saved reply: the model's text, or a whole chat-completions
// response, in UTF-8 or in UTF-16 with a byte order mark. The Reply is itself an
// Extractor. Whether it is of any use is for Parse to say.
func ReadReply(r io.Reader) (Reply, error) {
	text, err := readText(r)
	if err != nil {
		return Reply{}, err
	}
	if reply, ok := decodeResponse(text); ok {
		return reply, nil
	}
	return Reply{Text: text}, nil
}

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxReply+1))
	if len(data) > maxReply {
		return "", fmt.Errorf("the reply is over the limit of %d MiB", maxReply>>20)
	}
	return string(data), err
}

// A responseBody is the body of a chat-completions response. Servers differ in the
// types of its fields.
type responseBody struct {
	Error   any `json:"error"`
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content          any    `json:"content"`
			Reasoning        string `json:"reasoning"`
			ReasoningContent string `json:"reasoning_content"`
			Refusal          string `json:"refusal"`
			Calls            []any  `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`
	Usage struct {
		Input   float64 `json:"prompt_tokens"`
		Output  float64 `json:"completion_tokens"`
		Hits    float64 `json:"prompt_cache_hit_tokens"`
		Details struct {
			Cached float64 `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

// decodeResponse reads the body of a chat-completions response, and reports
// whether it is one.
func decodeResponse(body string) (Reply, bool) {
	var response responseBody
	_ = json.Unmarshal([]byte(body), &response) // what does not fit stays empty
	if failure, ok := response.Error.(map[string]any); ok {
		return Reply{Failure: cmp.Or(textOf(failure["message"]), fmt.Sprint(failure))}, true
	}
	if failure := textOf(response.Error); failure != "" {
		return Reply{Failure: failure}, true
	}
	usage := response.Usage
	reply := Reply{Usage: Usage{Input: int(usage.Input), Cached: int(max(usage.Details.Cached, usage.Hits)), Output: int(usage.Output)}}
	if len(response.Choices) > 0 {
		message := response.Choices[0].Message
		reply.Text, reply.Failure = textOf(message.Content), message.Refusal
		reply.Reasoned = message.ReasoningContent+message.Reasoning != ""
		reply.FinishReason = response.Choices[0].FinishReason
		if len(message.Calls) > 0 { // some servers say "stop" all the same
			reply.FinishReason = "tool_calls"
		}
	}
	return reply, response.Choices != nil
}

// textOf returns a message's content, which is a string or a list of parts.
func textOf(content any) string {
	var text strings.Builder
	switch content := content.(type) {
	case string:
		return content
	case map[string]any:
		return textOf(content["text"])
	case []any:
		for _, part := range content {
			text.WriteString(textOf(part))
		}
	}
	return text.String()
}

// excerpt makes a provider's message fit for an error: one short line, without
// credentials.
func excerpt(message string) string {
	return fmt.Sprintf("%.300q", strings.Join(strings.Fields(secrets.Redact(message)), " "))
}
