package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/pipeline/recall"
	"github.com/structural-compression/continuum/transcript"
)

func newMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp FILE",
		Short: "Offer recall of a conversation as an MCP tool on standard input and output",
		Long: `Mcp serves the tool context_recall over the Model Context Protocol until its
input closes. It reads FILE again whenever that has changed, so FILE can be the
log of a running agent.`,
		Example: `  continuum mcp session.jsonl`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" {
				return usageError(errors.New("standard input carries the protocol, so the conversation must be a file"))
			}
			log := &liveLog{cmd: cmd, path: args[0]}
			if _, err := log.messages(); err != nil {
				return err
			}
			server := mcp.NewServer(&mcp.Implementation{Name: "continuum", Version: cmd.Root().Version}, nil)
			server.AddTool(&mcp.Tool{
				Name:        recall.ToolName,
				Description: recall.ToolDescription,
				InputSchema: json.RawMessage(recall.ToolSchema),
				Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
			}, log.recall)
			return server.Run(cmd.Context(), newStdioTransport(cmd.InOrStdin(), cmd.OutOrStdout()))
		},
	}
}

// liveLog is a conversation that its agent may still be writing.
type liveLog struct {
	cmd  *cobra.Command
	path string

	mutex  sync.Mutex
	readAt os.FileInfo
	read   []transcript.Message
}

func (l *liveLog) messages() ([]transcript.Message, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now, err := os.Stat(l.path)
	if err != nil {
		return nil, err
	}
	if l.readAt == nil || now.Size() != l.readAt.Size() || !now.ModTime().Equal(l.readAt.ModTime()) {
		t, err := readTranscript(l.cmd, l.path)
		if err != nil {
			return nil, err
		}
		l.readAt, l.read = now, checkpoint.Numbered(t.Messages)
	}
	return l.read, nil
}

// recall answers a call of the tool. Failures go in the result, where the model
// can read them.
func (l *liveLog) recall(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var answer string
	messages, err := l.messages()
	if err == nil {
		answer, err = recall.CallTool(messages, request.Params.Arguments)
	}
	if err != nil {
		answer = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}, IsError: err != nil}, nil
}
