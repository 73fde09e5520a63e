package main

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// messagesOutput is the part of compact that prints a conversation to send.
type messagesOutput struct {
	on bool
}

func (o *messagesOutput) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.on, "messages", false, "print the conversation with its old span replaced by the checkpoint")
}

func (o *messagesOutput) wanted() bool { return o.on }

func (o *messagesOutput) write(cmd *cobra.Command, w io.Writer, t *transcript.Transcript, cfg pipeline.Config, asJSON bool) error {
	var request bytes.Buffer
	result, err := pipeline.CompactMessages(cmd.Context(), &request, t, cfg)
	if err != nil {
		return err
	}
	warnOfAudit(cmd, t, &result.Audit)
	if !asJSON {
		_, err = request.WriteTo(w)
		return err
	}
	return writeJSON(w, struct {
		Messages json.RawMessage `json:"messages"`
		*pipeline.Result
	}{request.Bytes(), result})
}
