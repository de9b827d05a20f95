package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookharness/harness/stamp"
)

// unpack makes a home from an archive of testdata/format-1, whose head
// explains the placeholders.
func unpack(t *testing.T, name string) world {
	w := newWorld(t)
	archive, err := txtar.ParseFile(filepath.Join("testdata", "format-1", name))
	w.check(err)
	resolved, err := filepath.EvalSymlinks(w.home)
	w.check(err)
	for _, file := range archive.Files {
		rel, text := file.Name, string(file.Data)
		for _, f := range userFiles() {
			id := stamp.Sum([]byte(filepath.Join(resolved, f.root)))[:16]
			rel = strings.Replace(rel, "@ID:"+strings.ReplaceAll(f.root, "/", "+")+"@", id, 1)
		}
		if !strings.Contains(rel, "/backups/") {
			text = strings.ReplaceAll(text, "@HOME@", w.home)
		}
		w.write(rel, text)
		mode := os.FileMode(0o644)
		if strings.HasSuffix(rel, "/bin/harness") {
			mode = 0o755
		}
		w.check(os.Chmod(w.path(rel), mode))
	}
	return w
}

func wantCount(w world, text, part string, n int) {
	w.t.Helper()
	if got := strings.Count(text, part); got != n {
		w.t.Fatalf("%q comes %d times, want %d:\n%s", part, got, n, text)
	}
}

// TestOpensFormat1 holds every later version to the roots that the first one wrote.
func TestOpensFormat1(t *testing.T) {
	t.Parallel()
	const rules = ".claude/hooks/harness/rules.txt"
	for name, use := range map[string]func(w world){
		"status": func(w world) {
			out := w.run("status", "--json").stdout
			wantCount(w, out, `"version": "harness 0.1.0"`, 3)
			wantCount(w, out, `"state": "outdated"`, strings.Count(out, `"state":`))
		},
		"history": func(w world) {
			out := w.must("history")
			wantCount(w, out, "  install  ", 6)
			wantCount(w, out, "rules.txt is kept as ~/.local/state/harness/backups/"+stamp.Sum([]byte(ownWords)), 1)
		},
		"upgrade": func(w world) {
			wantCount(w, w.must("install", "--apply"), "from harness 0.1.0 to harness 1.0.0", 1)
			wantCount(w, w.must("status"), ": current", 3)
			wantCount(w, w.read(claudeSettings), `"PreToolUse"`, 1)
		},
		"upgrade and back": func(w world) {
			before := w.settings()
			w.must("install", "--apply")
			w.must("rollback", "--apply")
			w.wantSettings("after a rollback", before)
			wantCount(w, w.must("status"), ": current, harness 0.1.0", 3)
		},
		"rollback": func(w world) {
			w.must("rollback", "--apply")
			wantCount(w, w.read(claudeSettings), "git add -A*", 1)
			wantCount(w, w.read(rules), ownWords, 1)
			w.check(os.Remove(w.path(rules)))
			w.must("rollback", "--apply")
			wantCount(w, w.read(claudeSettings), "dispatch claude", 0)
		},
		"uninstall alone": func(world) {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := unpack(t, "installed.txtar")
			use(w)
			w.must("uninstall", "--apply")
			w.wantTree("after an uninstall", unpack(t, "original.txtar").tree())
		})
	}
}
