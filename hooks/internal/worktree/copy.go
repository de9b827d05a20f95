package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/stamp/safefs"
)

// matching lists what the patterns name in dir, down to each file and link.
func matching(dir string, patterns []string) (files []string, err error) {
	if dir == "" {
		return nil, nil
	}
	tree := os.DirFS(dir)
	for _, pattern := range patterns {
		names, globErr := fs.Glob(tree, filepath.Clean(pattern))
		err = errors.Join(err, globErr)
		for _, name := range names {
			err = errors.Join(err, fs.WalkDir(tree, name, func(file string, d fs.DirEntry, err error) error {
				switch {
				case err != nil:
					return err
				case d.Name() == ".git" && d.IsDir():
					return fs.SkipDir
				case d.Name() != ".git" && !d.IsDir():
					files = append(files, file)
				}
				return nil
			}))
		}
	}
	return files, err
}

// copyFiles copies from the main checkout what the worktree lacks, so a tracked
// file keeps the content of its branch. It never follows a link out of the worktree.
func copyFiles(ctx context.Context, main, worktree string, patterns []string) error {
	files, err := matching(main, patterns)
	if err != nil {
		return fmt.Errorf("listing the files in the copy option: %w", err)
	}
	root, err := os.OpenRoot(worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		if _, err := root.Lstat(file); err == nil {
			continue
		}
		if err := errors.Join(ctx.Err(), copyFile(filepath.Join(main, file), root, file)); err != nil {
			return fmt.Errorf("copying %q: %w; fix that, or remove it from the copy option", file, err)
		}
	}
	return nil
}

// copyFile copies the content of a file or of a link to one. Any other link stays a link.
func copyFile(source string, root *os.Root, name string) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	from, info, err := safefs.Open(source)
	if err != nil {
		if target, notLink := os.Readlink(source); notLink == nil {
			return root.Symlink(target, name)
		}
		return err
	}
	defer from.Close()
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
