// Qmsum measures package passages on the QMSum meetings (Yale-LILY/QMSum, MIT),
// whose authors' annotators marked the turns that answer each question.
//
//	go run ./benchmarks/qmsum [-share 0.1] [-seed 1] val.jsonl.gz
//
// It prints the mean share of an answer's tokens that is kept, for BM25, for the
// default model, for that model without each of its parts, and for weights fitted
// on the other meetings. It also makes questions whose answer is a single turn.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/structural-compression/continuum/pipeline/passages"
)

func main() {
	share := flag.Float64("share", 0.1, "the budget, as a share of each meeting's tokens")
	seed := flag.Uint64("seed", 1, "seed of the single-turn questions")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: qmsum [-share X] [-seed N] MEETINGS.jsonl.gz")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, flag.Arg(0), *share, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "qmsum:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, path string, share float64, seed uint64) error {
	questions, err := readQuestions(path, seed)
	if err != nil {
		return err
	}
	model := passages.DefaultModel()
	noChain, noDirect := model, model
	noChain.Reach, noDirect.Direct = 0, 0
	var columns [][]float64
	for _, keep := range []method{bm25, structural(model), structural(noChain), structural(noDirect)} {
		column, err := recalls(ctx, questions, share, keep)
		if err != nil {
			return err
		}
		columns = append(columns, column)
	}
	heldOut, err := crossValidate(ctx, questions, share)
	if err != nil {
		return err
	}
	return writeTable(w, questions, append(columns, heldOut))
}

func readQuestions(path string, seed uint64) ([]question, error) {
	meetings, err := readMeetings(path)
	if err != nil {
		return nil, err
	}
	var questions []question
	for number, m := range meetings {
		more, err := questionsOf(number, m, seed)
		if err != nil {
			return nil, fmt.Errorf("%s: meeting %d: %w", path, number+1, err)
		}
		questions = append(questions, more...)
	}
	return questions, nil
}

func writeTable(w io.Writer, questions []question, columns [][]float64) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "questions\tn\tBM25\tselect\tno chain\tno direct\tcross-validated")
	for f, name := range familyNames {
		fmt.Fprint(table, name)
		for c, column := range columns {
			mean, count := means(questions, column, -1)
			if c == 0 {
				fmt.Fprintf(table, "\t%d", count[f])
			}
			fmt.Fprintf(table, "\t%.3f", mean[f])
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}
