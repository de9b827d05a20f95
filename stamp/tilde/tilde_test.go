package tilde

import "testing"

func TestOnlyTheUsersOwnHomeIsExpanded(t *testing.T) {
	for path, want := range map[string]string{
		"~": "/h", "~/": "/h/", "~/a/../b": "/h/a/../b", "~root/a": "~root/a", "a/~": "a/~", "": "",
	} {
		if got := Expand(path, "/h"); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}

func TestOnlyWholeFoldersAreAbbreviated(t *testing.T) {
	for _, c := range []struct{ path, home, want string }{
		{"/h", "/h", "~"}, {"/h/a", "/h", "~/a"}, {"/home", "/h", "/home"}, {"/a", "", "/a"}, {"/", "/", "/"},
	} {
		if got := Abbreviate(c.path, c.home); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.path, c.home, got, c.want)
		}
	}
}
