package main

import (
	"strings"
	"testing"
)

// execute runs a command line in-process.
func execute(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), status
}

func TestUnknownFlagIsAUsageError(t *testing.T) {
	_, stderr, status := execute(t, "", "--no-such-flag")
	if status != exitUsage || !strings.Contains(stderr, "no-such-flag") {
		t.Errorf("status %d, stderr %q", status, stderr)
	}
}

func TestErrorsHideCredentials(t *testing.T) {
	const token = "ghp" + "_q7Zt2LmX9vRb4KcW8nYd3HsF6jPa1GeU5oTi"
	if _, stderr, _ := execute(t, "", "compact", "-", "--budget", token); !strings.Contains(stderr, "⟦secret⟧") || strings.Contains(stderr, token) {
		t.Errorf("stderr %q", stderr)
	}
}
