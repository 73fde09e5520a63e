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
		request: func(log string) (any, error) {
			return object{"hook_event_name": "SessionStart", "source": "compact", "transcript_path": log}, nil
		},
		answer: transcript.CheckpointMarker,
	}
	plugin = command{
		name:    "plugin",
		args:    func(string) []string { return []string{"plugin"} },
		request: pluginRequest,
		answer:  `{"result":`,
	}
)

// pluginRequest asks, as the Harness does, to compact all the messages of a log.
func pluginRequest(log string) (any, error) {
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
	return object{
		"op": "compact", "host": "dsh", "config": object{"mode": "deterministic"},
		"log": log, "input": object{"messages": messages}, "spanTokens": size,
	}, err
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
	request, err := c.request(file)
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	path := filepath.Dir(file) + "-request.json"
	return path, os.WriteFile(path, data, 0o600)
}
