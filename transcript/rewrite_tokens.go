package transcript

import (
	"encoding/json"
	"slices"
	"strings"
)

// ImageTokens is what [Body.Tokens] charges for a picture or a file, whose real
// price depends on the model. It is about that of a large screenshot.
const ImageTokens = 1600

// bookkeeping lists the members of a message that frameworks keep and do not send.
var bookkeeping = []string{"usage", "extra", "metadata", "usage_metadata", "response_metadata", "additional_kwargs", "artifact"}

// Tokens returns the size of the body by count: its messages, system prompt and
// tools. The keys of the JSON count too, and more than cover a provider's framing.
func (b *Body) Tokens(count func(text string) float64) float64 {
	return b.tokensOf(b.records, count)
}

// FixedTokens returns the part of [Body.Tokens] that a further compaction would not
// shorten: the prompt, the tools and what stands before the checkpoint.
func (b *Body) FixedTokens(count func(text string) float64) float64 {
	return b.tokensOf(b.records[:b.lasting], count)
}

func (b *Body) tokensOf(records []value, count func(string) float64) float64 {
	total := 0.0
	for _, v := range b.prompt {
		total += weigh(v.key, v.value, 0, count)
	}
	for _, record := range records {
		for _, m := range fieldsOf(record).object() {
			if !slices.Contains(bookkeeping, m.key) {
				total += count(m.key) + weigh(m.key, m.value, 0, count)
			}
		}
	}
	return total
}

// dataKeys hold JSON that is a tool's own, in which nothing is a block.
var dataKeys = []string{"tools", "toolConfig", "input", "args", "arguments", "response", "json"}

// weigh returns the tokens of the value of a key, and one for its punctuation.
func weigh(key string, v value, depth int, count func(string) float64) float64 {
	const deepestBlock = 8
	total := 1.0
	switch {
	case (v.isArray() || v.isObject()) && (depth > deepestBlock || slices.Contains(dataKeys, key)):
		total += weighData(v, count)
	case v.isArray():
		for element := range v.elements() {
			total += weigh(key, element, depth+1, count)
		}
	case v.isObject():
		o := v.appendMembers(nil)
		if isMedia(o) {
			return ImageTokens
		}
		for _, m := range o {
			// The Vercel AI SDK marks its tools' JSON by the type or the state beside it.
			if m.key == "value" && o.text("type") != "content" || m.key == "output" && o.has("state") {
				m.key = "json"
			}
			total += count(m.key) + weigh(m.key, m.value, depth+1, count)
		}
	case isSealed(key):
		// Base64 of a text that the model reads as text, at four bytes a token.
		total += float64(len(v)) * 3 / 16
	case v.isString():
		total += count(v.text())
	default:
		total += count(string(v))
	}
	return total
}

// weighData returns the tokens of JSON however it is spaced or escaped, in one pass.
func weighData(v value, count func(string) float64) (total float64) {
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		total++
		switch token := token.(type) {
		case string:
			total += count(token)
		case json.Number:
			total += count(string(token))
		}
	}
	return total
}

// isMedia reports whether a block is a picture, a sound or a file that is not plain text.
func isMedia(o object) bool {
	switch o.text("type") {
	case "image", "image_url", "input_image", "image-data", "image-url", "computer_screenshot", "input_audio", "audio", "input_file", "file-data", "file-url", "media":
		return true
	case "file": // Cline's holds text
		return o.get("mediaType", "mimeType", "mime_type") != "" || o.get("file") != ""
	case "document":
		source := o.get("source").get("type").text()
		return source != "text" && source != "content"
	}
	return o.get("inlineData", "inline_data", "fileData", "file_data") != "" || o.get("image", "document", "video").get("source", "bytes") != ""
}

// isSealed reports whether a key's value is reasoning or history that a provider encrypted.
func isSealed(key string) bool {
	return slices.Contains([]string{"encrypted_content", "encryptedContent", "reasoningEncryptedContent", "thoughtSignature", "thought_signature"}, key)
}
