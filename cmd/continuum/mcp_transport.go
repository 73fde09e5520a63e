package main

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// stdioTransport is the SDK's transport over a command's streams, except that it
// answers the calls it has read before it ends. The SDK drops them when its
// input closes, so a script that pipes in its requests would get nothing.
type stdioTransport struct {
	in io.Reader
	io.Writer
}

func (t stdioTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := (&mcp.IOTransport{Reader: io.NopCloser(t.in), Writer: t}).Connect(ctx)
	return &drainingConnection{Connection: connection, answered: make(chan struct{}, 1)}, err
}

// Close leaves the streams to their owner.
func (stdioTransport) Close() error { return nil }

type drainingConnection struct {
	mcp.Connection
	open     atomic.Int64 // calls without an answer
	answered chan struct{}
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	const patience = 2 * time.Second // a subscription is never answered
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.open.Add(1)
	}
	for err != nil && c.open.Load() > 0 {
		select {
		case <-c.answered:
		case <-time.After(patience):
			return nil, err
		}
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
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
