package cases

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/stamp/safefs"
)

// age is how far a copy is dated back. It is above the coarsest clock of a
// file system, so that any later write shows in the file's time.
const age = 3 * time.Second

// entry is a file, link or folder of a fixture.
type entry struct {
	rel  string
	info fs.FileInfo
}

// entries lists a tree, each folder before what it holds.
func entries(dir string) (all []entry, err error) {
	err = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		all = append(all, entry{path[len(dir):], info})
		return err
	})
	return all, err
}

// replica is a copy of a fixture that serves one case at a time. Undoing what
// a case changed costs a tenth of making and deleting a whole copy.
type replica struct {
	dir string
	// copied holds each entry's FileInfo from just after it was copied.
	copied map[string]fs.FileInfo
}

// reset makes the replica equal to the fixture in origin, which holds want.
func (r *replica) reset(origin string, want []entry) error {
	intact := make(map[string]fs.FileInfo, len(want))
	err := r.sweep("", intact)
	r.copied = intact
	if err != nil {
		return err
	}
	var folders []entry
	for i, e := range want {
		switch {
		case intact[e.rel] != nil:
			continue
		case e.info.IsDir():
			err, folders = os.Mkdir(r.dir+e.rel, 0o700), append(folders, e)
		default:
			err = r.copyEntry(origin, e, age+time.Duration(i)*time.Microsecond)
		}
		if err != nil {
			return err
		}
	}
	// Folders get their modes last, as those may forbid writing.
	for _, e := range folders {
		if err := os.Chmod(r.dir+e.rel, e.info.Mode()); err != nil {
			return err
		}
		r.copied[e.rel] = e.info
	}
	return nil
}

// sweep deletes all at and below rel that is not as it was copied, and notes the rest.
func (r *replica) sweep(rel string, intact map[string]fs.FileInfo) error {
	now, err := os.Lstat(r.dir + rel)
	if safefs.Absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	then := r.copied[rel]
	if then == nil || !unchanged(then, now) {
		return discard(r.dir + rel)
	}
	intact[rel] = then
	if !now.IsDir() {
		return nil
	}
	children, err := os.ReadDir(r.dir + rel)
	for i := 0; err == nil && i < len(children); i++ {
		err = r.sweep(rel+"/"+children[i].Name(), intact)
	}
	return err
}

func unchanged(then, now fs.FileInfo) bool {
	if now.IsDir() {
		return now.Mode() == then.Mode() && now.Mode()&0o700 == 0o700
	}
	// A link always counts as changed: its time was not set back, and a new one may reuse the inode.
	if !now.Mode().IsRegular() || now.Mode() != then.Mode() {
		return false
	}
	return safefs.Unchanged(then, now)
}

// copyEntry copies an entry and sets its time back. Each entry gets a different time, so that one
// file copied over another is noticed even if the copy keeps its time.
func (r *replica) copyEntry(origin string, e entry, back time.Duration) error {
	from, to := origin+e.rel, r.dir+e.rel
	if !e.info.Mode().IsRegular() {
		if target, err := os.Readlink(from); err == nil {
			return os.Symlink(string(r.relocate(origin, []byte(target))), to)
		}
		return copy.Copy(from, to)
	}
	if err := copy.Copy(from, to); err != nil {
		return err
	}
	// Git records remotes and linked worktrees by absolute path.
	if slices.Contains([]string{".git", "gitdir", "config"}, e.info.Name()) {
		data, err := os.ReadFile(from)
		if err == nil && bytes.Contains(data, []byte(origin)) {
			err = os.WriteFile(to, r.relocate(origin, data), e.info.Mode())
		}
		if err != nil {
			return err
		}
	}
	err := os.Chtimes(to, time.Time{}, e.info.ModTime().Add(-back))
	if err == nil {
		r.copied[e.rel], err = os.Lstat(to)
	}
	return err
}

func (r *replica) relocate(origin string, text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(origin+"/"), []byte(r.dir+"/"))
}

// discard deletes a tree, though a case may have locked folders in it.
func discard(dir string) error {
	if safefs.RemoveTree(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(path, 0o700) // the second attempt reports what stays
		}
		return nil
	})
	return safefs.RemoveTree(dir)
}
