package place

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// IsDatabase reports whether a file's name is that of a database, which holds more than one file's worth of work.
func IsDatabase(name string) bool {
	return list.Has(".db .sqlite .sqlite3 .duckdb .rdb .tfstate", path.Ext(name))
}

// IsSystemFile reports whether a path on any machine lies where the system keeps
// its own programs, its settings or the state of its services.
func IsSystemFile(name string) bool {
	const folders = "/bin /boot /etc /lib /lib64 /sbin /usr/bin /usr/lib /usr/sbin /var/lib /var/spool"
	return WithinAny(folders, name) && !WithinAny("/var/lib/apt/lists /var/lib/jenkins", name)
}

// InData reports whether a path is named like a backup, or lies in a folder that is named for data.
func InData(name string) bool {
	isForData := func(part string) bool { return list.Has("data uploads media storage backup backups", part) }
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isForData) ||
		list.Has(".dump .sql", path.Ext(strings.TrimSuffix(name, ".gz")))
}
