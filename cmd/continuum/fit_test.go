package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/structural-compression/continuum/experiments/retention"
)

// labelledSet writes a set of two projects, in which a successor needs the questions of a reply.
func labelledSet(t *testing.T) string {
	t.Helper()
	var cases []map[string]any
	files := fstest.MapFS{"sources.tsv": {Data: []byte("transcript\trepository\nshop\tshop\nbank\tbank\n")}}
	for _, name := range []string{"shop", "bank"} {
		messages, questions := queueTalk(name)
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if _, err := io.WriteString(packer, messages); errors.Join(err, packer.Close()) != nil {
			t.Fatal("the transcript cannot be packed")
		}
		files["transcripts/"+name+".json.gz"] = &fstest.MapFile{Data: packed.Bytes()}
		var probes []retention.Probe
		for _, question := range questions {
			probes = append(probes, retention.Probe{Evidence: []string{question}})
		}
		cases = append(cases, map[string]any{"transcript": name, "cut": 5, "identifiers": []string{"dashboard"}, "probes": probes})
	}
	labels, _ := json.Marshal(cases)
	files["cases.json"] = &fstest.MapFile{Data: labels}
	folder := t.TempDir()
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	return folder
}

// queueTalk returns five messages as JSON, and the questions in the first reply.
func queueTalk(project string) (messages string, questions []string) {
	reply := "Here is what there is to say about each of the queues, in no special order.\n"
	for i := range 30 {
		name := fmt.Sprintf("%s%c%c", project, 'a'+i%6, 'a'+i/6)
		questions = append(questions, "Who owns the "+name+" queue?")
		reply += fmt.Sprintf("\n- The %sin queue is **fixed**.\n- %s\n- The %[1]sout queue is done.", name, questions[i])
	}
	var all []map[string]string
	for i, content := range []string{"Go through the queues.", reply, "Is the dashboard up again?", "It is up.", "Write all of this up for the team, please."} {
		all = append(all, map[string]string{"role": []string{"user", "assistant"}[i%2], "content": content})
	}
	data, _ := json.Marshal(all)
	return string(data), questions
}

func TestFitWritesWeightsThatCompactUses(t *testing.T) {
	weights := filepath.Join(t.TempDir(), "weights.json")
	stdout, stderr, status := execute(t, "", "fit", labelledSet(t), "--out", weights, "--budgets", "500")
	if status != 0 || !strings.Contains(stdout, "60 probes at 2 cuts of 2 projects") || !strings.Contains(stdout, "held out, in 2 folds") {
		t.Fatalf("status %d: %s%s", status, stderr, stdout)
	}
	unseen, _ := queueTalk("mail")
	byDefault, _, _ := execute(t, unseen, "compact", "-", "--budget", "500")
	fitted, stderr, _ := execute(t, unseen, "compact", "-", "--budget", "500", "--weights", weights)
	if before, after := strings.Count(byDefault, "Who owns"), strings.Count(fitted, "Who owns"); after < before+5 {
		t.Errorf("%d questions by default, and %d with the fitted weights: %s", before, after, stderr)
	}
	if _, stderr, status := execute(t, fitted, "verify", "-", tempFile(t, "mail.json", unseen)); status != 0 {
		t.Errorf("verify needs the weights: %s", stderr)
	}
}

func TestFitRejectsBadInputAndWritesNothing(t *testing.T) {
	set, out := labelledSet(t), filepath.Join(t.TempDir(), "weights.json")
	folderWith := func(name, content string) string { return filepath.Dir(tempFile(t, name, content)) }
	unlabelled, err := os.ReadFile(sampleSession)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args    []string
		status  int
		message string
	}{
		{[]string{set}, exitUsage, "--out"},
		{[]string{set, "-o", out, "--folds", "0"}, exitUsage, "--folds"},
		{[]string{set, "-o", out, "--budgets", "-5"}, exitUsage, "budgets"},
		{[]string{filepath.Join(set, "absent"), "-o", out}, exitFailure, "absent"},
		{[]string{folderWith("cases.json", "[\n{,}]"), "-o", out}, exitFailure, "cases.json: line 2"},
		{[]string{folderWith("cases.json", `[{"transcript": "lost", "cut": 1, "identifiers": ["x"]}]`), "-o", out}, exitFailure, "lost.json.gz"},
		{[]string{folderWith("session.json", string(unlabelled)), "-o", out}, exitFailure, "no cut has a probe"},
	} {
		stdout, stderr, status := execute(t, "", append([]string{"fit"}, c.args...)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.message) {
			t.Errorf("%v: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
		if _, err := os.Stat(out); err == nil {
			t.Fatalf("%v wrote weights", c.args)
		}
	}
}
