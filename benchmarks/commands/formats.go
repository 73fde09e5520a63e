package main

import (
	"encoding/json"
	"fmt"

	"github.com/structural-compression/continuum/transcript"
)

type object = map[string]any

// A format turns a conversation into the JSON values of a file, one a line.
type format struct {
	name, extension string
	records         func([]message) []any
}

var (
	chat       = format{transcript.ChatCompletions, ".json", func(ms []message) []any { return []any{ms} }}
	claudeCode = format{transcript.ClaudeCode, ".jsonl", claudeCodeLog}
	harness    = format{transcript.Harness, ".jsonl", harnessLog}
	passages   = format{"passages", ".jsonl", passageList}

	otherLogs = []format{
		{transcript.Anthropic, ".json", anthropicBody},
		claudeCode,
		{transcript.Codex, ".jsonl", codexLog},
		{transcript.Pi, ".jsonl", piLog},
		harness,
	}
)

// blocks returns the text of m as a content block, and a block for each call.
func blocks(m message, block func(call) object) []object {
	var content []object
	if m.Content != "" {
		content = append(content, object{"type": "text", "text": m.Content})
	}
	for _, c := range m.Calls {
		content = append(content, block(c))
	}
	return content
}

func anthropicMessage(m message) object {
	if m.Role == "tool" {
		return object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": m.CallID, "content": m.Content}}}
	}
	return object{"role": m.Role, "content": blocks(m, func(c call) object {
		return object{"type": "tool_use", "id": c.ID, "name": c.Function.Name, "input": json.RawMessage(c.Function.Arguments)}
	})}
}

func anthropicBody(ms []message) []any {
	var list []object
	for _, m := range ms[1:] {
		list = append(list, anthropicMessage(m))
	}
	return []any{object{"system": ms[0].Content, "messages": list}}
}

func claudeCodeLog(ms []message) (records []any) {
	var parent any
	for i, m := range ms[1:] {
		body, id := anthropicMessage(m), fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
		if m.Role == "assistant" {
			body["id"] = fmt.Sprint("msg_", i)
			body["usage"] = object{"input_tokens": 200, "cache_read_input_tokens": 200 * i, "output_tokens": 100}
		}
		records = append(records, object{
			"type": body["role"], "message": body, "uuid": id, "parentUuid": parent,
			"sessionId": "benchmark", "isSidechain": false, "cwd": "/home/dev/ferry", "gitBranch": "main",
		})
		parent = id
	}
	return records
}

func codexLog(ms []message) (records []any) {
	add := func(kind string, payload object) { records = append(records, object{"type": kind, "payload": payload}) }
	add("session_meta", object{"cwd": "/home/dev/ferry", "base_instructions": object{"text": ms[0].Content}})
	for _, m := range ms[1:] {
		switch {
		case m.Role == "tool":
			add("response_item", object{"type": "function_call_output", "call_id": m.CallID, "output": m.Content})
		case m.Role == "user":
			add("response_item", object{"type": "message", "role": m.Role, "content": []object{{"type": "input_text", "text": m.Content}}})
			add("event_msg", object{"type": "user_message", "message": m.Content})
		case m.Content != "":
			add("response_item", object{"type": "message", "role": m.Role, "content": []object{{"type": "output_text", "text": m.Content}}})
		}
		for _, c := range m.Calls {
			add("response_item", object{"type": "function_call", "call_id": c.ID, "name": c.Function.Name, "arguments": c.Function.Arguments})
		}
	}
	return records
}

func piLog(ms []message) []any {
	records := []any{object{"type": "session", "version": 3, "id": "0", "cwd": "/home/dev/ferry"}}
	for i, m := range ms[1:] {
		body := object{"role": m.Role, "content": blocks(m, func(c call) object {
			return object{"type": "toolCall", "id": c.ID, "name": c.Function.Name, "arguments": json.RawMessage(c.Function.Arguments)}
		})}
		if m.Role == "tool" {
			body["role"], body["toolCallId"] = "toolResult", m.CallID
		}
		records = append(records, object{"type": "message", "id": fmt.Sprint(i + 1), "parentId": fmt.Sprint(i), "message": body})
	}
	return records
}

func harnessMessage(i int, m message) object {
	content := blocks(m, func(c call) object {
		return object{"type": "tool-call", "id": c.ID, "name": c.Function.Name, "arguments": c.Function.Arguments}
	})
	role, source := m.Role, m.Role
	if m.Role == "tool" {
		role, content = "user", []object{{"type": "tool-result", "toolCallId": m.CallID, "content": content}}
	}
	return object{"id": fmt.Sprint("m", i), "role": role, "content": content, "source": object{"kind": source}}
}

func harnessLog(ms []message) []any {
	records := []any{object{"type": "session", "version": 0, "id": "benchmark", "createdAt": 0, "cwd": "/home/dev/ferry", "delegationDepth": 0}}
	for i, m := range ms[1:] {
		kind, data := "user/message", harnessMessage(i, m)
		switch m.Role {
		case "tool":
			kind, data = "tool/result", object{"message": data}
		case "assistant":
			kind, data = "assistant/message", object{"message": data, "usage": object{"inputTokens": 200, "cacheReadTokens": 200 * i, "outputTokens": 100}}
		}
		records = append(records, object{"type": kind, "seq": i, "time": i, "data": data, "surfaceOp": "append"})
	}
	return records
}

func passageList(ms []message) (records []any) {
	for i, m := range ms {
		if m.Content != "" {
			records = append(records, object{"id": i, "text": m.Content})
		}
	}
	return records
}
