package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// The reasons why a reply is of no use. Every error of Parse wraps one.
var (
	ErrEmpty        = errors.New("the reply is empty")
	ErrCutOff       = errors.New("the reply was cut off")
	ErrThinkingOnly = errors.New("the reply holds reasoning but no answer")
	ErrToolCall     = errors.New("the reply is a tool call")
	ErrFailed       = errors.New("the provider reported an error")
	ErrMalformed    = errors.New(`the reply holds no valid {"atoms": [...]}`)
)

// Parse returns the claims of a reply. It passes over reasoning in tags, code
// fences and prose, and takes the last list of atoms if there are several. An
// atom of the wrong shape becomes a claim without a quote, so that it counts
// against the reply.
func Parse(r Reply) ([]Claim, error) {
	if err := r.checkFinish(); err != nil {
		return nil, err
	}
	answer, reasoned := withoutReasoning(r.Text)
	if answer == "" {
		if reasoned || r.Reasoned {
			return nil, ErrThinkingOnly
		}
		return nil, ErrEmpty
	}
	atoms, err := lastList(answer)
	switch {
	case err != nil && hasToolSyntax(answer):
		return nil, ErrToolCall
	case err != nil:
		return nil, err
	case len(atoms) == 0:
		return nil, fmt.Errorf("%w: its list has no atoms", ErrEmpty)
	}
	claims := make([]Claim, len(atoms))
	for i, atom := range atoms {
		var c Claim
		if json.Unmarshal(atom, &c) == nil {
			c.Kind = snakeCase(c.Kind)
			claims[i] = c
		}
	}
	return claims, nil
}

// checkFinish returns an error if the model did not end its answer itself. It
// knows the words of OpenAI, DeepSeek and the DeepSeek Harness.
func (r Reply) checkFinish() error {
	if r.Failure != "" {
		return fmt.Errorf("%w: %s", ErrFailed, excerpt(r.Failure))
	}
	switch reason := snakeCase(r.FinishReason); reason {
	case "length", "max_tokens":
		return fmt.Errorf("%w at the output limit", ErrCutOff)
	case "tool_calls", "function_call":
		return ErrToolCall
	case "content_filter", "insufficient_system_resource", "aborted", "error":
		return fmt.Errorf("%w: the answer ended with %s", ErrFailed, reason)
	}
	return nil
}

func snakeCase(s string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(s), "-", " ")), "_")
}

// withoutReasoning drops a leading block of reasoning. Tags further on are left,
// as they may be inside a quote.
func withoutReasoning(text string) (answer string, reasoned bool) {
	text = strings.TrimSpace(text)
	for _, tag := range []string{"think>", "thinking>", "reasoning>"} {
		if strings.HasPrefix(text, "<"+tag) {
			_, answer, _ = strings.Cut(text, "</"+tag)
			return strings.TrimSpace(answer), true
		}
	}
	return text, false
}

func hasToolSyntax(text string) bool {
	for _, sign := range []string{"<tool_call", "<function_call", "<invoke ", "[TOOL_CALLS]", "｜DSML｜", "｜tool▁call"} {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return false
}
