package safefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// enter moves to a fresh folder with a root, and links from it to the user's own folder.
func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("root/empty", 0o755), os.MkdirAll("root/full", 0o755), os.MkdirAll("own/empty", 0o755),
		os.WriteFile("root/full/f", nil, 0o644), os.WriteFile("own/f", []byte("mine"), 0o644),
		os.Symlink("../own", "root/dir"), os.Symlink("../own/f", "root/file"), os.Symlink("file", "root/chain"),
		os.Symlink("gone", "dangling"), os.Symlink("loop", "loop"), syscall.Mkfifo("fifo", 0o644))
}

func tree() (paths []string) {
	_ = filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	return paths
}

func TestDeletesFollowNoLink(t *testing.T) {
	removeTree := func(base, rel string) error { return RemoveTree(filepath.Join(base, rel)) }
	for _, c := range []struct {
		remove          func(base, rel string) error
		base, rel, gone string
		fails           bool
	}{
		{Remove, "root", "full/f", "root/full/f", false},
		{Remove, "root", "file", "root/file", false},
		{Remove, "root", "dir", "root/dir", false},
		{Remove, "root/dir", "f", "own/f", false},
		{Remove, "root", "no/such", "", false},
		{Remove, "nowhere", "f", "", false},
		{Remove, "root", "dir/f", "", true},
		{Remove, "root", "../own/f", "", true},
		{Remove, "root", "empty", "", true},
		{RemoveDir, "root", "empty", "root/empty", false},
		{RemoveDir, "root", "full", "", false},
		{RemoveDir, "root", "dir", "", false},
		{RemoveDir, "root", "dir/empty", "", false},
		{RemoveDir, "root/empty", ".", "", true},
		{removeTree, "root", "dir", "root/dir", false},
		{removeTree, ".", "root", "root", false},
	} {
		t.Run(c.base+" "+c.rel, func(t *testing.T) {
			enter(t)
			want := slices.DeleteFunc(tree(), func(p string) bool { return p == c.gone || strings.HasPrefix(p, c.gone+"/") })
			if err := c.remove(c.base, c.rel); (err != nil) != c.fails || !slices.Equal(tree(), want) {
				t.Errorf("got %v and %v, want %v", err, tree(), want)
			}
		})
	}
}

func TestWritesAndLinks(t *testing.T) {
	enter(t)
	holds := func(path, want string) {
		t.Helper()
		if got, err := ReadFile(path, 100); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
		}
	}
	target, err := Target("root/chain")
	must(t, err, WriteFile(target, []byte("through"), 0o644))
	holds("own/f", "through")

	must(t, os.Symlink("../own/f", TempName("root/file")), WriteFile("root/file", []byte("instead"), 0o644))
	holds("root/chain", "instead")
	holds("own/f", "through")

	must(t, StageLink("root/file", "../own/f"), CommitIf("root/file", func() bool { return false }))
	holds("root/file", "instead")
	must(t, Sync(TempName("root/file")), Sync(slices.Repeat([]string{"own/f"}, manyFiles+1)...), Commit("root/file"))
	holds("root/file", "through")
}

func TestModesWhateverTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for _, umask := range []int{0, 0o077, 0o777} {
		syscall.Umask(0o022)
		dir := t.TempDir()
		syscall.Umask(umask)
		must(t, Mkdir(dir+"/d", 0o755), WriteFile(dir+"/d/x", nil, 0o755), WriteFile(dir+"/d/p", nil, 0o600))
		for name, want := range map[string]fs.FileMode{"/d": 0o755, "/d/x": 0o755, "/d/p": 0o600} {
			info, err := os.Stat(dir + name)
			must(t, err)
			if info.Mode().Perm() != want {
				t.Errorf("umask %o: %s is %v, want %v", umask, name, info.Mode(), want)
			}
		}
	}
}

func TestRemoveTreeTakesReadOnlyFolders(t *testing.T) {
	dir := t.TempDir() + "/data"
	must(t, os.MkdirAll(dir+"/cache", 0o755), os.WriteFile(dir+"/cache/f", nil, 0o444), os.Chmod(dir+"/cache", 0o555))
	must(t, RemoveTree(dir+"/"))
	if Exists(dir) {
		t.Errorf("%s is still there", dir)
	}
}

func TestRefusalsNameTheCauseAndChangeNothing(t *testing.T) {
	enter(t)
	must(t, os.Mkdir("locked", 0o555))
	before := tree()
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"cannot write root/full:":      WriteFile("root/full", nil, 0o644),
		"cannot write no/f:":           WriteFile("no/f", nil, 0o644),
		"cannot write own/f: no space": Stage("own/f", iotest.ErrReader(syscall.ENOSPC), 0o644),
		"fifo is a FIFO":               second(ReadFile("fifo", 9)),
		"own is a folder":              second(ReadFile("own", 9)),
		"own/f is larger":              second(ReadFile("own/f", 3)),
		"dangling symlink to gone":     second(Target("dangling")),
		"cannot be followed":           second(Target("loop")),
		"own/f is a file, not a":       Writable("own/f/a/b"),
		"dangling is a dangling":       Writable("dangling/a"),
		"locked is read-only":          Writable("locked/a"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	must(t, Writable("root/dir/a/b"), second(ReadFile("own/f", 4)))
	if !slices.Equal(tree(), before) {
		t.Errorf("left %v", tree())
	}
}

func TestPaths(t *testing.T) {
	enter(t)
	dir, err := os.Getwd()
	must(t, err)
	if got := Resolve(dir + "/root/dir/a/b"); got != Resolve(dir)+"/own/a/b" {
		t.Errorf("resolved to %s", got)
	}
	for pair, want := range map[[2]string]bool{{"/a", "/a"}: true, {"/a", "/a/b"}: true, {"/", "/a"}: true, {"/a", "/ab"}: false, {"/a/b", "/a"}: false} {
		if Within(pair[0], pair[1]) != want {
			t.Errorf("Within%q is not %t", pair, want)
		}
	}
}
