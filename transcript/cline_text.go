package transcript

import (
	"slices"
	"strings"
)

// cutClineCalls returns a response without its reasoning and its calls in XML, and those calls.
func cutClineCalls(text string) (prose string, calls []Call) {
	var kept strings.Builder
	unclosed := map[string]bool{}
	for rest := text; rest != ""; {
		tag := openingTag(strings.TrimLeft(rest, " \t"))
		if (tag == "thinking" || slices.Contains(clineTools, tag)) && !unclosed[tag] {
			inside, after, closed := strings.Cut(rest, "</"+tag+">")
			unclosed[tag] = !closed
			if closed {
				_, inside, _ = strings.Cut(inside, ">")
				if tag != "thinking" {
					calls = append(calls, Call{Name: tag, Args: xmlArgs(inside, "")})
				}
				rest = after
				continue
			}
		}
		line, after, _ := strings.Cut(rest, "\n")
		kept.WriteString(line + "\n")
		rest = after
	}
	return strings.TrimSpace(kept.String()), calls
}

// xmlArgs returns the elements of text. Their values are not escaped.
func xmlArgs(text, path string) (args []Arg) {
	for {
		text = strings.TrimSpace(text)
		tag := openingTag(text)
		inside, after, closed := strings.Cut(strings.TrimPrefix(text, "<"+tag+">"), "</"+tag+">")
		if tag == "" || !closed {
			return args
		}
		if path+tag == "args" || path+tag == "args.file" { // Roo's list of files
			args = append(args, xmlArgs(inside, path+tag+".")...)
		} else {
			args = append(args, Arg{path + tag, strings.TrimSpace(inside)})
		}
		text = after
	}
}

// cutClineResult splits a text that opens like "[read_file for 'a.go'] Result:".
func cutClineResult(text string) (body string, found bool) {
	name := strings.TrimLeft(strings.TrimPrefix(text, "["), "abcdefghijklmnopqrstuvwxyz_")
	if !strings.HasPrefix(text, "[") || len(name) == len(text)-1 || !hasAnyPrefix(name, []string{"]", " for ", " to ", " in "}) {
		return "", false
	}
	_, body, found = strings.Cut(text, "] Result:")
	return strings.TrimLeft(body, " \r\n"), found
}

// isClineContext reports whether text is what Cline adds to a message, which may hold anything.
func isClineContext(text string) bool {
	return hasAnyPrefix(strings.TrimSpace(text), []string{"<environment_details>", "Files attached by the user:", "<file_content ", "<hook_context"})
}

func clinePlace(context string) Place {
	for _, label := range []string{"\n# Current Working Directory (", "\n# Current Workspace Directory ("} {
		if _, rest, found := strings.Cut(context, label); found && strings.HasPrefix(context, "<environment_details>") {
			line, _, _ := strings.Cut(rest, "\n")
			return Place{Dir: line[:max(strings.LastIndex(line, ") Files"), 0)]}
		}
	}
	return Place{}
}

// cutClineWords splits text around its first element of typed words that starts a line.
func cutClineWords(text string) (before, words, after string) {
	offset := 0
	for line := range strings.Lines(text) {
		switch tag := openingTag(line); tag {
		case "task", "user_message", "feedback", "answer":
			inside := strings.TrimPrefix(text[offset:], "<"+tag+">")
			words, after, closed := strings.Cut(inside, "\n</"+tag+">")
			if !closed {
				words, after, _ = strings.Cut(inside, "</"+tag+">")
			}
			return text[:offset], strings.TrimSpace(words), after
		}
		offset += len(line)
	}
	return text, "", ""
}

// introducesWords reports whether before is what Cline may put before typed words.
func introducesWords(before string) bool {
	before = strings.TrimSpace(before)
	return before == "" || hasAnyPrefix(before, []string{
		"The user ", "[The user ", "You seem to be having trouble", "[TASK RESUMPTION]", "New instructions", "New message", "<explicit_instructions",
	})
}

// readClineResult takes what the user typed out of the result of a tool, and notes
// how the call ended. Tags count only where Cline puts them, not in a tool's output.
func readClineResult(m *Message, tool string) (typed string) {
	if body, framed := cutClineResult(m.Text); framed {
		m.Text = body
	}
	opening, rest, _ := strings.Cut(m.Text, "\n")
	var verdict object
	if strings.HasPrefix(opening, `{"status":"`) {
		verdict = embedded(opening).object()
	}
	switch status := verdict.text("status"); {
	case strings.HasPrefix(opening, "The user denied this operation") || status == "denied":
		m.report(Declined)
	case strings.HasPrefix(opening, "The tool execution failed") || status == "error":
		m.report(Errored)
	case tool == "execute_command":
		m.reportClineCommand(opening, rest)
	}
	before, typed, after := cutClineWords(m.Text)
	switch at := clineInterjection(m.Text); {
	case verdict.text("feedback") != "":
		typed, m.Text = verdict.text("feedback"), strings.TrimSpace(rest)
	case at >= 0 && tool == "execute_command":
		_, typed, _ = cutClineWords(m.Text[at:])
		m.Text = strings.TrimSpace(m.Text[:at])
	case typed != "" && (clineAsks(tool) || before == opening+"\n" && strings.HasPrefix(opening, "The user ")):
		m.Text = strings.TrimSpace(after)
	default:
		return ""
	}
	return typed
}

// reportClineCommand notes how a command ended, by the first line of its result and the rest.
func (m *Message) reportClineCommand(opening, rest string) {
	isRoosVerdict := strings.HasPrefix(opening, "Command executed in ")
	switch {
	// Cline leaves a command running at its time limit, and Roo ends it.
	case hasAnyPrefix(opening, []string{"Command is still running", "Command timed out after", "Command execution timed out after"}):
		m.report(Running)
	case strings.HasPrefix(opening, "The command was terminated after exceeding"):
		m.report(TimedOut)
	case hasAnyPrefix(opening, []string{"Command cancelled.", "Command terminated by signal"}),
		isRoosVerdict && strings.Contains(opening, "'. Process terminated by signal"):
		m.report(Interrupted)
	case isRoosVerdict || hasAnyPrefix(opening, []string{"Command executed successfully", "Command failed"}):
		m.reportExit(clineExitCode(opening, rest))
	}
}

// clineInterjection returns where the words start that were typed while a command ran, or -1.
// Without any, the host ends the result with a sentence of its own, so output cannot pass for them.
func clineInterjection(result string) int {
	if !strings.HasPrefix(result, "Command is still running") || strings.HasSuffix(strings.TrimSpace(result), "new output in the future.") {
		return -1
	}
	return max(strings.LastIndex(result, "\n\nThe user provided the following feedback:\n<feedback>"), strings.LastIndex(result, "\n<user_message>\n"))
}

// clineExitCode returns the status in the first lines of a command's result, or "".
func clineExitCode(first, rest string) string {
	second, _, _ := strings.Cut(rest, "\n")
	for _, line := range []string{first, second} {
		if _, status, found := strings.Cut(strings.ToLower(line), "exit code"); found {
			return strings.Trim(status, ":). \r")
		}
	}
	return ""
}
