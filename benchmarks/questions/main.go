// Questions fits the weights by which recall ranks passages for a question, and
// measures what they find.
//
//	go run ./benchmarks/questions [-folds 5] [-chars 4000] SET [OTHER_SET]
//
// SET is a labelled set, as experiments/retention describes it, whose probes have a
// "question". It prints the share of questions whose evidence is in the answer, each
// repository being answered with weights fitted on the others, and then the weights
// fitted on all. OTHER_SET is measured with those, and takes no part in any fit.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/pipeline/passages"
)

func main() {
	folds := flag.Int("folds", 5, "groups of repositories to cross-validate over; 0 to fit only")
	chars := flag.Int("chars", 4000, "the size of an answer")
	flag.Parse()
	if flag.NArg() < 1 || flag.NArg() > 2 || *folds < 0 || *folds == 1 {
		fmt.Fprintln(os.Stderr, "usage: questions [-folds N] [-chars N] SET [OTHER_SET]")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Stdout, flag.Args(), *folds, *chars); err != nil {
		fmt.Fprintln(os.Stderr, "questions:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, w io.Writer, sets []string, folds, chars int) error {
	cases, err := readSet(os.DirFS(sets[0]))
	if err != nil {
		return fmt.Errorf("%s: %w", sets[0], err)
	}
	if folds > 0 {
		results, err := crossValidate(ctx, cases, folds, chars)
		if err != nil {
			return err
		}
		writeResults(w, "cross-validated", results)
	}
	fitted, err := fitMethods(ctx, cases)
	if err != nil {
		return err
	}
	for _, set := range sets[1:] {
		others, err := readSet(os.DirFS(set))
		if err != nil {
			return fmt.Errorf("%s: %w", set, err)
		}
		results := newResults(others)
		if err := results.measure(ctx, others, fitted, chars); err != nil {
			return err
		}
		writeResults(w, "the other set", results)
	}
	for k, value := range fitted[solved] {
		fmt.Fprintf(w, "%v: %.2f,\n", passages.Weight(k), value)
	}
	return nil
}

func writeResults(w io.Writer, title string, r results) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	bootstrap := stats.NewBootstrap(len(r[solved].labelled))
	fmt.Fprintf(table, "%s\tanswered\tthe solve adds\t95%% interval\tlook-ups in output\n", title)
	for m, name := range methodNames {
		gain := bootstrap.Difference(r[solved].labelled, r[m].labelled)
		fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%.3f to %.3f\t%.3f\n", name, r[m].labelled.Mean(), gain.Mean, gain.Low, gain.High, r[m].lookups.Mean())
	}
	fmt.Fprintln(table)
	_ = table.Flush() // as unchecked as the other prints
}
