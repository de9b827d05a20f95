package flat_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/flat"
)

// tree makes a home with a repository in it.
func tree(t *testing.T) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range map[string]string{
		"repo/.git/HEAD": "", "repo/notes/a": "A", "repo/notes/deep/b": "B", "repo/src/c": "C", "repo/src/bin": "\xff",
		"repo/module/.git/HEAD": "", "other/.git/HEAD": "", "outside/x": "X",
		"repo/wt/.git": "gitdir: ../.git/worktrees/wt", "repo/.git/worktrees/wt/HEAD": "", "repo/.git/worktrees/wt/commondir": "../..",
	} {
		write(t, filepath.Join(home, name), text)
	}
	must(t, os.Symlink("notes", home+"/repo/alias"))
	must(t, os.Symlink("../outside", home+"/repo/away"))
	return home
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// changes words the file events of a command, which is never run.
func changes(home, command string, paths ...string) string {
	var lines []string
	d := hooks.Dispatcher{Table: &hooks.Table{}, Host: &hooks.Host{Home: home, Getenv: func(string) string { return "" }}}
	d.Checks = func(c *hooks.Call) (hooks.Answer, error) {
		events, err := flat.Of(c.Context, c, hooks.Trigger{Kinds: []string{hooks.PreFileCreate, hooks.PreFileUpdate, hooks.PreFileDelete}, Paths: paths})
		for _, e := range events {
			line := strings.TrimPrefix(e.Kind, "PreFile") + " " + strings.Replace(e.Path, home, "~", 1)
			if e.NewContent != nil {
				line += "=" + *e.NewContent
			}
			lines = append(lines, line)
		}
		return hooks.Answer{}, err
	}
	answer := d.Run(context.Background(), &hooks.Event{Name: hooks.PreToolUse, Cwd: home + "/repo", Command: command}, hooks.Hook{Run: hooks.RunChecks})
	if reason := answer.Reason(); reason != "" {
		return reason
	}
	return strings.Join(lines, ", ")
}

func TestShellChanges(t *testing.T) {
	home := tree(t)
	for _, c := range []struct{ command, paths, want string }{
		{`python3 -c "import os; os.remove('notes/a')"`, "", "Delete notes/a"},
		{`node -e "fs.writeFileSync('notes/a', x)"`, "", "Update notes/a"},
		{"printf x >n; printf y >>n", "", "Create n=xy"},
		{"touch n notes/a; printf x >n", "", "Create n=x"},
		{"printf y | tee -a notes/a", "", "Update notes/a=Ay"},
		{"cat >n <<EOF\n$X\nEOF", "", "Create n"},
		{"echo * >n", "", "Create n"},
		{"a && printf x >n || printf y >n", "", "Create n"},
		{"while a; do printf x >>n; done", "", "Create n"},
		{"make >n || rm n", "", "Create n"},
		{"rm notes/a; printf x >>notes/a", "", "Delete notes/a, Update notes/a=x"},
		{"ls >/dev/null 2>&1; mkdir -p d/e; rm nothing; rm notes; cat notes/a >$F", "", ""},
		{"rm -r notes", "", "Delete notes/a, Delete notes/deep/b"},
		{"rm -r .", "notes/deep/*", "Delete notes/deep/b"},
		{"rm -r alias", "", "Delete alias"},
		{"rm -r alias/", "notes/*", "Delete notes/a"},
		{"cd notes && git rm -q a; git rm --cached deep/b", "", "Delete notes/a"},
		{"git mv src/c notes", "notes/**", "Create notes/c=C"},
		{"mv src notes/", "notes/**", "Create notes/src/bin, Create notes/src/c=C"},
		{"mv notes old", "notes/**", "Delete notes/a, Delete notes/deep/b"},
		{"cp -r src/. notes", "**/c", "Create notes/c=C"},
		{"rsync -a src/ notes/", "**/c", "Create notes/c=C"},
		{"mkdir new && cp src/c new", "", "Create new/c=C"},
		{"printf x >~/t && mv ~/t notes/a", "notes/**", "Update notes/a=x"},
		{"cp $X notes/a", "", "Update notes/a"},
		{"curl -o notes/a https://example.com", "", "Update notes/a"},
		{`python3 -c 'open("notes/a","w")'`, "", "Update notes/a"},
		{"printf x >alias/n", "notes/**", "Create notes/n=x"},
		{"printf x >away/n", "away/**", "Create away/n=x"},
		{"printf x >wt/notes/n", "notes/**", "Create notes/n=x"},
		{"printf x >../other/notes/n", "notes/**", "Create notes/n=x"},
		{"printf x >module/n", "", "Create module/n=x"},
		{"printf x >~/n", "**/n", ""},
		{"printf x >~/n", "/**/n", "Create ~/n=x"},
	} {
		if got := changes(home, c.command, strings.Fields(c.paths)...); got != c.want {
			t.Errorf("%s under %q: %q, want %q", c.command, c.paths, got, c.want)
		}
	}
}

func TestTooManyFilesFailOnlyTheRuleThatCoversThem(t *testing.T) {
	home := tree(t)
	for i := range 1001 {
		write(t, fmt.Sprint(home, "/repo/build/", i), "")
	}
	if got := changes(home, "rm -r build"); !strings.Contains(got, "change fewer files") {
		t.Errorf("got %.100q", got)
	}
	if got := changes(home, "rm -r build", "**/*.md"); got != "" {
		t.Errorf("got %.100q", got)
	}
}
