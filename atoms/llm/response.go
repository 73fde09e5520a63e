package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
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

// decodeResponse reads the body of a chat-completions response, and reports
// whether it is one.
func decodeResponse(body string) (Reply, bool) {
	if !json.Valid([]byte(body)) {
		return Reply{}, false
	}
	response := gjson.Parse(body)
	if failure := response.Get("error"); failure.IsObject() || failure.Str != "" {
		return Reply{Failure: cmp.Or(failure.Get("message").Str, failure.String())}, true
	}
	message, usage := response.Get("choices.0.message"), response.Get("usage")
	reply := Reply{
		Text:         textOf(message.Get("content")),
		FinishReason: response.Get("choices.0.finish_reason").Str,
		Reasoned:     message.Get("reasoning_content").Str+message.Get("reasoning").Str != "",
		Failure:      message.Get("refusal").Str,
		Usage: Usage{
			Input:  int(usage.Get("prompt_tokens").Int()),
			Cached: int(max(usage.Get("prompt_tokens_details.cached_tokens").Int(), usage.Get("prompt_cache_hit_tokens").Int())),
			Output: int(usage.Get("completion_tokens").Int()),
		},
	}
	if message.Get("tool_calls.0").Exists() { // some servers say "stop" all the same
		reply.FinishReason = "tool_calls"
	}
	return reply, response.Get("choices").IsArray()
}

// textOf returns a message's content, which is a string or a list of parts.
func textOf(content gjson.Result) string {
	var text strings.Builder
	for _, part := range content.Array() {
		text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
	}
	return text.String()
}

// excerpt makes a provider's message fit for an error: one short line, without
// credentials.
func excerpt(message string) string {
	return fmt.Sprintf("%.300q", strings.Join(strings.Fields(secrets.Redact(message)), " "))
}
