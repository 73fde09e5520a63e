package main

import (
	"path/filepath"
	"slices"
)

// The sizes of generated conversations, in tokens. The bundled sample is the small one.
const (
	usual = 100_000
	large = 10 * usual
	huge  = 10 * large
)

// A command is a way of running continuum on a file.
type command struct {
	name string
	args func(file string) []string
	// prepare returns the arguments of an untimed run, whose output is saved as
	// checkpointOf(file). It is nil if none is needed.
	prepare func(file string) []string
	// request returns the JSON values for standard input. It is nil if none is read.
	request func(file string) ([]any, error)
	// answer is in the output, for commands that exit with 0 when they fail.
	answer string
	// readsNoInput reports that the file is not what the timed run reads.
	readsNoInput bool
}

// withFlags returns the command that runs verb on the file.
func withFlags(name, verb string, flags ...string) command {
	return command{name: name, args: func(file string) []string { return append([]string{verb, file}, flags...) }}
}

// checkpointOf returns a path outside the file's folder, which sweep reads whole.
func checkpointOf(file string) string { return filepath.Dir(file) + ".md" }

const question = "Why did the throttled deliveries die?"

var (
	compact   = withFlags("compact", "compact")
	reference = withFlags("compact reference", "compact", "--structure", "reference", "--solver", "sparse")
	exact     = withFlags("compact o200k", "compact", "--tokenizer", "o200k")
	rewrite   = withFlags("compact messages", "compact", "--messages", "--retain-tokens", "4000")
	fitLimit  = withFlags("compact fit", "compact", "--fit", "200000")
	explain   = withFlags("explain", "explain")
	// A query that matches nothing makes recall read everything.
	recall    = withFlags("recall", "recall", "--query", "no such words")
	ask       = withFlags("recall question", "recall", "--question", question)
	focus     = withFlags("compact focus", "compact", "--focus", question)
	represent = command{name: "condense", args: func(file string) []string {
		return []string{"condense", "--points", file, "--budget", "50"}
	}}
	export = command{name: "export", args: func(file string) []string {
		return []string{"export", file, "--out", filepath.Dir(file) + "-system"}
	}}
	choose = withFlags("select", "select", "--query", question, "--budget", "2000")
	solve  = withFlags("solve", "solve")
	report = withFlags("report", "report")
	verify = command{name: "verify", prepare: compact.args, args: func(file string) []string {
		return []string{"verify", checkpointOf(file), file}
	}}
	sweep = command{name: "sweep", args: func(file string) []string {
		return []string{"sweep", filepath.Dir(file), "--out", filepath.Dir(file) + "-sweep"}
	}}
	compare = command{name: "sweep compare", prepare: sweep.args, readsNoInput: true, args: func(file string) []string {
		return []string{"sweep", "compare", filepath.Dir(file) + "-sweep", filepath.Dir(file) + "-sweep"}
	}}
	fit = command{name: "fit", args: func(folder string) []string {
		return []string{"fit", folder, "--out", folder + "-weights.json"}
	}}
	instruction = command{name: "instruction", readsNoInput: true, args: func(string) []string { return []string{"instruction"} }}
)

// A row is one command on one input.
type row struct {
	command command
	input   input
}

func (r row) String() string { return r.command.name + ": " + r.input.String() }

// plan returns the rows for the user's files, then for the generated inputs.
func plan(files []input) (own, suite []row) {
	for _, file := range files {
		if file.extension == ".mtx" {
			own = append(own, row{solve, file})
		} else {
			own = append(own, cross([]input{file}, compact, verify, recall, ask)...)
		}
	}
	sessions := append([]input{bundled}, generated(session, chat, usual, large, huge)...)
	var logs, awkward []input
	for _, f := range otherLogs {
		logs = append(logs, generated(session, f, usual/10, usual, large)...)
	}
	for _, s := range awkwardShapes {
		awkward = append(awkward, generated(s, chat, large, huge)...)
	}
	return own, slices.Concat(
		cross(slices.Concat(sessions, logs, awkward), compact),
		cross(sessions, reference, exact, rewrite, fitLimit, explain, focus, ask, mcp, export),
		cross(slices.Concat(sessions, awkward), verify, recall),
		cross(generated(session, passages, usual/10, usual, large, huge), choose),
		cross(meshes(1000, 10_000, 100_000), solve),
		cross(points(200, 2000, 20_000), represent),
		cross(sessions[:3], sweep),
		cross(sessions[:1], compare, instruction),
		cross(labelled(usual/10, usual, large), fit),
		cross(generated(session, claudeCode, usual/10, usual, large, huge), report, hook),
		cross(generated(session, harness, usual/10, usual, large, huge), report, plugin),
	)
}

func cross(inputs []input, commands ...command) (rows []row) {
	for _, c := range commands {
		for _, in := range inputs {
			rows = append(rows, row{c, in})
		}
	}
	return rows
}
