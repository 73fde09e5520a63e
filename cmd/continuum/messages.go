package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

// messagesOutput is the part of compact that prints a conversation to send.
type messagesOutput struct {
	on  bool
	fit int
	// fitting reports whether --fit was given.
	fitting func() bool
}

func (o *messagesOutput) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.on, "messages", false, "print the conversation with its old span replaced by the checkpoint")
	cmd.Flags().IntVar(&o.fit, "fit", 0, "as --messages, but unchanged while it takes at most this many `tokens`, and else well below")
	o.fitting = func() bool { return cmd.Flags().Changed("fit") }
}

func (o *messagesOutput) wanted() bool { return o.on || o.fitting() }

func (o *messagesOutput) write(cmd *cobra.Command, w io.Writer, t *transcript.Transcript, cfg pipeline.Config, asJSON bool) error {
	request, err := o.request(cmd, t, cfg)
	if err != nil {
		return err
	}
	if request.Compacted {
		warnOfAudit(cmd, t, &request.Audit)
	}
	if asJSON {
		return writeJSON(w, request)
	}
	_, err = request.Body.WriteTo(w)
	return err
}

func (o *messagesOutput) request(cmd *cobra.Command, t *transcript.Transcript, cfg pipeline.Config) (*pipeline.Request, error) {
	if o.fitting() {
		return pipeline.FitRequest(cmd.Context(), t, o.fit, cfg)
	}
	return pipeline.CompactRequest(cmd.Context(), t, cfg)
}
