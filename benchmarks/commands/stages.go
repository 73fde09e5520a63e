package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// A split is the time of the library's calls on one input.
type split struct {
	input                 string
	read, compact, verify time.Duration
	// stages are the parts of compact, by the names that the pipeline reports.
	stages map[string]time.Duration
}

// printStages times the library, in this process, on the inputs of compact's rows.
func (b *bench) printStages(ctx context.Context, w io.Writer, rows []row) (failures error) {
	var splits []split
	var names []string // of the stages, in order
	for _, r := range rows {
		if r.command.name != compact.name {
			continue
		}
		if s, err := b.fastestSplit(ctx, r.input, &names); err != nil {
			failures = errors.Join(failures, fmt.Errorf("stages of %v: %w", r.input, err))
		} else {
			splits = append(splits, s)
		}
	}
	if len(splits) == 0 {
		return failures
	}
	fmt.Fprintln(w, "Library calls, in ms. The columns after `pipeline.Compact` are its stages.")
	fmt.Fprintln(w)
	printHeader(w, slices.Concat([]string{"Input", "`transcript.ReadFile`", "`pipeline.Compact`"}, names, []string{"other", "`checkpoint.Verify`"})...)
	for _, s := range splits {
		cells, other := []string{s.input, milliseconds(s.read), milliseconds(s.compact)}, s.compact
		for _, name := range names {
			cells, other = append(cells, milliseconds(s.stages[name])), other-s.stages[name]
		}
		printLine(w, append(cells, milliseconds(other), milliseconds(s.verify))...)
	}
	return failures
}

// fastestSplit returns the run that read and compacted soonest, and adds the
// stages that it meets to names.
func (b *bench) fastestSplit(ctx context.Context, in input, names *[]string) (best split, err error) {
	file, err := b.file(in)
	if err != nil {
		return best, err
	}
	for run := range b.repeats {
		s := split{input: in.String(), stages: map[string]time.Duration{}}
		cfg := pipeline.DefaultConfig()
		cfg.OnStage = func(name string, took time.Duration) {
			s.stages[name] += took
			if !slices.Contains(*names, name) {
				*names = append(*names, name)
			}
		}
		ctx, cancel := context.WithTimeout(ctx, b.timeout)
		err := s.measure(ctx, file, cfg)
		cancel()
		if err != nil {
			return best, err
		}
		if run == 0 || s.read+s.compact < best.read+best.compact {
			best = s
		}
	}
	return best, nil
}

func (s *split) measure(ctx context.Context, file string, cfg pipeline.Config) error {
	runtime.GC()
	start := time.Now()
	t, err := transcript.ReadFile(file)
	if err != nil {
		return err
	}
	s.read, start = time.Since(start), time.Now()
	res, err := pipeline.Compact(ctx, t, cfg)
	if err != nil {
		return err
	}
	s.compact, start = time.Since(start), time.Now()
	certificate, err := checkpoint.Verify(res.Text, t.Messages, nil)
	s.verify = time.Since(start)
	return errors.Join(err, certificate.Err())
}
