package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/structural-compression/continuum/transcript"
)

const (
	testKey  = "opensesame"
	tools    = `[{"type":"function","function":{"name":"Read","parameters":{"z":1,"a":2}}}]`
	messages = `{"role":"system","content":"Be <brief> & caf\u00e9."},{"content":"Read both.","role":"user","name":"x"},` +
		`{"role":"assistant","reasoning_content":"hm","tool_calls":[` +
		`{"id":"a","type":"function","function":{"name":"Read","arguments":"{}"}},` +
		`{"id":"b","type":"function","function":{"name":"Read","arguments":"{}"}}]},` +
		`{"role":"tool","tool_call_id":"a","content":"one"}`
)

type response struct {
	code int
	body string
}

// provider is a mock that gives its responses in order, and repeats the last.
type provider struct {
	responses []response
	requests  []*http.Request
	bodies    []string
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	p.requests, p.bodies = append(p.requests, r), append(p.bodies, string(body))
	next := p.responses[min(len(p.requests), len(p.responses))-1]
	w.Header().Set("Retry-After", "0")
	w.Header().Set("Location", "/elsewhere")
	w.WriteHeader(next.code)
	fmt.Fprint(w, next.body)
}

// extract runs a Client against handler. opts.Endpoint is the URL's path.
func extract(ctx context.Context, t *testing.T, handler http.Handler, opts Options) (Reply, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	opts.Endpoint = server.URL + opts.Endpoint
	client, err := NewClient(opts)
	if err != nil {
		t.Fatal(err)
	}
	client.http.RetryWaitMin = time.Millisecond
	if printed := fmt.Sprintf("%v %+v %#v", client, client, client); strings.Contains(printed, testKey) {
		t.Errorf("the client prints as %s", printed)
	}
	conversation, err := transcript.Parse([]byte(`{"tools":`+tools+`,"messages":[`+messages+`]}`), "test")
	if err != nil {
		t.Fatal(err)
	}
	return client.Extract(ctx, conversation)
}

var success = response{http.StatusOK, completion(answer)}

func TestRequestStartsWithTheOriginalBytes(t *testing.T) {
	for _, path := range []string{"/v1", "/v1/", "/v1/chat/completions"} {
		p := &provider{responses: []response{success}}
		reply, err := extract(t.Context(), t, p, Options{Endpoint: path, Model: "m", APIKey: testKey + "\r\n"})
		if err != nil || reply.Text != answer || reply.FinishReason != "stop" {
			t.Fatalf("got %+v, %v", reply, err)
		}
		if r := p.requests[0]; r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("%s: called %s with %v", path, r.URL, r.Header)
		}
		var body map[string]json.RawMessage
		var sent []map[string]any
		if json.Unmarshal([]byte(p.bodies[0]), &body) != nil || json.Unmarshal(body["messages"], &sent) != nil {
			t.Fatalf("sent %s", p.bodies[0])
		}
		if !strings.HasPrefix(string(body["messages"]), "["+messages+",") || string(body["tools"]) != tools {
			t.Errorf("the conversation was changed: %s", body)
		}
		added := sent[4:]
		if len(added) != 2 || added[0]["tool_call_id"] != "b" || added[1]["content"] != Instruction {
			t.Errorf("want a result for the open call, then the instruction; got %v", added)
		}
		if got := parameters(t, p.bodies[0]); got != `{"max_tokens":12000}` {
			t.Errorf("parameters %s", got)
		}
	}
}

func TestCacheUsageOfBothDialects(t *testing.T) {
	for _, cached := range []string{`"prompt_tokens_details": {"cached_tokens": 900}`, `"prompt_cache_hit_tokens": 900, "prompt_cache_miss_tokens": 100`} {
		body := "\n\n" + `{"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 50, ` + cached + `}}`
		reply, err := extract(t.Context(), t, &provider{responses: []response{{200, body}}}, Options{Model: "m"})
		if want := (Usage{Input: 1000, Cached: 900, Output: 50}); err != nil || reply.Usage != want {
			t.Errorf("%s: got %+v, %v", cached, reply.Usage, err)
		}
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		responses       []response
		calls, wantCode int
	}{
		{[]response{{429, ""}, {500, ""}, success}, 3, 0},
		{[]response{{503, "busy"}}, 3, 503},
		{[]response{{401, ""}, success}, 1, 401},
		{[]response{{400, "too long"}, success}, 1, 400},
		{[]response{{400, "reasoning_content in thinking mode"}}, 3, 400},
		{[]response{{307, ""}, success}, 1, 307},
	} {
		p := &provider{responses: c.responses}
		_, err := extract(t.Context(), t, p, Options{Model: "m"})
		code := 0
		if status, ok := errors.AsType[*StatusError](err); ok {
			code = status.Code
		}
		if code != c.wantCode || (err == nil) != (code == 0) || len(p.requests) != c.calls {
			t.Errorf("%v: %d calls, error %v", c.responses[0], len(p.requests), err)
		}
	}
}

