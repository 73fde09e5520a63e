package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestVersionFlag(t *testing.T) {
	stdout, _, status := execute(t, "", "--version")
	if status != 0 || !regexp.MustCompile(`^continuum version \S+\n$`).MatchString(stdout) {
		t.Errorf("status %d, stdout %q", status, stdout)
	}
}

func TestShellCompletion(t *testing.T) {
	for _, shell := range []string{"bash", "fish", "powershell", "zsh"} {
		stdout, stderr, status := execute(t, "", "completion", shell)
		if status != 0 || !strings.Contains(stdout, "completion for continuum") && !strings.Contains(stdout, "__start_continuum") {
			t.Errorf("%s: status %d, stderr %q, stdout %.80q", shell, status, stderr, stdout)
		}
	}
}
