package safefs

import "golang.org/x/sys/unix"

// flushAll hands every dirty buffer to the drive, then has the drive that
// holds dir empty its cache, which is what os.File.Sync does on macOS.
func flushAll(dir string) error {
	if err := unix.Sync(); err != nil {
		return err
	}
	return syncOne(dir + "/.")
}
