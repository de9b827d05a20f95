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

	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/stamp/parallel"
)

// Extract writes files into a new folder, with a git for each core.
func (c *Commit) Extract(ctx context.Context, files []tree.File, dir string) error {
	const fewest = 256 // files that are worth another process
	batches := slices.Collect(slices.Chunk(files, max(fewest, len(files)/runtime.GOMAXPROCS(0)+1)))
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return parallel.Try(len(batches), func(i int) error { return c.extract(ctx, batches[i], dir) })
}

func (c *Commit) extract(ctx context.Context, files []tree.File, dir string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var ids, stderr bytes.Buffer
	for _, f := range files {
		ids.WriteString(c.objects[f.From].id + "\n")
	}
	cmd := command(ctx, c.dir, "cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stderr = &ids, &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return failure(err, "")
	}
	if err := c.copyAll(bufio.NewReaderSize(stdout, 64<<10), files, dir); err != nil {
		cancel()
		_ = cmd.Wait() // it was cut short
		return err
	}
	err = cmd.Wait()
	return failure(err, stderr.String())
}

// copyAll reads what cat-file --batch prints: for each file a header, the
// content and a line end.
func (c *Commit) copyAll(batch *bufio.Reader, files []tree.File, dir string) error {
	made, buf := dir, make([]byte, 64<<10)
	for _, f := range files {
		o := c.objects[f.From]
		if header, _ := batch.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", o.id, o.size) {
			return fmt.Errorf("git did not return the content of %s", f.Path)
		}
		path := filepath.Join(dir, f.Path)
		if parent := filepath.Dir(path); parent != made {
			if err := os.MkdirAll(parent, 0o755); err != nil {
				return err
			}
			made = parent
		}
		err := create(path, o.mode, io.LimitReader(batch, o.size), buf)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s and another file differ only in case", f.Path)
		}
		if err != nil {
			return err
		}
		if _, err := batch.Discard(1); err != nil {
			return fmt.Errorf("git returned only part of %s", f.Path)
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
