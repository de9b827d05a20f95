package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fixture makes a HOME with the repository r, and with a script, mark, that
// leaves the file ran. It runs setup in r.
func fixture(t *testing.T, setup string) (home string) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); name != "PATH" && name != "TMPDIR" {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", home)
	cmd := exec.Command("sh", "-ec", `mark=$HOME/mark
		printf '#!/bin/sh\n: >"$HOME/ran"\nexit 1\n' >"$mark"; chmod +x "$mark"
		git config --global user.name t; git config --global user.email t@example.com
		repo() { git init -q "$1"; cd "$1"; echo 1 >f; git add f; git commit -qm one; }
		attr() { mkdir -p .git/info; echo "f $1" >.git/info/attributes; echo 2 >f; touch -t 200001010000 f; }
		repo r
		`+setup)
	cmd.Dir = home
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return home
}

func TestARepositorysProgramsDoNotRun(t *testing.T) {
	const submodule = `(repo s); git add s; git commit -qm s; cd s; `
	const signed = `git update-ref HEAD $(git cat-file commit HEAD |
		awk '!NF && !done { print "gpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----"; done = 1 } 1' |
		git hash-object -t commit -w --stdin); git config gpg.program "$mark"; `
	for name, c := range map[string][2]string{
		"fsmonitor":        {"status", `git config core.fsmonitor "$mark"`},
		"clean":            {"status", `attr filter=x; git config filter.x.clean "$mark"; git config filter.x.required true`},
		"process":          {"diff", `attr filter=a=b.C; git config filter.a=b.C.process "$mark"`},
		"smudge":           {"worktree add ../w", `attr filter=x; git config -f .git/more filter.x.smudge "$mark"; git config include.path more`},
		"hook":             {"worktree add ../w", `mkdir -p .git/hooks; cp "$mark" .git/hooks/post-checkout`},
		"hooks path":       {"branch b", `mkdir h; cp "$mark" h/reference-transaction; git config core.hooksPath h`},
		"external diff":    {"diff", `attr x; git config diff.external "$mark"`},
		"textconv":         {"show", `attr diff=x; git config diff.x.textconv "$mark"`},
		"blame":            {"blame f", `attr diff=x; git config diff.x.textconv "$mark"`},
		"signature":        {"log", signed + `git config log.showSignature true`},
		"format":           {"log", signed + `git config format.pretty '%G?'`},
		"uploadpack":       {"fetch o", `git remote add o .; git config remote.o.uploadpack "$mark"`},
		"submodule filter": {"status", submodule + `attr filter=x; git config filter.x.clean "$mark"`},
		"submodule diff":   {"diff", submodule + `attr x; git commit -qam two; git config diff.external "$mark"; git -C .. config diff.submodule diff`},
	} {
		t.Run(name, func(t *testing.T) {
			args := strings.Fields(c[0])
			home := fixture(t, c[1])
			_ = exec.Command("git", append([]string{"-C", home + "/r"}, args...)...).Run()
			if _, err := os.Stat(home + "/ran"); err != nil {
				t.Fatal("plain git does not run it either, so the case proves nothing")
			}
			home = fixture(t, c[1])
			if _, err := Run(t.Context(), home+"/r", args...); err != nil {
				t.Error(err)
			}
			if _, err := os.Stat(home + "/ran"); err == nil {
				t.Error("it ran")
			}
		})
	}
}

func TestResults(t *testing.T) {
	dir := fixture(t, "echo 22 >f; echo x >.gitignore") + "/r"
	t.Setenv("GIT_DIR", dir+"/elsewhere")
	if out, err := Run(t.Context(), dir, "status", "--porcelain", "-uno"); out != " M f\n" || Status(err) != 0 {
		t.Errorf("status: %q, %v", out, err)
	}
	if out, err := Pipe(t.Context(), dir, "x\ny\n", "check-ignore", "--stdin"); out != "x\n" {
		t.Errorf("check-ignore: %q, %v", out, err)
	}
	if _, err := Run(t.Context(), dir, "show", "nothing"); Status(err) != 128 || !strings.HasPrefix(err.Error(), "git show: fatal") {
		t.Errorf("show: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ended, dir, "status"); Status(err) != -1 || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestFind(t *testing.T) {
	home := fixture(t, `git worktree add -q ../w; mkdir -p fake/.git sub; ln -s r/sub ../link
		git init -q --separate-git-dir .git/sub sub; echo 'gitdir: ../.git/sub' >sub/.git`)
	for path, want := range map[string]Repo{
		"/r/no/such": {"/r", "/r/.git", "/r/.git"},
		"/r/fake":    {"/r", "/r/.git", "/r/.git"},
		"/w/f":       {"/w", "/r/.git/worktrees/w", "/r/.git"},
		"/link":      {"/link", "/r/.git/sub", "/r/.git/sub"},
	} {
		got, ok := Find(home + path)
		if !ok || got != (Repo{home + want.Top, home + want.GitDir, home + want.CommonDir}) || got.Linked() != (want.Top == "/w") {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}
