package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// An outputFile is where a command writes its result.
type outputFile struct {
	stdout io.Writer
	path   string      // "" for standard output
	mode   fs.FileMode // of a new file, before the umask
}

// newOutputFile returns the destination that cmd's flag names; none, or "-", is
// standard output. Call it before the work: it refuses a file that the command
// reads, which is any other on its command line, or the one on standard input.
func newOutputFile(cmd *cobra.Command, flag string) (outputFile, error) {
	out := outputFile{stdout: cmd.OutOrStdout(), mode: 0o666}
	path := cmd.Flag(flag).Value.String()
	if path == "" || path == "-" {
		return out, nil
	}
	target, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return out, err
	}
	if err == nil && target.IsDir() {
		return out, usageError(fmt.Errorf("--%s needs a file, and %s is a folder", flag, path))
	}
	for name, input := range inputFiles(cmd, flag) {
		if os.SameFile(input, target) {
			return out, usageError(fmt.Errorf("--%s would replace the input %s", flag, name))
		}
		out.mode &= input.Mode() | 0o600 // what comes from a private file stays private
	}
	// Replacing the file behind /dev/stdout would lose what the shell appends to.
	if stdout, err := statStream(out.stdout); err != nil || !os.SameFile(stdout, target) {
		out.path = path
	}
	return out, nil
}

// inputFiles returns, by name, the regular files that cmd's arguments and flags
// name, other than its output flag.
func inputFiles(cmd *cobra.Command, outputFlag string) map[string]fs.FileInfo {
	paths := slices.Clone(cmd.Flags().Args())
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			paths = append(paths, list.GetSlice()...)
		} else if flag.Name != outputFlag {
			paths = append(paths, flag.Value.String())
		}
	})
	files := map[string]fs.FileInfo{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" {
			info, err = statStream(cmd.InOrStdin())
		}
		if err == nil && info.Mode().IsRegular() {
			files[inputName(path)] = info
		}
	}
	return files
}

// statStream describes the file behind a standard stream.
func statStream(stream any) (fs.FileInfo, error) {
	if file, ok := stream.(*os.File); ok {
		return file.Stat()
	}
	return nil, fs.ErrNotExist
}

// write gives the destination what fill writes. A regular file is replaced whole
// or not at all, through any links, and keeps its mode. A pipe or a device is
// written to.
func (o outputFile) write(fill func(io.Writer) error) error {
	if o.path == "" {
		return writeBuffered(o.stdout, fill)
	}
	// Opening it first also refuses a file that its owner made read-only.
	file, err := os.OpenFile(o.path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return o.replace(nil, fill)
	}
	if err != nil {
		return err
	}
	old, err := file.Stat()
	if err == nil && !old.Mode().IsRegular() {
		err = writeBuffered(file, fill)
	}
	if err := errors.Join(err, file.Close()); err != nil || !old.Mode().IsRegular() {
		return err
	}
	return o.replace(old, fill)
}

// writeBytes is write for a result that is already in memory.
func (o outputFile) writeBytes(data []byte) error {
	return o.write(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// replace fills a new file beside the destination and renames it. The old file
// is nil if there is none.
func (o outputFile) replace(old fs.FileInfo, fill func(io.Writer) error) error {
	path := followLinks(o.path)
	dir, _ := filepath.Split(path)
	draft, err := os.OpenFile(dir+".continuum-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, o.mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if old != nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = writeBuffered(draft, fill)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// followLinks returns the path that a chain of symbolic links ends at, which
// need not exist. It never cleans a path, as ".." after a linked folder would
// then lead elsewhere.
func followLinks(path string) string {
	const most = 255 // a loop is refused when the file is opened
	for range most {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return path
}

func writeBuffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
