package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/structural-compression/continuum/internal/page"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

func read(t *testing.T, s shape, f format, size int) *transcript.Transcript {
	t.Helper()
	data, err := generated(s, f, size)[0].content()
	if err != nil {
		t.Fatal(err)
	}
	conversation, err := transcript.Parse(data, f.name)
	if err != nil || conversation.Format != f.name || len(conversation.Warnings) > 0 {
		t.Fatalf("%s as %s: %v", s.name, f.name, err)
	}
	return conversation
}

func sizeOf(t *transcript.Transcript) (size float64) {
	for _, m := range t.Messages {
		size += tokens.Floor(m.Text)
		for _, c := range m.Calls {
			for _, arg := range c.Args {
				size += tokens.Floor(arg.Value)
			}
		}
	}
	return size
}

func TestFormatsHoldTheSameConversation(t *testing.T) {
	want := read(t, session, chat, 40_000)
	for _, f := range otherLogs {
		got := read(t, session, f, 40_000)
		if got.Requests() != want.Requests() || got.ToolCalls() != want.ToolCalls() || sizeOf(got) < 0.98*sizeOf(want) {
			t.Errorf("%s: %d requests, %d calls, %.0f tokens; want %d, %d, %.0f", f.name,
				got.Requests(), got.ToolCalls(), sizeOf(got), want.Requests(), want.ToolCalls(), sizeOf(want))
		}
	}
}

func TestShapesHaveTheirSize(t *testing.T) {
	const want = 50_000
	for _, s := range append([]shape{session}, awkwardShapes...) {
		if got := sizeOf(read(t, s, chat, want)); got < 0.9*want || got > 1.05*want {
			t.Errorf("%s has %.0f tokens, want about %d", s.name, got, want)
		}
	}
}

func TestVocabularyGrows(t *testing.T) {
	distinct := func(size int) int {
		return len(slices.Compact(slices.Sorted(strings.FieldsSeq(joined(size)))))
	}
	if small, big := distinct(25_000), distinct(250_000); big < 3*small/2 {
		t.Errorf("%d distinct words grow to only %d", small, big)
	}
}

func TestFigures(t *testing.T) {
	got := result{cost{time: 300 * time.Millisecond, peak: 110e6}, 40e6, 200 * time.Millisecond}
	tenth := result{cost: cost{time: 25 * time.Millisecond, peak: 20e6}}
	if cells, want := got.figures(tenth), []string{"40.00", "300", "1.5", "110", "25%", "12.0×, 5.5×"}; !slices.Equal(cells, want) {
		t.Errorf("got %q, want %q", cells, want)
	}
}

func TestSmallRowsRunAndAFailureIsReported(t *testing.T) {
	if testing.Short() {
		t.Skip("builds three programs")
	}
	broken := filepath.Join(t.TempDir(), "broken.mtx")
	if err := os.WriteFile(broken, []byte("not a matrix"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	err := run(t.Context(), []string{"-runs", "1", "-all", "-only", "^(compact|verify|recall|mcp|instruction): sample| 10?k$|broken", broken}, &out, io.Discard)
	if err == nil || !strings.HasPrefix(err.Error(), "1 of ") || !strings.Contains(out.String(), "| solve | broken.mtx |  |") {
		t.Errorf("want only broken.mtx to fail, got %v:\n%s", err, &out)
	}
	if _, stages, _ := strings.Cut(out.String(), "Library calls"); !strings.Contains(stages, "| solve |") {
		t.Errorf("no split by stage in:\n%s", &out)
	}
}

func TestThePageHasARowForEveryCommand(t *testing.T) {
	sources, err := filepath.Glob("../../cmd/continuum/*.go")
	if err != nil || page.Check("../../docs/benchmarks.md", commandsTable, stagesTable) != nil {
		t.Fatalf("the page lacks a table, or error %v", err)
	}
	var rows bytes.Buffer
	if err := run(t.Context(), []string{"-list", "-page", "unused", "-join", "../../internal/sample/session.json"}, &rows, io.Discard); err != nil {
		t.Fatal(err)
	}
	commands := 0
	for _, source := range sources {
		code, _ := os.ReadFile(source)
		for _, use := range regexp.MustCompile(`Use: +"(\w+)`).FindAllSubmatch(code, -1) {
			if commands++; string(use[1]) != "continuum" && !strings.Contains(rows.String(), string(use[1])+": ") {
				t.Errorf("%s has no row", use[1])
			}
		}
	}
	if commands == 0 {
		t.Error("no command was found")
	}
}
