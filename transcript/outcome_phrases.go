package transcript

import (
	"strconv"
	"strings"
)

// A phrase opens a line in which a host reports on a call. An exit status follows one whose
// ending is [Exited], and a job's handle may follow one whose ending is [Running].
type phrase struct {
	opening string
	end     Ending
	at      position
}

// A position is where in a result a phrase counts. In a host's header, all do.
type position uint8

const (
	atStart position = 1 << iota
	atEnd
	inFooter // among the last lines of a result that is framed
	atEither = atStart | atEnd
)

var phrases = []phrase{
	// Claude Code
	{"Exit code ", Exited, atStart},
	{"Command timed out", TimedOut, atEither},
	{"Command running in background with ID: ", Running, atStart},
	{"Command was manually backgrounded by user with ID: ", Running, atStart},
	{"[Request interrupted by user", Interrupted, atEither},
	{"<tool_use_error>", Errored, atStart},
	{"<exit_code>", Exited, atStart},
	{"<status>killed", Interrupted, atStart},
	{"<status>stopped", Interrupted, atStart},
	{"<status>running", Running, atStart},
	{"<status>failed", Errored, atStart},
	{"<status>completed", Succeeded, atStart},
	// Codex
	{"Process exited with code ", Exited, atStart},
	{"Exit code: ", Exited, atStart | inFooter},
	{"Process running with session ID ", Running, atStart},
	{cellOpening, Running, atStart},
	{"Script failed", Errored, atStart},
	{"Script terminated", Interrupted, atStart},
	{"command timed out", TimedOut, atStart},
	{"aborted by user", Interrupted, atStart},
	// pi
	{"Command exited with code ", Exited, atEither},
	{"Command aborted", Interrupted, atEither},
	// DeepSeek Harness
	{"[exit code: ", Exited, atEither},
	{"[status: completed, exit code: ", Exited, atEither},
	{"[status: failed, exit code: ", Exited, atEither},
	{"[status: killed", Interrupted, atEither},
	{"[status: running", Running, atEither},
	{"[timed out after ", TimedOut, atEither},
	{"[killed by signal", Interrupted, atEither},
	{"started background job ", Running, atStart},
	// Gemini CLI
	{"Exit Code: ", Exited, atStart | inFooter},
	{"Command was automatically cancelled because it exceeded the timeout", TimedOut, atStart},
	{"Command was cancelled by user", Interrupted, atStart},
	{"Command moved to background (PID: ", Running, atStart},
	// Copilot CLI
	{"<exited with exit code ", Exited, atEither},
	{"<command started in background with shellId: ", Running, atEither},
	{"<command started in detached background with shellId: ", Running, atEither},
	{"<command with shellId: ", Running, atEither},
	// OpenCode
	{"bash tool terminated command after exceeding timeout", TimedOut, inFooter},
	{"shell tool terminated command after exceeding timeout", TimedOut, inFooter},
	{"User aborted the command", Interrupted, inFooter},
	// OpenHands and mini-SWE-agent
	{"[The command completed with exit code ", Exited, atEither},
	{"[Command finished with exit code ", Exited, atEither},
	{"[The command timed out after ", TimedOut, atEither},
	{"[The command has no new output after ", Running, atEither},
	{"<returncode>", Exited, atStart},
}

// What hosts put around a command's output.
var (
	headerOpenings = []string{
		"Chunk ID: ", "Wall time", "Exit code: ", "Script ", "<returncode>", "<retrieval_status>", "<task-notification>",
	}
	headerEnds = []string{"\nOutput:\n", "\nCommand output:\n", "<output>\n", "<result>"}
	// A result that ends in one of footerEnds has a footer, in which footerNoise says nothing.
	footerEnds  = []string{"Process Group PGID: ", "</untrusted_context>", "</bash_metadata>", "</shell_metadata>"}
	footerNoise = []string{"Signal: ", "Background PIDs: ", "Error: (none)", "<bash_metadata>", "<shell_metadata>"}
	// The last lines of any result may hold closingNoise, or name the shell's folder.
	closingNoise   = []string{"[Python interpreter: ", "(Open file: ", "bash-$"}
	folderOpenings = []string{"Shell cwd was reset to ", "[Current working directory: ", "(Current directory: "}
	placeholders   = []string{
		"(no output)", "(Bash completed with no output)", "(PowerShell completed with no output)", "Output: (empty)",
		"Your command ran successfully and did not produce any output.", "Tool ran without output or errors",
	}
)

// The openings of results that are the host's from their first word on.
var (
	declinePhrases = []string{
		"The user doesn't want to proceed with this tool use.", "The user doesn't want to take this action",
		"Error: The user chose to keep planning", "User chose to stay in plan mode", "Permission for this action was denied",
		"Permission to use ", "exec command rejected by user", "patch rejected by user", "The user denied this operation",
	}
	answerPhrases   = []string{"User has answered your questions: ", "Your questions have been answered: ", "The user answered: "}
	cancelPhrases   = []string{"<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel tool call"}
	approvalPhrases = []string{"User has approved your plan", "Plan approved"}
	feedbackPhrases = []string{"the user said:", "their feedback:"}
)

// readPhrase returns what a line says, and whether it is a host's at one of the positions.
func readPhrase(line string, at position) (Outcome, bool) {
	for i := range phrases {
		p := &phrases[i]
		if p.at&at == 0 || !strings.HasPrefix(line, p.opening) {
			continue
		}
		word := leadingID(line[len(p.opening):])
		switch p.end {
		case Exited:
			code, err := strconv.Atoi(word)
			return Outcome{End: Exited, Exit: code}, err == nil
		case Running:
			if !strings.HasSuffix(p.opening, "after ") {
				return Outcome{End: Running, Job: word}, true
			}
		default:
		}
		return Outcome{End: p.end}, true
	}
	return Outcome{}, false
}

// saysTimedOut reports whether a line is a notice of a timeout in a host's own words, such
// as "Error: execution timed out after 30s". A test that timed out is another matter.
func saysTimedOut(line string) bool {
	const longest = 400
	if len(line) > longest || !strings.Contains(line, "ime") && !strings.Contains(line, "took more than") {
		return false
	}
	line = strings.TrimLeft(strings.ToLower(line), "[(<")
	for _, opening := range []string{"tool_use_error>", "error: ", "timeouterror: ", "the "} {
		line = strings.TrimPrefix(line, opening)
	}
	if !hasAnyPrefix(line, []string{"command ", "execution ", "process ", "tool ", "timed out: bash"}) {
		return false
	}
	return strings.Contains(line, "timed out") || strings.Contains(line, "was cancelled because it took more than")
}

func leadingID(text string) string {
	const characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text[:len(text)-len(strings.TrimLeft(text, characters))]
}

// lastLine returns the last line of text that is not blank, and its offset.
func lastLine(text string) (line string, at int) {
	text = strings.TrimRight(text, whiteSpace)
	at = strings.LastIndexByte(text, '\n') + 1
	return text[at:], at
}
