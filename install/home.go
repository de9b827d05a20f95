package install

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"unicode/utf8"

	"github.com/hookharness/harness/stamp/safefs"
)

// CheckUser refuses to write into another user's home as root, as happens under sudo, because
// that user could not use the files that root creates. It allows a home whose owner has no
// account on this machine, as in some containers.
func (m *Machine) CheckUser() error {
	if os.Geteuid() != 0 {
		return nil
	}
	owner := ownerOf(m.Home)
	if owner <= 0 {
		return nil
	}
	name := "the user " + strconv.Itoa(owner)
	account, err := user.LookupId(strconv.Itoa(owner))
	switch {
	case err == nil:
		name = account.Username
	case m.Getenv("SUDO_UID") == "" && m.Getenv("SUDO_USER") == "":
		return nil
	}
	return fmt.Errorf("harness is running as root, but the home %s belongs to %s, who would be locked out of "+
		"the folders that root creates there; run it as that user, without sudo", m.Home, name)
}

// ownerOf returns the id of a file's owner, or -1.
func ownerOf(path string) int {
	var info syscall.Stat_t
	if syscall.Stat(path, &info) != nil {
		return -1
	}
	return int(info.Uid)
}

// checkUserFor is CheckUser, but lets root remove what an earlier run as root has left.
func (m *Machine) checkUserFor(command Command) error {
	if command == Uninstall && ownerOf(m.StateDir()) == 0 {
		return nil
	}
	return m.CheckUser()
}

// checkLocation checks that the root's path and file system allow an install to work.
func (m *Machine) checkLocation(p *Plan) error {
	for _, path := range []string{m.Home, p.Root, m.configFor(p.root, p.installed.stamp).Path} {
		if !utf8.ValidString(path) {
			return fmt.Errorf("%q is not UTF-8, so neither a settings file nor the stamp can name it; "+
				"rename the folder", path)
		}
	}
	if info, err := os.Stat(m.Home); err == nil && !info.IsDir() {
		return fmt.Errorf("HOME is %s, which is not a folder; set it to one", m.Home)
	}
	dir := p.root.abs(p.root.Layout.Folder())
	for !exists(dir) {
		dir = filepath.Dir(dir)
	}
	if safefs.ForbidsPrograms(dir) {
		return fmt.Errorf("%s is on a file system that is mounted noexec, so no hook could run from it; "+
			"mount it with exec, or link the folder to another file system", dir)
	}
	return nil
}
