package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// The exchanges with hosts. Their rows count the request as input, besides the log.
var (
	hook = command{
		name: "hook",
		args: func(string) []string { return []string{"hook"} },
		request: func(log string) ([]any, error) {
			return []any{object{"hook_event_name": "SessionStart", "source": "compact", "transcript_path": log}}, nil
		},
		answer: transcript.CheckpointMarker,
	}
	plugin = command{
		name:    "plugin",
		args:    func(string) []string { return []string{"plugin"} },
		request: pluginRequest,
		answer:  `{"result":`,
	}
	mcp = command{
		name:    "mcp",
		args:    func(file string) []string { return []string{"mcp", file} },
		request: mcpRequest,
		answer:  `"id":2,"result":`,
	}
)

// mcpRequest opens a session, and calls the tool once with a query that matches nothing.
func mcpRequest(string) ([]any, error) {
	client := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "commands", "version": "1"}}
	call := object{"name": "context_recall", "arguments": object{"query": "no such words"}}
	return []any{
		object{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client},
		object{"jsonrpc": "2.0", "method": "notifications/initialized"},
		object{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call},
	}, nil
}

// pluginRequest asks, as the Harness does, to compact all the messages of a log.
func pluginRequest(log string) ([]any, error) {
	data, err := os.ReadFile(log)
	var messages []json.RawMessage
	size := 0
	for line := range strings.Lines(string(data)) {
		message := field([]byte(line), "data")
		if inner := field(message, "message"); inner != nil {
			message = inner
		}
		if message != nil {
			messages, size = append(messages, message), size+len(field(message, "content"))/4
		}
	}
	return []any{object{
		"op": "compact", "host": "dsh", "config": object{"mode": "deterministic"},
		"log": log, "input": object{"messages": messages}, "spanTokens": size,
	}}, err
}

// field returns the value of a key, or nil if data is not an object that has it.
func field(data []byte, key string) json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(data, &fields)
	return fields[key]
}

// writeRequest returns the path of the standard input for c on file.
func writeRequest(c command, file string) (string, error) {
	if c.request == nil {
		return os.DevNull, nil
	}
	values, err := c.request(file)
	if err != nil {
		return "", err
	}
	data, err := jsonLines(values)
	if err != nil {
		return "", err
	}
	path := filepath.Dir(file) + "-request.jsonl"
	return path, os.WriteFile(path, data, 0o600)
}
