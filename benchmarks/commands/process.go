package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A bench runs rows in a folder that holds the programs and the inputs.
type bench struct {
	dir            string
	runs           int
	limit, timeout time.Duration
	cpu            bool
	written        map[string]bool
}

func (b *bench) program(name string) string { return filepath.Join(b.dir, "bin", name) }

func (b *bench) build(ctx context.Context) error {
	const module = "github.com/structural-compression/continuum"
	_, _, err := output(exec.CommandContext(ctx, "go", "build", "-o", b.program("")+string(filepath.Separator),
		module+"/cmd/continuum", module+"/benchmarks/commands/meter", module+"/benchmarks/commands/yardstick"))
	return err
}

// file returns the path of an input, which it writes on first use. What an
// earlier benchmark kept is replaced, as the generator may have changed.
func (b *bench) file(in input) (string, error) {
	path := in.path(b.dir)
	if b.written[path] {
		return path, nil
	}
	if err := in.write(path); err != nil {
		return "", err
	}
	b.written[path] = true
	return path, nil
}

// A cost is what a process used, and what it said on standard error.
type cost struct {
	time    time.Duration
	peak    float64
	warning string
}

// A result is a measured row.
type result struct {
	cost
	bytes float64
	// yardstick is 0 for an input that it cannot decode.
	yardstick time.Duration
}

// measure runs a row and the yardstick by turns, so that both meet the same noise.
// It keeps the shortest times and the highest peak.
func (b *bench) measure(ctx context.Context, r row) (best result, err error) {
	file, err := b.file(r.input)
	if err != nil {
		return best, err
	}
	if err := b.prepare(ctx, r.command, file); err != nil {
		return best, err
	}
	stdin, err := writeRequest(r.command, file)
	if err != nil {
		return best, err
	}
	var files []string
	if !r.command.readsNoInput {
		files = append(files, file)
	}
	if stdin != os.DevNull {
		files = append(files, stdin)
	}
	if best.bytes, err = sizeOnDisk(files); err != nil {
		return best, err
	}
	for run := range b.repeats {
		c, answer, err := b.meter(ctx, stdin, "continuum", r.command.args(file)...)
		if err != nil {
			return best, err
		}
		if !strings.Contains(answer, r.command.answer) {
			return best, fmt.Errorf("the answer is %q", answer)
		}
		var yardstick cost
		if len(files) > 0 {
			yardstick, _, _ = b.meter(ctx, os.DevNull, "yardstick", files...)
		}
		if run == 0 {
			best.cost, best.yardstick = c, yardstick.time
		}
		best.time, best.peak, best.yardstick = min(best.time, c.time), max(best.peak, c.peak), min(best.yardstick, yardstick.time)
	}
	return best, nil
}

// sizeOnDisk returns the bytes in some files and folders.
func sizeOnDisk(paths []string) (size float64, err error) {
	for _, path := range paths {
		err = errors.Join(err, filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				size += float64(info.Size())
			}
			return err
		}))
	}
	return size, err
}

// repeats yields the numbers of the runs: at least one, and more within the limit.
func (b *bench) repeats(yield func(int) bool) {
	start := time.Now()
	for run := 0; run < b.runs && yield(run) && time.Since(start) < b.limit; {
		run++
	}
}

func (b *bench) prepare(ctx context.Context, c command, file string) error {
	if c.prepare == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	text, _, err := output(exec.CommandContext(ctx, b.program("continuum"), c.prepare(file)...))
	if err != nil {
		return err
	}
	return os.WriteFile(checkpointOf(file), []byte(text), 0o600)
}

// meter runs a program on the file stdin, and returns its cost and output.
func (b *bench) meter(ctx context.Context, stdin, program string, args ...string) (c cost, stdout string, err error) {
	file, err := os.Open(stdin)
	if err != nil {
		return c, "", err
	}
	defer file.Close()
	cmd := exec.CommandContext(ctx, b.program("meter"), append([]string{b.timeout.String(), b.program(program)}, args...)...)
	cmd.Stdin = file
	stdout, stderr, err := output(cmd)
	if err != nil {
		return c, "", err
	}
	var cpu time.Duration
	figures := strings.LastIndex(stdout, "\n") + 1
	_, err = fmt.Sscan(stdout[figures:], &c.time, &cpu, &c.peak)
	if b.cpu {
		c.time = cpu
	}
	_, c.warning, _ = strings.Cut(stderr, "warning: ")
	return c, stdout[:figures], err
}

// output runs cmd. If it fails, the error holds its standard error.
func output(cmd *exec.Cmd) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); err != nil {
		return "", "", errors.New(cmp.Or(strings.TrimSpace(errs.String()), err.Error()))
	}
	return out.String(), errs.String(), nil
}
