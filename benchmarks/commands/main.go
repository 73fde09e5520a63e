// Commands times every command of continuum as a whole process, on small, usual
// and ten-times inputs, and prints Markdown tables.
//
//	go run ./benchmarks/commands [flags] [FILE...]
//
// The first table gives the best time of several runs; its ratio to the yardstick,
// a program that only decodes the same file with encoding/json; the peak memory and
// its share of the bound, 10 times the input plus 40 MB; and the growth of both from
// the input a tenth the size. The second splits the library's calls into stages.
//
// Inputs grow from the bundled sample. Their sizes are in estimated tokens, and in
// unknowns or points for a mesh or a cloud. Files, which are transcripts or .mtx matrices, replace the
// generated inputs unless -all is given. With -page, the tables of the manual are written again.
// Run with -help for the flags.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "commands:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("commands", flag.ContinueOnError)
	flags.SetOutput(stderr)
	b := bench{written: map[string]bool{}}
	flags.IntVar(&b.runs, "runs", 9, "report the best of `n` runs")
	flags.DurationVar(&b.limit, "limit", 2*time.Second, "stop repeating a row after this long")
	flags.DurationVar(&b.timeout, "timeout", 2*time.Minute, "give up on a run after this long")
	flags.BoolVar(&b.cpu, "cpu", false, "in the first table, give processor time instead of elapsed time")
	flags.StringVar(&b.dir, "keep", "", "keep the programs and the generated inputs in `dir`")
	var (
		only   = flags.String("only", "", "run the rows whose name, such as \"verify: chinese 10M\", matches this `regexp`")
		all    = flags.Bool("all", false, "run the generated inputs as well as the files")
		join   = flags.Bool("join", false, "join the transcripts into one, and time that and ten copies of it")
		list   = flags.Bool("list", false, "print the rows' names and stop")
		stages = flags.Bool("stages", true, "print the table of stages, for the rows of compact")
		manual = flags.String("page", "", "measure the manual's rows, and write the tables into this `file`; needs -join")
	)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *manual != "" {
		if !*join || *only != "" || b.cpu {
			return errors.New("-page needs -join, and goes with neither -only nor -cpu")
		}
		*only, *all = pageRows, true
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	var files []input
	for _, path := range flags.Args() {
		files = append(files, given(path))
	}
	if *join {
		if files, err = concatenated(files); err != nil {
			return err
		}
	}
	rows, suite := plan(files)
	if *all || len(rows) == 0 {
		rows = append(rows, suite...)
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !wanted.MatchString(r.String()) })
	switch {
	case len(rows) == 0:
		return fmt.Errorf("no row matches %q; -list prints them", *only)
	case b.runs < 1:
		return errors.New("-runs must be at least 1")
	case *list:
		for _, r := range rows {
			fmt.Fprintln(stdout, r)
		}
		return nil
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "continuum-commands"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	if err := b.build(ctx); err != nil {
		return err
	}
	if *manual != "" {
		return b.rewritePage(ctx, *manual, stdout, rows)
	}
	err = b.printCommands(ctx, stdout, rows)
	if *stages && ctx.Err() == nil {
		fmt.Fprintln(stdout)
		err = errors.Join(err, b.printStages(ctx, stdout, rows))
	}
	return err
}
