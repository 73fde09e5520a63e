package transcript_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

// A reading is an input and what it must be read as, one [brief] a message.
type reading struct {
	name, input string
	want        []string
	// warning is part of the one warning that is due, or empty.
	warning string
}

func checkReadings(t *testing.T, format string, readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			read := parse(t, r.input)
			checkInvariants(t, read)
			if read.Format != format {
				t.Errorf("format %q, want %q", read.Format, format)
			}
			if diff := cmp.Diff(r.want, briefs(read.Messages)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			warnings := strings.Join(read.Warnings, "\n")
			if (warnings == "") != (r.warning == "") || !strings.Contains(warnings, r.warning) {
				t.Errorf("warnings %q, want %q", warnings, r.warning)
			}
		})
	}
}

// briefs describes each message by its kind, text, calls and flags. A result names
// the tool whose call it answers.
func briefs(messages []transcript.Message) []string {
	var all []string
	tools := map[string]string{}
	for _, m := range messages {
		brief := m.Kind.String()
		if m.CallID != "" {
			brief += " of " + tools[m.CallID]
		}
		brief += ": " + m.Text
		for _, call := range m.Calls {
			tools[call.ID] = call.Name
			brief += fmt.Sprintf(" %s%v", call.Name, call.Args)
		}
		all = append(all, brief+flags(&m))
	}
	return all
}

func flags(m *transcript.Message) string {
	text := strings.Repeat(" +image", len(m.Images))
	for i, set := range []bool{m.Failed, m.Interim, m.MidTurn} {
		if set {
			text += " +" + []string{"failed", "interim", "mid-turn"}[i]
		}
	}
	o := m.Outcome
	if o == nil {
		return text
	}
	endings := []string{"unreported", "succeeded", "errored", fmt.Sprint("exit ", o.Exit), "timed out", "interrupted", "running", "declined"}
	text += " +" + endings[o.End]
	if o.Job != "" {
		text += " job " + o.Job
	}
	for _, change := range o.Changes {
		text += strings.TrimRight(fmt.Sprintf(" %s %s %s", []string{"modify", "create", "delete", "move"}[change.Op], change.Path, change.To), " ")
	}
	return text
}

func lines(records ...string) string { return strings.Join(records, "\n") + "\n" }

func list(records ...string) string { return "[" + strings.Join(records, ",\n") + "]" }

// quoted returns text as a JSON string.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string cannot fail
	return string(encoded)
}
