package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/pipeline/recall"
	"github.com/structural-compression/continuum/transcript"
)

// The values of request.Host.
const (
	harness = "dsh"
	pi      = "pi"
)

type request struct {
	Op     string                     `json:"op"`
	Host   string                     `json:"host"`
	Config map[string]json.RawMessage `json:"config"`

	// Entries are the records of the session's log, from its header on. A script
	// may give the path of the Log instead.
	Entries []json.RawMessage `json:"entries"`
	Log     string            `json:"log"`
	// Focus holds the instructions that the user gave with /compact.
	Focus string `json:"focus"`
	// Input is the Harness's span, and SpanTokens a span's size by the host's measure.
	Input      json.RawMessage `json:"input"`
	SpanTokens int             `json:"spanTokens"`
	// Arguments are those of the recall tool.
	Arguments json.RawMessage `json:"arguments"`
	Live      liveState       `json:"live"`
}

type response struct {
	Result  any         `json:"result,omitempty"`
	Error   *failure    `json:"error,omitempty"`
	Extract *extraction `json:"extract,omitempty"`
}

type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type textResult struct {
	Text string `json:"text"`
}

// A connection is the line to an adapter.
type connection struct {
	in  *json.Decoder
	out *json.Encoder
}

// Serve reads one request from r and writes its answer to w. A request that
// cannot be met is answered with an error; Serve itself fails only when the
// exchange does. The version is what describe and status report.
func Serve(ctx context.Context, r io.Reader, w io.Writer, version string) error {
	limited := &io.LimitedReader{R: r, N: transcript.MaxBytes}
	conn := connection{json.NewDecoder(limited), json.NewEncoder(w)}
	var req request
	if err := conn.in.Decode(&req); err != nil {
		if limited.N == 0 {
			err = &transcript.LimitError{Limit: transcript.MaxBytes, Unit: "bytes"}
		}
		return fmt.Errorf("want a request in JSON: %w", err)
	}
	result, err := req.answer(ctx, conn, version)
	if err != nil {
		return conn.out.Encode(response{Error: &failure{kindOf(err), secrets.Redact(err.Error())}})
	}
	return conn.out.Encode(response{Result: result})
}

func (req *request) answer(ctx context.Context, conn connection, version string) (any, error) {
	if req.Host != harness && req.Host != pi {
		return nil, fmt.Errorf("unknown host %q", req.Host)
	}
	cfg, err := req.settings()
	if err != nil {
		return nil, err
	}
	switch req.Op {
	case "describe":
		return describe(cfg, version), nil
	case "compact":
		return req.compact(ctx, cfg, conn)
	case "recall":
		return req.recall()
	case "status":
		return req.status(cfg, version)
	case "inspect":
		return req.inspect(cfg)
	}
	return nil, fmt.Errorf("unknown operation %q", req.Op)
}

func kindOf(err error) string {
	if _, ok := errors.AsType[*pipeline.ConfigError](err); ok {
		return "config"
	}
	if _, ok := errors.AsType[*pipeline.Refusal](err); ok {
		return "refusal"
	}
	return "failure"
}

var errNoLog = errors.New("the session has no log")

// history returns the session with its original messages.
func (req *request) history() (*transcript.Transcript, error) {
	if req.Log != "" {
		return transcript.ReadFile(req.Log)
	}
	if req.Entries == nil {
		return nil, errNoLog
	}
	var lines []byte
	for _, entry := range req.Entries {
		lines = append(append(lines, entry...), '\n')
	}
	return transcript.Parse(lines, "the session")
}

func (req *request) recall() (textResult, error) {
	t, err := req.history()
	if err != nil {
		return textResult{}, err
	}
	text, err := recall.CallTool(checkpoint.Numbered(t.Messages), req.Arguments)
	return textResult{text}, err
}
