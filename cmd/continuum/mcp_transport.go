package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdioTransport is the SDK's transport over a command's streams, with two
// differences. It answers a malformed line with an error and reads on, where the
// SDK ends the session. And it answers the calls that it has read before it ends,
// so that a script can pipe in its requests.
type stdioTransport struct {
	lines   *bufio.Scanner
	pending bytes.Buffer // the rest of the line that the SDK is reading

	writing sync.Mutex
	out     io.Writer
}

func newStdioTransport(in io.Reader, out io.Writer) *stdioTransport {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, mcp.DefaultMaxLineLength)
	return &stdioTransport{lines: lines, out: out}
}

func (t *stdioTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := (&mcp.IOTransport{Reader: t, Writer: t, MaxLineLength: -1}).Connect(ctx)
	return &patientConnection{Connection: connection, transport: t, answered: make(chan struct{}, 1)}, err
}

// errBrokenInput marks a failure of the stream, as against a fault in one message.
var errBrokenInput = errors.New("cannot read standard input")

// Read passes on the lines that are JSON, and rejects the others.
func (t *stdioTransport) Read(p []byte) (int, error) {
	for t.pending.Len() == 0 && t.lines.Scan() {
		line := bytes.Trim(t.lines.Bytes(), " \t\r\ufeff")
		if json.Valid(line) {
			t.pending.Write(line)
			t.pending.WriteByte('\n')
		} else if len(line) > 0 {
			t.reject(jsonrpc.CodeParseError, "the line is not JSON")
		}
	}
	if err := t.lines.Err(); err != nil && t.pending.Len() == 0 {
		return 0, fmt.Errorf("%w: %w", errBrokenInput, err)
	}
	return t.pending.Read(p)
}

func (t *stdioTransport) Write(p []byte) (int, error) {
	t.writing.Lock()
	defer t.writing.Unlock()
	return t.out.Write(p)
}

// Close leaves the streams to their owner.
func (*stdioTransport) Close() error { return nil }

// reject answers a message whose id cannot be known.
func (t *stdioTransport) reject(code int, reason string) {
	fmt.Fprintf(t, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, reason)
}

// A patientConnection outlasts invalid requests, and the end of its input.
type patientConnection struct {
	mcp.Connection
	transport *stdioTransport
	open      atomic.Int64 // calls without an answer
	answered  chan struct{}
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := c.Connection.Read(ctx)
		switch {
		case err == nil:
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
				c.open.Add(1)
			}
			return message, nil
		case errors.Is(err, io.EOF), errors.Is(err, errBrokenInput), ctx.Err() != nil:
			c.awaitAnswers()
			return nil, err
		}
		c.transport.reject(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC message that this session accepts")
	}
}

func (c *patientConnection) awaitAnswers() {
	const patience = 2 * time.Second // a subscription is never answered
	for c.open.Load() > 0 {
		select {
		case <-c.answered:
		case <-time.After(patience):
			return
		}
	}
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		c.open.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
