package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

// Options says whom a Client calls, and within what limits.
type Options struct {
	// Endpoint is the API's base URL, to which /chat/completions is added unless
	// it ends so. It is required: there is no default provider.
	Endpoint string
	// Model is required.
	Model string
	// APIKey is sent as a bearer token. Local servers often need none.
	APIKey string
	// MaxTokens caps the output. Zero means 12,000.
	MaxTokens int
	// Timeout bounds the whole of Extract, retries included. Zero means five minutes.
	Timeout time.Duration
}

const (
	maxRetries     = 2 // of a call that met a network error, 429 or 5xx
	maxAdaptations = 4 // of a request whose parameters were rejected
	maxRetryWait   = 30 * time.Second
)

// Client is an Extractor that calls an OpenAI-compatible chat-completions API.
// It is safe for concurrent use, and its errors never hold the key.
type Client struct {
	// opts is a pointer so that printing a Client does not print the key.
	opts *Options
	http *retryablehttp.Client
}

// NewClient checks the options. It sends nothing.
func NewClient(opts Options) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimSpace(opts.Endpoint))
	switch {
	case opts.Endpoint == "":
		return nil, errors.New("no endpoint is set, and there is no default")
	case err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https":
		// The value is not shown, as it may hold a password or be a misplaced key.
		return nil, errors.New("the endpoint is not a URL that starts with http:// or https://")
	case opts.Model == "":
		return nil, errors.New("no model is set, and there is no default")
	case opts.MaxTokens < 0 || opts.Timeout < 0:
		return nil, errors.New("the output cap and the timeout cannot be negative")
	}
	const path = "/chat/completions"
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), path) + path
	opts.Endpoint = endpoint.String()
	opts.APIKey = strings.TrimSpace(opts.APIKey)
	opts.MaxTokens = cmp.Or(opts.MaxTokens, 12000)
	opts.Timeout = cmp.Or(opts.Timeout, 5*time.Minute)

	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax = maxRetries
	client.RetryWaitMin = 500 * time.Millisecond
	client.Backoff = func(least, most time.Duration, attempt int, resp *http.Response) time.Duration {
		return min(retryablehttp.DefaultBackoff(least, most, attempt, resp), maxRetryWait) // caps Retry-After too
	}
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	// A redirect would send the conversation somewhere that the user did not name.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{opts: &opts, http: client}, nil
}

// StatusError is an HTTP response other than 200. It wraps ErrFailed.
type StatusError struct {
	Code int
	// Message is what the server said, without credentials.
	Message string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%v: HTTP %d %s: %s", ErrFailed, e.Code, http.StatusText(e.Code), excerpt(e.Message))
}

// Unwrap returns ErrFailed.
func (e *StatusError) Unwrap() error { return ErrFailed }

// Extract sends the conversation's system prompt, tools and messages unchanged,
// followed by Instruction.
func (c *Client) Extract(ctx context.Context, t *transcript.Transcript) (Reply, error) {
	// Unlike the caller's own deadline, this one is a failure of the provider.
	ctx, cancel := context.WithTimeoutCause(ctx, c.opts.Timeout, fmt.Errorf("the endpoint gave no reply within %v", c.opts.Timeout))
	defer cancel()
	req := newRequest(t, c.opts.Model, c.opts.MaxTokens)
	for adaptations := 0; ; adaptations++ {
		reply, err := c.send(ctx, req)
		if err != nil && ctx.Err() != nil {
			return Reply{}, context.Cause(ctx)
		}
		status, ok := errors.AsType[*StatusError](err)
		rejected := ok && (status.Code == http.StatusBadRequest || status.Code == http.StatusUnprocessableEntity)
		if !rejected || adaptations == maxAdaptations || !req.adapt(status.Message) {
			return reply, err
		}
	}
}

func (c *Client) send(ctx context.Context, req *request) (Reply, error) {
	code, body, err := c.post(ctx, req)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err // a URL's query can hold a key
		}
		return Reply{}, fmt.Errorf("calling the endpoint: %s", c.hideKey(err.Error()))
	}
	reply, ok := decodeResponse(body)
	reply.Failure = c.hideKey(reply.Failure)
	switch {
	case code != http.StatusOK:
		return Reply{}, &StatusError{Code: code, Message: cmp.Or(reply.Failure, c.hideKey(body))}
	case !ok:
		return Reply{}, fmt.Errorf("the endpoint's answer is not a chat completion: %s", excerpt(c.hideKey(body)))
	}
	return reply, nil
}

func (c *Client) post(ctx context.Context, req *request) (code int, body string, err error) {
	payload, err := req.encode()
	if err != nil {
		return 0, "", err
	}
	call, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.opts.Endpoint, payload)
	if err != nil {
		return 0, "", err
	}
	call.Header.Set("Content-Type", "application/json")
	if c.opts.APIKey != "" {
		call.Header.Set("Authorization", "Bearer "+c.opts.APIKey)
	}
	resp, err := c.http.Do(call)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	body, err = readText(resp.Body)
	return resp.StatusCode, body, err
}

// hideKey removes the key, which servers echo when they reject it, and any other credential.
func (c *Client) hideKey(text string) string {
	if c.opts.APIKey != "" {
		text = strings.ReplaceAll(text, c.opts.APIKey, secrets.Mark)
	}
	return secrets.Redact(text)
}
