package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// parseScripts parses the commands, and marks those that change the world outside.
func (r *record) parseScripts() {
	parallel.For(len(r.Steps), func(i int) {
		if step := &r.Steps[i]; step.Action == Run {
			step.Script = shell.Parse(r.Passages[step.Call].Text)
			step.Lasting = step.Lasting || publishes(step.Script)
			r.calls[i].isSilent = step.Script.IsSilent()
			explainStatus(&r.Passages[step.Call].Facts, step.Script)
		}
	})
}

// explainStatus reads an exit status in the light of its script. A status of 0 goes unsaid
// where it is not that of all the work, as after a pipe into tail.
func explainStatus(facts *Facts, script shell.Script) {
	const exitTimedOut = 124 // of the timeout command
	if facts.Outcome != Exited {
		return
	}
	isMasked := slices.ContainsFunc(script.Commands, func(c shell.Command) bool { return !c.Decisive && !c.OnlyLooks() })
	isLimited := slices.ContainsFunc(script.Commands, func(c shell.Command) bool { return c.Decisive && c.Limited })
	switch {
	case facts.Exit == 0 && (isMasked || script.OnlyLooks()):
		facts.Outcome = Returned
	case facts.Exit == exitTimedOut && isLimited:
		facts.Outcome, facts.Exit = TimedOut, 0
	}
}

// countRuns notes, on the last run of each command that does more than look, how often it ran.
func (r *record) countRuns() {
	type run struct{ dir, command string }
	latest := map[run]*Facts{}
	for i := range r.Steps {
		step := &r.Steps[i]
		call := &r.Passages[step.Call]
		if step.Action != Run || !r.ran(i) || step.Script.OnlyLooks() {
			continue
		}
		key := run{call.Facts.Dir, call.Text}
		if before := latest[key]; before != nil {
			if call.Facts.Times == 0 { // a carried count includes the runs before it
				call.Facts.Times = max(before.Times, 1) + 1
			}
			before.Times = 0
		}
		latest[key] = &call.Facts
	}
}

// dropBanners takes a line off the start of outputs if several programs print it there, as a
// shell does that complains of its own set-up.
func (r *record) dropBanners() {
	const fewestPrograms = 3
	programs := map[string][]string{}
	for i := range r.Steps {
		if step := &r.Steps[i]; len(step.Script.Commands) > 0 && step.Output.Len() > 0 {
			line, program := text.FirstLine(r.output(step)), step.Script.Commands[0].Program()
			if len(programs[line]) < fewestPrograms && !slices.Contains(programs[line], program) {
				programs[line] = append(programs[line], program)
			}
		}
	}
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.Action != Run {
			continue
		}
		line := text.FirstLine(r.output(step))
		if len(programs[line]) == fewestPrograms && strings.Contains(line, ": ") && !refuses(line) && !reportsError(line) {
			step.Output.Start += len(line)
			step.Output = step.Output.Trim(r.Passages[step.Result].Text)
		}
	}
}
