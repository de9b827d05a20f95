package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/stamp/parallel"
)

// Entry is a file, a symlink or a submodule of a commit.
type Entry struct {
	// Path is as the repository has it, and may be one that escapes.
	Path string
	// Mode is 0644 or 0755 for a file; a submodule is fs.ModeDir.
	Mode fs.FileMode
	Size int64

	id string
}

// List returns everything in the fetched commit.
func (r Repo) List(ctx context.Context) ([]Entry, error) {
	out, err := r.git(ctx, "ls-tree", "-r", "-z", "--long", r.Commit)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for line := range strings.SplitSeq(out, "\x00") {
		head, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head) // mode, type, id, size
		if len(fields) != 4 {
			continue
		}
		e := Entry{Path: path, Mode: 0o644, id: fields[2]}
		switch fields[0] {
		case "100755":
			e.Mode = 0o755
		case "120000":
			e.Mode = fs.ModeSymlink
		case "160000":
			e.Mode = fs.ModeDir
		}
		e.Size, _ = strconv.ParseInt(fields[3], 10, 64) // a submodule has none
		entries = append(entries, e)
	}
	return entries, nil
}

// Extract writes files into a new folder, with a git for each core. The caller
// has checked their paths.
func (r Repo) Extract(ctx context.Context, files []Entry, dir string) error {
	const fewest = 256 // files that are worth another process
	shares := slices.Collect(slices.Chunk(files, max(fewest, len(files)/runtime.GOMAXPROCS(0)+1)))
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return parallel.Try(len(shares), func(i int) error { return r.extract(ctx, shares[i], dir) })
}

func (r Repo) extract(ctx context.Context, files []Entry, dir string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var ids, stderr bytes.Buffer
	for _, f := range files {
		ids.WriteString(f.id + "\n")
	}
	cmd := r.command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stderr = &ids, &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return failure(err, "")
	}
	if err := copyAll(bufio.NewReaderSize(stdout, 64<<10), files, dir); err != nil {
		cancel()
		_ = cmd.Wait() // it was cut short
		return err
	}
	err = cmd.Wait()
	return failure(err, stderr.String())
}

// copyAll reads what cat-file --batch prints: for each file a header, the
// content and a line end.
func copyAll(batch *bufio.Reader, files []Entry, dir string) error {
	made, buf := dir, make([]byte, 64<<10)
	for _, f := range files {
		if header, _ := batch.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", f.id, f.Size) {
			return fmt.Errorf("git did not hand over %s", f.Path)
		}
		path := filepath.Join(dir, f.Path)
		if parent := filepath.Dir(path); parent != made {
			if err := os.MkdirAll(parent, 0o755); err != nil {
				return err
			}
			made = parent
		}
		if err := create(path, f.Mode, io.LimitReader(batch, f.Size), buf); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s and another file differ only in case", f.Path)
		} else if err != nil {
			return err
		}
		if _, err := batch.Discard(1); err != nil {
			return fmt.Errorf("git did not hand over all of %s", f.Path)
		}
	}
	return nil
}

func create(path string, mode fs.FileMode, content io.Reader, buf []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	// Hiding the file's ReadFrom keeps io.CopyBuffer from allocating a buffer of its own.
	_, err = io.CopyBuffer(struct{ io.Writer }{f}, content, buf)
	return errors.Join(err, f.Close())
}
