package place

import (
	"path"
	"slices"
)

// tempFolder is a folder whose content no one keeps.
type tempFolder struct {
	path string
	// linked reports that it is a link on some systems.
	linked bool
	// lasting reports that it outlives a restart. It is not scratch for [Zones.IsScratch].
	lasting bool
	// devices reports that it holds no files: writing there is harmless, but nothing there is temporary.
	devices bool
}

var tempFolders = [...]tempFolder{
	{path: "/tmp", linked: true},
	{path: "/private/tmp"},
	{path: "/var/folders"},
	{path: "/private/var/folders"},
	{path: "/dev/shm"},
	{path: "/var/tmp", lasting: true},
	{path: "/private/var/tmp", lasting: true},
	{path: "/dev", devices: true},
	{path: "/proc/self/fd", devices: true},
}

// IsTemporary reports whether name lies below a temp folder. It goes by the
// text alone, so it also serves for a path on another machine.
func IsTemporary(name string) bool {
	name = path.Clean(name)
	return slices.ContainsFunc(tempFolders[:], func(temp tempFolder) bool {
		return !temp.devices && Below(temp.path, name)
	})
}

// IsThrowaway is [Zones.IsScratch] with the temp folders that outlive a restart.
func (z *Zones) IsThrowaway(name string) bool {
	return z.IsScratch(name) || slices.ContainsFunc(tempFolders[:], func(temp tempFolder) bool {
		return temp.lasting && Below(temp.path, name) && !z.IsPersonal(name)
	})
}

// tempZones returns the resolved temp folders that are scratch.
func (r *Resolver) tempZones(tmpdir string) []string {
	dirs := make([]string, 0, len(tempFolders)+1)
	if path.IsAbs(tmpdir) {
		dirs = append(dirs, r.Target(tmpdir))
	}
	for _, temp := range &tempFolders {
		if temp.linked {
			dirs = append(dirs, r.Target(temp.path))
		} else if !temp.lasting {
			dirs = append(dirs, temp.path)
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "/" })
}
