package safefs

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// manyFiles is the count past which one flush of a whole file system is
// cheaper than one for each file.
const manyFiles = 32

// Sync makes the content of files durable. Links among them are skipped.
func Sync(paths ...string) error {
	if len(paths) > manyFiles {
		return syncMany(paths)
	}
	for _, path := range paths {
		if err := attempt("flush", path, func() error { return syncOne(path) }); err != nil {
			return err
		}
	}
	return nil
}

// SyncDirs makes the renames in folders durable. Some file systems cannot,
// and the renames have happened either way, so it reports nothing.
func SyncDirs(dirs ...string) {
	if len(dirs) > manyFiles {
		_ = flushAll(dirs[0])
		return
	}
	for _, dir := range dirs {
		_ = syncOne(dir + "/.")
	}
}

func syncOne(path string) error {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if errors.Is(err, syscall.ELOOP) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// syncMany flushes each file system that holds one of the paths.
func syncMany(paths []string) error {
	dirs, devices := map[string]bool{}, map[uint64]bool{}
	for _, path := range paths {
		dir := filepath.Dir(path)
		if dirs[dir] {
			continue
		}
		dirs[dir] = true
		var st syscall.Stat_t
		if err := syscall.Stat(dir, &st); err != nil {
			return pathError("flush", dir, err)
		}
		if device := uint64(st.Dev); !devices[device] { //nolint:unconvert // 32 bits on macOS
			devices[device] = true
			if err := attempt("flush", dir, func() error { return flushAll(dir) }); err != nil {
				return err
			}
		}
	}
	return nil
}
