package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/pipeline/recall"
)

func newMCPCommand() *cobra.Command {
	var options recall.Options
	cmd := &cobra.Command{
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
			log := &liveLog{cmd: cmd, path: args[0], options: options}
			if _, err := log.archive(); err != nil {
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
	addShowSecretsFlag(cmd, &options)
	return cmd
}

// liveLog is a conversation that its agent may still be writing.
type liveLog struct {
	cmd     *cobra.Command
	path    string
	options recall.Options

	mutex  sync.Mutex
	readAt os.FileInfo
	read   *recall.Archive
}

func (l *liveLog) archive() (*recall.Archive, error) {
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
		l.readAt, l.read = now, recall.NewArchive(checkpoint.Numbered(t.Messages), l.options)
	}
	return l.read, nil
}

// recall answers a call of the tool. Failures go in the result, where the model
// can read them.
func (l *liveLog) recall(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var answer string
	archive, err := l.archive()
	if err == nil {
		answer, err = archive.CallTool(ctx, request.Params.Arguments)
	}
	if err != nil {
		answer = secrets.Redact(err.Error())
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}, IsError: err != nil}, nil
}
