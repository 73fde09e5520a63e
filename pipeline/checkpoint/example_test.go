package checkpoint_test

import (
	"fmt"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

var messages = []transcript.Message{
	{Seq: 1, Kind: transcript.Assistant, Text: strings.Repeat("A long report. ", 200)},
	{Seq: 2, Kind: transcript.Request, Text: "Do not push yet."},
}

// written returns a checkpoint that quotes the request.
func written() string {
	source := checkpoint.NewSource(messages)
	s := source.State(nil)
	doc := checkpoint.Document{Last: source.Last(), Digest: source.Digest(), Rules: state.Rules, Budget: 200}
	request := layout.Piece{Span: s.Whole(1), Section: layout.NextStep, Pinned: true}
	checkpoint.NewWriter(s, secrets.OfMessages(messages)).Compose(&doc, []layout.Piece{request})
	return doc.String()
}

func ExampleParse() {
	doc, _, err := checkpoint.Parse(written())
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, e := range doc.Entries {
		fmt.Println(e.Seq, checkpoint.Label(e.Speaker), e.Text)
	}
	// Output: 2 user Do not push yet.
}

func ExampleVerify() {
	honest := written()
	for _, text := range []string{honest, strings.Replace(honest, "Do not push", "Do push", 1)} {
		certificate, err := checkpoint.Verify(text, messages, nil)
		fmt.Println(certificate.Sealed, certificate.QuotesVerbatim, err)
	}
	// Output:
	// true true <nil>
	// false false <nil>
}
