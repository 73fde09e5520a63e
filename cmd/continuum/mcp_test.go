package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/structural-compression/continuum/pipeline/recall"
)

func TestAnMCPClientRecallsFromAGrowingLog(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	dir := t.TempDir()
	binary, path := filepath.Join(dir, "continuum.exe"), filepath.Join(dir, "talk.jsonl")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(kilnTalk)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "0"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(binary, "mcp", path)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not exit cleanly: %v", err)
		}
	}()
	if listed, err := session.ListTools(t.Context(), nil); err != nil || len(listed.Tools) != 1 || listed.Tools[0].Name != recall.ToolName {
		t.Fatalf("tools %+v, error %v", listed, err)
	}
	expect := func(arguments map[string]any, want string, failure bool) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: recall.ToolName, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, want) || result.IsError != failure {
			t.Errorf("%v gives %q, failure %t", arguments, text, result.IsError)
		}
	}
	expect(map[string]any{"query": "cone"}, "Fire at cone 6.", false)
	expect(map[string]any{"fromSeq": 3, "toSeq": 3}, "from 1 to 2", true)
	expect(nil, "give text", true)
	save(kilnTalk + `{"role":"user","content":"Now cool it."}`)
	expect(map[string]any{"fromSeq": 3, "toSeq": 3}, "Now cool it.", false)
}

func TestMCPNeedsAReadableFile(t *testing.T) {
	for path, want := range map[string]int{"-": exitUsage, "missing.jsonl": exitFailure} {
		if _, stderr, status := execute(t, "", "mcp", path); status != want {
			t.Errorf("%s: status %d, stderr %q", path, status, stderr)
		}
	}
}

func TestMCPAnswersWhatWasPipedBeforeItExits(t *testing.T) {
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"context_recall","arguments":{"query":"overflows"}}}
`
	stdout, stderr, status := execute(t, requests, "mcp", formatFixtures+"/chat.json")
	if status != 0 || !strings.Contains(stdout, "The timer overflows.") {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
}

func TestMCPReadsOnAfterBadLines(t *testing.T) {
	const requests = "\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"} ` + "\r" + `
{"jsonrpc":"2.0","id":
42

[]
{"jsonrpc":"1.0","id":5,"method":"ping"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"context_recall","arguments":{"query":"overflows","fromSeq":1.0,"toSeq":1e3}}}`
	stdout, stderr, status := execute(t, requests, "mcp", formatFixtures+"/chat.json")
	if status != 0 || !strings.Contains(stdout, "The timer overflows.") || strings.Count(stdout, "-32700") != 1 || strings.Count(stdout, "-32600") != 3 {
		t.Errorf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
}

func FuzzMCPTransport(f *testing.F) {
	f.Add("{oops\n[]\n" + `{"jsonrpc":"2.0","method":"a"}`)
	f.Fuzz(func(t *testing.T, noise string) {
		const last = "\n" + `{"jsonrpc":"2.0","method":"last"}`
		connection, err := newStdioTransport(strings.NewReader(noise+last), io.Discard).Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close()
		for {
			message, err := connection.Read(t.Context())
			if err != nil {
				t.Fatalf("the last line was never read: %v", err)
			}
			if request, ok := message.(*jsonrpc.Request); ok && request.Method == "last" {
				return
			}
		}
	})
}
