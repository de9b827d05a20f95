package safefs

import "golang.org/x/sys/unix"

// ForbidsPrograms reports whether the file system that holds dir is mounted noexec.
func ForbidsPrograms(dir string) bool {
	var info unix.Statfs_t
	return unix.Statfs(dir, &info) == nil && info.Flags&unix.ST_NOEXEC != 0
}