func TestAdaptationsAddUp(t *testing.T) {
	p := &provider{}
	for _, rejection := range []string{"Use max_completion_tokens.", "Tools need a reasoning_effort.", "reasoning_effort cannot be 'none'."} {
		p.responses = append(p.responses, response{400, `{"error": {"message": "` + rejection + `"}}`})
	}
	p.responses = append(p.responses, success)
	_, err := extract(t.Context(), t, p, Options{Model: "m", MaxTokens: 7})
	last := parameters(t, p.bodies[len(p.bodies)-1])
	if err != nil || last != `{"max_completion_tokens":7,"reasoning_effort":"low"}` {
		t.Errorf("sent %s at last, error %v", last, err)
	}
}

func TestRejectedParametersAreAdapted(t *testing.T) {
	for _, c := range []struct{ model, rejection, first, second string }{
		{"m", "Use 'max_completion_tokens' instead.", `{"max_tokens":7}`, `{"max_completion_tokens":7}`},
		{"m", "Missing reasoning_content", `{"max_tokens":7}`, `{"max_tokens":7,"thinking":{"type":"disabled"}}`},
		{"m", "To use function tools, set reasoning_effort to 'none'.", `{"max_tokens":7}`, `{"max_tokens":7,"reasoning_effort":"none"}`},
		{"DeepSeek-V4", "Unknown field: thinking", `{"max_tokens":7,"thinking":{"type":"disabled"}}`, `{"max_tokens":7}`},
	} {
		p := &provider{responses: []response{{400, `{"error": {"message": "` + c.rejection + `"}}`}, success}}
		_, err := extract(t.Context(), t, p, Options{Model: c.model, MaxTokens: 7})
		var sent []string
		for _, body := range p.bodies {
			sent = append(sent, parameters(t, body))
		}
		if err != nil || !slices.Equal(sent, []string{c.first, c.second}) {
			t.Errorf("%s: sent %s, error %v", c.rejection, sent, err)
		}
	}
}

func TestErrorsNeverHoldTheKey(t *testing.T) {
	echo := `{"error": {"message": "who is ` + testKey + `?"}}`
	for i, handler := range []http.Handler{
		&provider{responses: []response{{401, echo}}},
		&provider{responses: []response{{200, echo}}},
		&provider{responses: []response{{502, "<html>" + testKey}}},
		&provider{responses: []response{{200, "<html>" + testKey}}},
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	} {
		reply, err := extract(t.Context(), t, handler, Options{Endpoint: "/v1?k=" + testKey, Model: "m", APIKey: testKey})
		if err == nil {
			_, err = Parse(reply)
		}
		if err == nil || strings.Contains(fmt.Sprintf("%v %#v %v", err, err, reply), testKey) {
			t.Errorf("case %d: got %+v, %v", i, reply, err)
		}
	}
}

func TestTimeoutAndCancellation(t *testing.T) {
	// A busy server sends blank lines to keep the connection open.
	stall := func(then func()) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			fmt.Fprintln(w)
			_ = http.NewResponseController(w).Flush()
			then()
			<-r.Context().Done()
		}
	}
	_, err := extract(t.Context(), t, stall(func() {}), Options{Model: "m", Timeout: 20 * time.Millisecond})
	if err == nil || !strings.Contains(err.Error(), "no reply within 20ms") {
		t.Errorf("after the timeout: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := extract(ctx, t, stall(cancel), Options{Model: "m"}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"no endpoint": {Model: "m"},
		"not a URL":   {Endpoint: testKey, Model: "m"},
		"no model":    {Endpoint: "http://localhost"},
		"negative":    {Endpoint: "http://localhost", Model: "m", MaxTokens: -1},
	} {
		if _, err := NewClient(opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// parameters returns a request's body without its model, messages and tools.
func parameters(t *testing.T, body string) string {
	t.Helper()
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(body), &fields); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"model", "messages", "tools"} {
		delete(fields, key)
	}
	encoded, _ := json.Marshal(fields) // it was read from JSON
	return string(encoded)
}
