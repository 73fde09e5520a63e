package transcript

import (
	"strconv"
	"strings"
)

// A Notice is what a message from the host means for the work.
type Notice struct {
	Kind NoticeKind
	// Report is that of a job or an agent. Its Start and Stop bound the part of any
	// notice that is worth reading.
	Report
}

// A NoticeKind is a kind of message from the host.
type NoticeKind uint8

// The kinds of notice.
const (
	Boilerplate  NoticeKind = iota // context that the host will inject again
	JobEnded                       // the end of a command or an agent in the background
	AgentSaid                      // a message that the host passes on, from another agent or a channel
	SlashCommand                   // a command that the user invoked without words of their own
	Instructions                   // other text, such as the body of a command or a skill
)

// ReadNotice classifies a message that is the host's. Text is as for [ReadReport].
func ReadNotice(m *Message, text string) Notice {
	n := Notice{Report: Report{Stop: len(text)}}
	opening := strings.TrimLeft(text, whiteSpace)
	opening = strings.TrimLeft(strings.TrimPrefix(opening, "<"+hostTag+">"), whiteSpace)
	if inner := strings.TrimLeft(strings.TrimPrefix(opening, "<system-reminder>"), whiteSpace); openingTag(inner) == "task-notification" {
		opening = inner
	}
	switch tag := openingTag(opening); {
	case tag == "task-notification":
		n.readJobEnd(text)
	case tag == "command-name" || tag == "command-message":
		if n.bound(text, "command-name") {
			n.Kind = SlashCommand
		}
	case tag == "teammate-message", m.Kind == Injected && isRelayTag(tag):
		n.Kind = AgentSaid
		n.Start = max(0, indexAfter(text, ">", strings.Index))
		n.Stop = max(n.Start, len(strings.TrimSuffix(strings.TrimRight(text, whiteSpace), "</"+tag+">")))
	case tag == "hook_prompt", tag == "" && m.Kind == Injected && !isContextLine(opening):
		n.Kind = Instructions
	}
	if m.Outcome != nil && m.Outcome.End != Unreported {
		n.Kind = JobEnded
		n.overlay(*m.Outcome)
	}
	return n
}

// isRelayTag reports whether a tag may hold a message that the host passes on.
func isRelayTag(tag string) bool {
	return tag != "" && !isContextTag(tag) && !hasAnyPrefix(tag, []string{"local-command", "image", "/"})
}

// isContextLine reports whether text opens as the context does that a host injects.
func isContextLine(text string) bool {
	return hasAnyPrefix(text, hostLines) || hasAnyPrefix(text, []string{"# AGENTS.md", "Current runtime context"})
}

func (n *Notice) readJobEnd(text string) {
	head, _, _ := strings.Cut(text, "<result>")
	n.Kind, n.Job = JobEnded, element(head, "task-id")
	n.readLine("<status>"+element(head, "status"), atStart)
	summary := element(head, "summary") // the command's description comes first, and may say anything
	at := indexAfter(summary, "exit code ", strings.LastIndex)
	if exit, err := strconv.Atoi(leadingID(summary[max(at, 0):])); err == nil && at > 0 && n.End != Interrupted {
		n.End, n.Exit = Exited, exit
	}
	if !n.bound(text, "result") && !n.bound(text, "event") {
		n.bound(text, "summary")
	}
}

// bound narrows n to the inside of an element, and reports whether there is one.
func (n *Notice) bound(text, name string) bool {
	start, stop := indexAfter(text, "<"+name+">", strings.Index), strings.LastIndex(text, "</"+name+">")
	if start < 0 || stop < start {
		return false
	}
	n.Start, n.Stop = start, stop
	return true
}

// framePhrases are the sentences that hosts put before a summary.
var framePhrases = []string{
	"This is an automatically generated checkpoint condensing an earlier span of the conversation to free up context.",
	"Treat the captured context as established background and build on it without restating it.",
	"Continue the task directly from the messages that follow, without acknowledging this checkpoint.",
	"The conversation history before this point was compacted into the following summary:",
	"<compacted-summary>", "</compacted-summary>", "<summary>", "</summary>",
}

// IsFrame reports whether text is nothing but what a known host puts around a checkpoint.
func IsFrame(text string) bool {
	for _, phrase := range framePhrases {
		text = strings.Replace(text, phrase, "", 1)
	}
	return strings.TrimSpace(text) == ""
}
