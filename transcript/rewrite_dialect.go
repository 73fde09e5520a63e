package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A dialect says how a format of message lists writes a message of the user's.
type dialect struct {
	// message returns one with the given content, and is nil for a format that is
	// not written back.
	message func(content value) value
	// textType is the type of a block of text, or empty where blocks have none.
	textType string
	// picture, unless nil, returns a picture as a user's message holds it, or "" if it
	// cannot. Some formats have other blocks for those that tools return.
	picture func(block value) value
	// needsBlocks reports that content cannot be a string.
	needsBlocks bool
	// alternates reports that two messages of the user's cannot follow each other.
	alternates bool
	// hasItems reports that a response is several records.
	hasItems bool
}

func (t *Transcript) dialect() dialect {
	d := dialect{message: template(`{"role":"user","content":%s}`), textType: "text"}
	switch t.Format {
	case ChatCompletions, Anthropic:
	case Cline, ClineSDK:
		d.needsBlocks = true
	case Responses:
		d.textType, d.hasItems = "input_text", true
	case OpenAIAgents:
		d.message, d.picture = template(`{"type":"message","role":"user","content":%s}`), agentsPicture
		d.textType, d.hasItems = "input_text", true
	case Gemini:
		d = dialect{message: template(`{"role":"user","parts":%s}`), needsBlocks: true, alternates: true}
	case Bedrock:
		d.textType, d.needsBlocks, d.alternates = "", true, true
	case Vercel:
		d.picture = vercelPicture
	case VercelUI:
		d.message, d.picture, d.needsBlocks = t.source.uiMessage, uiPicture, true
	case LangChain:
		d.message = t.source.langChainMessage
	default:
		return dialect{}
	}
	return d
}

func template(format string) func(value) value {
	return func(content value) value { return value(fmt.Sprintf(format, content)) }
}

// open returns a tail with a checkpoint and its images before it.
func (d dialect) open(tail []value, checkpoint string, images []Image) []value {
	blocks := []value{value(marshal(chatPart{Type: d.textType, Text: checkpoint}))}
	for _, image := range images {
		block := value(image.Block)
		if !json.Valid(block.bytes()) {
			continue
		}
		if d.picture != nil {
			block = d.picture(block)
		}
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	// A Gemini message without a role is the user's.
	if d.alternates && len(tail) > 0 && cmp.Or(roleOf(tail[0]), "user") == "user" {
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

// langChainMessage returns a human message in the form of the list's first record.
func (s *source) langChainMessage(content value) value {
	switch first := s.records[0].object(); {
	case first.get("kwargs") != "":
		class := slices.Collect(first.get("id").elements())
		class = append(class[:max(0, len(class)-1)], `"HumanMessage"`)
		return `{"lc":1,"type":"constructor","id":` + array(class) + `,"kwargs":{"content":` + content + "}}"
	case first.get("data") != "":
		return `{"type":"human","data":{"content":` + content + "}}"
	}
	return `{"type":"human","content":` + content + "}"
}

// uiMessage returns a message of useChat. Version 4 of the SDK wants "content" too,
// and reads only that if its messages have no parts.
func (s *source) uiMessage(parts value) value {
	head := value(fmt.Sprintf(`{"id":"checkpoint-%.6x","role":"user",`, sha256.Sum256(parts.bytes())))
	switch first := s.records[0].object(); {
	case first.get("parts") == "":
		return head + `"content":` + cmp.Or(parts.first().get("text"), `""`) + "}"
	case first.has("content"):
		head += `"content":"",`
	}
	return head + `"parts":` + parts + "}"
}

// pictureURL returns a block's picture as a URL in JSON, or "".
func pictureURL(block value) value {
	if inner := block.get("image"); inner.isObject() {
		block = inner
	}
	header, rest := imageSource(block)
	if rest == "" {
		return ""
	}
	return value(marshal(header + rest))
}

func agentsPicture(block value) value {
	if block.get("type").text() == "input_image" {
		return block
	}
	if url := pictureURL(block); url != "" {
		return `{"type":"input_image","image":` + url + "}"
	}
	return ""
}

func vercelPicture(block value) value {
	if block.get("image") != "" || block.get("type").text() == "file" {
		return block
	}
	if url := pictureURL(block); url != "" {
		return `{"type":"image","image":` + url + "}"
	}
	return ""
}

func uiPicture(block value) value {
	if block.get("type").text() == "file" {
		return block
	}
	url := pictureURL(block)
	if kind, isData := strings.CutPrefix(url.text(), "data:"); isData {
		kind, _, _ = strings.Cut(kind, ";")
		return `{"type":"file","mediaType":` + value(marshal(kind)) + `,"url":` + url + "}"
	}
	return ""
}
