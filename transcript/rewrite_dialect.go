package transcript

import (
	"encoding/json"
	"slices"
)

// A dialect says how a format of message lists writes a message of the user's.
type dialect struct {
	// message returns one with the given content, and is nil for a format that is
	// not written back.
	message func(content value) value
	// textType is the type of a block of text, or empty where blocks have none.
	textType string
	// needsBlocks reports that content cannot be a string.
	needsBlocks bool
	// alternates reports that two messages of the user's cannot follow each other.
	alternates bool
	// hasItems reports that a response is several records.
	hasItems bool
}

func (t *Transcript) dialect() dialect {
	switch t.Format {
	case ChatCompletions, Anthropic:
		return dialect{message: userMessage("content"), textType: "text"}
	case Responses:
		return dialect{message: userMessage("content"), textType: "input_text", hasItems: true}
	}
	return dialect{}
}

func userMessage(key string) func(value) value {
	return func(content value) value { return value(`{"role":"user","`+key+`":`) + content + "}" }
}

// open returns a tail with a checkpoint and its images before it.
func (d dialect) open(tail []value, checkpoint string, images []Image) []value {
	blocks := []value{value(marshal(chatPart{Type: d.textType, Text: checkpoint}))}
	for _, image := range images {
		if json.Valid([]byte(image.Block)) {
			blocks = append(blocks, value(image.Block))
		}
	}
	if d.alternates && len(tail) > 0 && roleOf(tail[0]) == "user" {
		if content := contentOf(tail[0]); content.isArray() {
			tail[0] = tail[0].with(content, array(slices.AppendSeq(blocks, content.elements())))
			return tail
		}
	}
	content := array(blocks)
	if len(blocks) == 1 && !d.needsBlocks {
		content = value(marshal(checkpoint))
	}
	return slices.Insert(tail, 0, d.message(content))
}
