package live

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/internal/inuse"
	"github.com/hookharness/harness/stamp/safefs"
)

// holdTable reads a root's table. If the event may run a bundle's programs, no apply changes
// the root until release is called. The caller must call release even after an error.
func holdTable(root Root, e *hooks.Event) (table *hooks.Table, release func(), err error) {
	path := filepath.Join(root.Root, root.Layout.Table())
	then, _ := os.Stat(path) // ReadTable reports any error
	table, err = root.ReadTable()
	needsFiles := func(h hooks.Hook) bool { return h.Run != hooks.RunBuiltin && slices.Contains(h.On, e.Name) }
	if err == nil && !slices.ContainsFunc(table.Hooks, needsFiles) {
		return table, func() {}, nil
	}
	release = inuse.ByCall(root.Root, root.Layout)
	if now, _ := os.Stat(path); err != nil || !safefs.Unchanged(then, now) {
		table, err = root.ReadTable() // an apply may have ended since
	}
	return table, release, err
}

// wasUninstalled reports whether the table is missing because an uninstall ran after this call
// began. The running copy of harness is then gone too.
func wasUninstalled(root Root, tableErr error) bool {
	return safefs.Absent(tableErr) && !safefs.Exists(root.Binary())
}
