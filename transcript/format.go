package transcript

import (
	"fmt"
	"slices"
	"strings"
)

// A Format reads one kind of file. Pass your own to [Read], [ReadFile] or [Parse],
// which try it before those that are built in. It may be used concurrently.
type Format interface {
	// Name is what [Transcript.Format] calls the format.
	Name() string
	// Recognizes reports whether the input is in this format. It is asked of every
	// input, so it should look at no more than it must.
	Recognizes(in *Input) bool
	// Read adds the conversation's messages to b, in order.
	Read(in *Input, b *Builder) error
}

// The names of the built-in formats.
const (
	ChatCompletions = "chat-completions"
	Anthropic       = "anthropic"
	Responses       = "responses"
	OpenAIAgents    = "openai-agents"
	Gemini          = "gemini"
	Bedrock         = "bedrock"
	Vercel          = "vercel"
	VercelUI        = "vercel-ui"
	LangChain       = "langchain"

	ClaudeCode    = "claude-code"
	Codex         = "codex"
	Pi            = "pi"
	PiPreparation = "pi-preparation"
	Harness       = "harness"
	HarnessInput  = "harness-input"
	OpenCode      = "opencode"
	GeminiCLI     = "gemini-cli"
	CopilotCLI    = "copilot-cli"
	Cursor        = "cursor"
	Cline         = "cline"
	ClineSDK      = "cline-sdk"
	Amp           = "amp"
	ATIF          = "atif"
)

// builtIn holds the formats in the order in which they are tried: each comes before
// any that it is a special case of, and the last takes whatever is left.
var builtIn = []Format{
	piPreparation{}, harnessLog{}, piSession{}, codexRollout{}, claudeCodeLog{},
	openCodeExport{}, openCodeMessages{}, geminiSession{}, copilotEvents{}, cursorTranscript{}, atifTrajectory{},
	ampThread{}, clineSession{}, clineHistory{},
	harnessInput{}, langChainMessages{}, vercelUIMessages{}, vercelMessages{}, geminiContents{},
	bedrockMessages{}, agentsItems{}, responsesItems{}, anthropicMessages{}, chatMessages{},
}

// unknownFormat returns an [ErrFormat] that names the formats that are read.
func unknownFormat(cause string) error {
	const known = "the logs of Claude Code, Codex, pi, DeepSeek Harness, OpenCode, Gemini CLI, Copilot CLI, Cursor, Cline, " +
		"Roo and Amp, ATIF, and the message lists of OpenAI, OpenAI Agents, Anthropic, Gemini, Bedrock, the Vercel AI SDK and LangChain"
	return fmt.Errorf("%w: %s. These are read: %s", ErrFormat, cause, known)
}

// readAs reads the input in the first format that recognises it.
func readAs(in *Input, own []Format) (*Transcript, error) {
	recognizes := func(f Format) bool { return f.Recognizes(in) }
	if i := slices.IndexFunc(own, recognizes); i >= 0 {
		t, err := build(in, own[i])
		for i := 0; err == nil && i < len(t.Messages); i++ {
			t.Messages[i].Text = strings.ToValidUTF8(t.Messages[i].Text, "\uFFFD")
		}
		return t, err
	}
	if in.invalid != nil {
		return nil, in.invalid
	}
	format := builtIn[slices.IndexFunc(builtIn, recognizes)]
	t, err := build(in, format)
	if err == nil {
		t.Warnings = slices.Concat(in.skippedLines(), t.Warnings)
	}
	return t, err
}

func build(in *Input, format Format) (*Transcript, error) {
	b := newBuilder(in)
	if err := format.Read(in, b); err != nil {
		return nil, in.named(err)
	}
	return b.finish(format.Name()), nil
}
