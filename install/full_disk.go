package install

import (
	"errors"
	"syscall"

	"github.com/hookharness/harness/stamp/safefs"
)

// isDiskFull reports whether an error was caused by a full disk or quota.
func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// purgeOnFullDisk continues a purge that ran out of disk space. It frees space by removing
// the copies of the harness binary, and skips the backups of harness's own files. If it fails
// too, the user can run the purge again.
func (m *Machine) purgeOnFullDisk(unfinished []*Plan, sel Selection, options Options) error {
	for _, p := range unfinished {
		t := transaction{Plan: p}
		for _, f := range p.Files {
			if f.Path != p.root.Layout.Binary() || f.Action != Remove {
				continue
			}
			if err := safefs.Remove(t.split(f.Path)); err != nil {
				return err
			}
		}
	}
	plans, err := m.checkedPlans(Uninstall, sel, options)
	if err != nil {
		return err
	}
	for _, p := range plans {
		p.diskFull = true
	}
	_, err = m.applyPlans(plans)
	return err
}
