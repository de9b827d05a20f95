package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDirectories(t *testing.T) {
	table(t, [][2]string{
		{"p", "/work/app"},
		{"cd a && p", "/work/app/a"},
		{"cd a; p", "/work/app/a /work/app"},
		{"cd a || p", "/work/app"},
		{"cd a || exit 1; p", "/work/app/a"},
		{"cd a || { echo no; exit; }; p", "/work/app/a"},
		{"cd a || true; p", "/work/app/a /work/app"},
		{"cd a && b; p", "/work/app/a /work/app"},
		{"set -euo pipefail; cd a; p", "/work/app/a"},
		{"set -e; cd a && b; p", "/work/app/a /work/app"},
		{"set -e; set +e; cd a; p", "/work/app/a /work/app"},
		{"sh -ec 'cd a; p'", "/work/app/a"},
		{"if cd a; then p; fi", "/work/app/a"},
		{"if ! cd a; then exit; fi; p", "/work/app/a"},
		{"cd ..; p", "/work"},
		{"cd; p", "/home/me"},
		{"cd -P -- /a/../b && p", "/b"},
		{"cd /a && cd /b && cd - && p", "/a"},
		{"(cd /a); cd /b | x; cd /c & $(cd /d); sh -c 'cd /e'; sudo cd /f; p", "/work/app"},
		{"{ cd /a; } && p", "/a"},
		{"builtin cd /a && p", "/a"},
		{"eval cd /a && p", "/a"},
		{"f() { cd /a; }; f && p", "/a"},
		{"pushd /a && pushd b && popd && p", "/a"},
		{"pushd /a && popd && p", "/work/app"},
		{"pushd /a && pushd +1 && p", "? /a /work/app"},
		{`cd "$X" && p`, "? /work/app"},
		{`cd $X && p`, "? /home/me"},
		{`cd "${X:?}" && cd /a && p`, "/a"},
		{`cd a* && p`, "?"},
		{"env -C a p", "/work/app/a"},
		{"env -C a x; p", "/work/app"},
		{`find . -execdir p \;`, "?"},
		{"while t; do cd ..; done; p", "/work/app /work ? /"},
	}, func(command string) string {
		inv := last(t, command, "p")
		dirs := append([]string{inv.Dir}, inv.OtherDirs...)
		if i := slices.Index(dirs, ""); i >= 0 {
			dirs[i] = "?"
		}
		return strings.Join(dirs, " ")
	})
}

func TestPaths(t *testing.T) {
	table(t, [][2]string{
		{"p ../x/", "[/work/x]"},
		{`p ""`, "[]"},
		{"cd a; p *", "[/work/app/a/* /work/app/*]"},
		{`cd a; p "$PWD"/b`, "[/work/app/a/b /work/app/b]"},
		{`p "$X"/*`, "[/*]"},
		{`p "$X"`, "[]"},
		{`d=$X/out; p "$d"`, "[/out]"},
		{`p "$(a)"/b`, "[/b]"},
		{`p ~/$X`, "[/home/me]"},
		{`p "${X:-out}"/*`, "[/work/app/out/*]"},
		{`p "${X:?}"/*`, "[]"},
		{`p "${X?}"/*`, "[/*]"},
		{`: "${X:?}"; p "$X"/*`, "[]"},
		{`[ -n "$X" ] && p "$X"/*`, "[]"},
		{`[ -n "$X" ]; p "$X"/*`, "[/*]"},
		{`if [[ -z $X ]]; then exit; fi; p "$X"/*`, "[]"},
		{`for d in $(a); do p "$d"/*; done`, "[]"},
		{`sh -c "p $X/*"`, "[/*]"},
		{`d=$(mktemp -d); p "$d"/*`, "[] temp"},
		{`d=$(mktemp -d || mktemp -dt x); trap 'p "$d"' EXIT`, "[] temp"},
		{`a && d=$(mktemp -d); p "$d"/*`, "[/*] temp"},
		{`d=$(mktemp -d); a && d=/; p "$d"`, "[]"},
		{`d=$(mktemp -d); p "$d"/..`, "[]"},
		{`cd "$(mktemp -d)"; p *`, "[] temp"},
		{`cd "$(mktemp -d)"; p /a`, "[/a]"},
	}, func(command string) string {
		inv := last(t, command, "p")
		if inv.InTemp(inv.Args[0]) {
			return fmt.Sprint(inv.Paths(inv.Args[0]), " temp")
		}
		return fmt.Sprint(inv.Paths(inv.Args[0]))
	})
}

func TestOneWordAsPathAndPattern(t *testing.T) {
	inv := last(t, `cd '/[id]' && p link/../"*"*/`, "p")
	path, _ := inv.Path(inv.Args[0])
	raw, _ := inv.Args[0].In(inv.Dir)
	pattern, _ := inv.Args[0].Pattern(inv.Dir)
	if got, want := path+" "+raw+" "+pattern, `/[id]/** /[id]/link/../**/ /\[id\]/link/../\**/`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if path, ok := Analyze("p x", Env{}).Invocations[0].Path(Literal("x")); ok {
		t.Errorf("resolved %s in an unknown directory", path)
	}
}
