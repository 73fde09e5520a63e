package main

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/kkt/mtx"
)

// inProblemFolder moves to a folder of small selection problems.
func inProblemFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"line.csv":   "0,0\n1,0\n2,0\n10,5\n11,5\n12,5\n",
		"named.csv":  "id;x\na;0\nb;1\nc;2\nd;10\ne;11\nf;12\n",
		"bad.csv":    "1,2\n3,x\n",
		"ids.txt":    "a\nb\nc\nd\ne\nf\n",
		"costs.csv":  "name,cost\nf,1\ne,1\nd,1\nc,3\nb,2\na,1\n",
		"scores.txt": "0.8\n-0.9\n0.5\n",
		"query.json": "[0, 1]",
		"stars.csv":  "1,2\n3,2\n40,50\n50,60\n",
		"path.csv":   "0,1\n1,2\n",
		"tests.csv":  "source,target\nfast,a.go\nslow,a.go\nslow,b.go\nother,c.go\n",
		"chain.mtx":  "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n",
		"floats.csv": "1,-1,0\n-1,1,0\n0,0,1\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCondensePrintsWhatIsKept(t *testing.T) {
	inProblemFolder(t)
	for args, want := range map[string]string{
		"--points line.csv --budget 2":                           "1 4",
		"--points named.csv --budget 2 --keep f":                 "f b",
		"--points line.csv --budget 2 --ids ids.txt --keep b":    "b e",
		"--points named.csv --budget 2 --costs costs.csv":        "e a",
		"--points line.csv --budget 1 --query query.json":        "3",
		"--points line.csv --budget 6 --selection-threshold 0.9": "2",
		"--edges stars.csv --budget 2":                           "2 50",
		"--edges path.csv --budget 1 --ids ids.txt":              "b",
		"--edges tests.csv --budget 2 --bipartite":               "slow other",
		"--matrix chain.mtx --budget 1 --solver dense":           "1",
		"--scores scores.txt --budget 3":                         "0 2",
		"--scores scores.txt --budget 3 --min-keep 3":            "0 2 1",
	} {
		stdout, stderr, status := execute(t, "", strings.Fields("condense "+args)...)
		if got := strings.Join(strings.Fields(stdout), " "); status != 0 || got != want {
			t.Errorf("%s: got %q, want %q: %s", args, got, want, stderr)
		}
	}
}

func TestCondenseWritesItsReportAndTheReducedModel(t *testing.T) {
	inProblemFolder(t)
	stdout, stderr, _ := execute(t, "", strings.Fields("condense --matrix chain.mtx --budget 2 --keep 0,2 --json --out-stiffness S.mtx --out-load g.txt --plot p.svg")...)
	var report condenseReport
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatal(err, stderr)
	}
	if math.Abs(report.Objective-4.5) > 1e-9 || report.Selector != "energy" || !report.Picks[1].Required || *report.Bound != 1 || !report.Certificate.SelectionConsistent {
		t.Errorf("the report is %s", stdout)
	}
	text, _ := os.ReadFile("S.mtx")
	s, err := mtx.Read(strings.NewReader(string(text)), "S.mtx")
	if err != nil || math.Abs(s.At(0, 0)-1.5)+math.Abs(s.At(0, 1)+0.5) > 1e-12 {
		t.Errorf("the stiffness is %s: %v", text, err)
	}
	if load, _ := os.ReadFile("g.txt"); string(load) != "1.5\n1.5\n" {
		t.Errorf("the load is %q", load)
	}
	if image, _ := os.ReadFile("p.svg"); !strings.Contains(string(image), "Value against budget") {
		t.Error("the figure is missing")
	}
}

func TestCondenseSaysWhatIsWrong(t *testing.T) {
	inProblemFolder(t)
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"--budget 1", "give one of", exitUsage},
		{"--points line.csv", "--budget", exitUsage},
		{"--points line.csv --budget 1 --selector best", "choose from", exitUsage},
		{"--points line.csv --budget 1 --out-load line.csv", "would replace the input", exitUsage},
		{"--points line.csv --budget 1 --out-load x -o x", "two outputs", exitUsage},
		{"--points line.csv --budget 1 --plot p.pdf", ".svg or .png", exitUsage},
		{"--points bad.csv --budget 1", "bad.csv: row 2, column 2", exitFailure},
		{"--points line.csv --budget 1 --selector coverage", "round-off would choose", exitFailure},
		{"--points line.csv --budget 1 --keep 9", `no item "9"`, exitFailure},
		{"--points line.csv --budget 1 --keep 0,1", "over the budget", exitFailure},
		{"--points line.csv --budget 1 --scores scores.txt", "3 values, and line.csv has 6", exitFailure},
		{"--edges stars.csv --budget 1 --scores scores.txt", "nodes count from 0", exitFailure},
		{"--edges path.csv --budget 1 --costs scores.txt", "item 1 costs -0.9", exitFailure},
		{"--matrix floats.csv --budget 1", "--ground", exitFailure},
		{"--edges path.csv --budget 3", "only 1 kept", 0},
	} {
		if _, stderr, status := execute(t, "", strings.Fields("condense "+test.args)...); status != test.status || !strings.Contains(stderr, test.want) {
			t.Errorf("%s: status %d, %q, want %d and %q", test.args, status, stderr, test.status, test.want)
		}
	}
}
