package safefs

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// flushAll flushes the file system that holds dir.
func flushAll(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(f.Fd())), f.Close())
}
