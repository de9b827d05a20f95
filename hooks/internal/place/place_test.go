package place

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

func tree(t *testing.T) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err = errors.Join(err,
		os.MkdirAll(top+"/a/b", 0o755),
		os.WriteFile(top+"/a/.hidden", nil, 0o644),
		os.WriteFile(top+"/a/file", nil, 0o644),
		os.Symlink("a/b", top+"/link"),
		os.Symlink(top+"/a/new", top+"/dangling"),
		os.Symlink("loop", top+"/loop"),
	); err != nil {
		t.Fatal(err)
	}
	return top
}

func TestTargetFollowsALinkAndEntryKeepsIt(t *testing.T) {
	top := tree(t)
	for _, c := range []struct{ name, target, entry string }{
		{"/link", "/a/b", "/link"},
		{"/link/", "/a/b", "/a/b"},
		{"/link/.", "/a/b", "/a/b"},
		{"/link/../x", "/a/x", "/a/x"},
		{"/missing/../link/x", "/a/b/x", "/a/b/x"},
		{"/dangling", "/a/new", "/dangling"},
		{"/loop", "/loop", "/loop"},
	} {
		var r Resolver
		if target, entry := r.Target(top+c.name), r.Entry(top+c.name); target != top+c.target || entry != top+c.entry {
			t.Errorf("%s: got %s and %s, want %s and %s", c.name, target, entry, c.target, c.entry)
		}
	}
}

func TestExpandMatchesAsTheShellDoes(t *testing.T) {
	top := tree(t)
	for word, want := range map[string]string{
		"a/*": "/a/b /a/file", "a/.*": "/a/.hidden", "*/": "/a/ /link/", "l?nk/../f*": "/link/../file",
		"'a/*'": "/a/*", "none*": "/none*", "a/[!b]*": "/a/file", "$X": "",
	} {
		arg := shell.Analyze("ls "+word, shell.Env{Dir: top}).Invocations[0].Args[0]
		got := strings.ReplaceAll(strings.Join(new(Resolver).Expand(arg, top), " "), top, "")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", word, diff)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	var r Resolver
	for range 100 {
		r.Target(strings.Repeat("/x", 2000))
	}
	if r.Err() == nil {
		t.Error("no error past the budget")
	}
}

func TestZonesDependOnWhereTheHomeIs(t *testing.T) {
	for _, c := range []struct {
		home, tmpdir, name string
		scratch, personal  bool
	}{
		{"/tmp/me", "", "/tmp/me/x", false, true},
		{"/tmp/me", "", "/tmp/x", true, false},
		{"/tmp/me", "", "/tmp", true, true},
		{"/tmp/t/me", "/tmp/t/tmp", "/tmp/t/tmp/x", true, false},
		{"/root", "", "/opt/x", false, false},
		{"/u/me", "", "/u/you/x", false, true},
		{"/u/me", "/u/me/tmp", "/u/me/tmp/x", true, true},
		{"/u/me", "/u/me", "/u/me/x", false, true},
		{"/u/me", "/", "/opt/x", false, false},
	} {
		var r Resolver
		z := r.Zones(&hooks.Call{
			Host:  &hooks.Host{Home: c.home, Getenv: func(string) string { return c.tmpdir }},
			Table: &hooks.Table{Workspace: c.home + "/Research"},
		})
		if name := r.Target(c.name); z.IsScratch(name) != c.scratch || z.IsPersonal(name) != c.personal {
			t.Errorf("%+v: got scratch %t, personal %t", c, z.IsScratch(name), z.IsPersonal(name))
		}
	}
}
