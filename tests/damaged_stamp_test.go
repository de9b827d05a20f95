package tests

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hookharness/harness/stamp"
)

const claudeStamp = ".claude/" + stamp.Name

// restamp changes the stamp and keeps its digest right, so that only the
// checks on its meaning can catch the change.
func restamp(w world, change func(*stamp.Stamp)) {
	var st stamp.Stamp
	w.check(json.Unmarshal([]byte(w.read(claudeStamp)), &st))
	change(&st)
	st.Seal()
	data, err := st.Encode()
	w.check(err)
	w.write(claudeStamp, string(data))
}

// installedBeside installs into a home with things of the user's for a stamp
// to name, and returns the tree from before.
func installedBeside(t *testing.T) (world, map[string]string) {
	t.Parallel()
	w := newWorld(t)
	w.write("mine", ownWords)
	w.write("mine.json", `{"list": ["mine"]}`)
	w.check(os.Mkdir(w.path("empty"), 0o755))
	w.write(claudeSettings, `{"model": "opus"}`)
	original := w.tree()
	w.must("install", "--apply")
	return w, original
}

func stampDamages() map[string]func(world) {
	claim := func(w world, path string) {
		restamp(w, func(st *stamp.Stamp) {
			st.Files = append(st.Files, stamp.File{Path: path, Mode: 0o644, SHA256: stamp.Sum([]byte(ownWords))})
		})
	}
	return map[string]func(world){
		"empty":         func(w world) { w.write(claudeStamp, "") },
		"null":          func(w world) { w.write(claudeStamp, "null") },
		"cut short":     func(w world) { w.write(claudeStamp, w.read(claudeStamp)[:900]) },
		"wrong digest":  func(w world) { w.write(claudeStamp, strings.Replace(w.read(claudeStamp), "rules.txt", "other.txt", 1)) },
		"file above":    func(w world) { claim(w, "../mine") },
		"file around":   func(w world) { claim(w, "hooks/../../mine") },
		"absolute file": func(w world) { claim(w, w.path("mine")) },
		"settings file": func(w world) { claim(w, "settings.json") },
		"folder above":  func(w world) { restamp(w, func(st *stamp.Stamp) { st.Dirs = append(st.Dirs, "../empty") }) },
		"link above":    func(w world) { restamp(w, func(st *stamp.Stamp) { st.Links = []string{".."} }) },
		"other's":       func(w world) { restamp(w, func(st *stamp.Stamp) { st.Frontend = "omp" }) },
		"settings above": func(w world) {
			restamp(w, func(st *stamp.Stamp) {
				entry := stamp.Entry{Kind: stamp.Item, Path: []string{"list"}, Value: []byte(`"mine"`)}
				st.Settings = append(st.Settings, stamp.Settings{Path: "../mine.json", Created: true, Entries: []stamp.Entry{entry}})
			})
		},
	}
}

// wantRefused checks that a command fails with a message, and writes nothing.
func wantRefused(w world, message string, args ...string) {
	w.t.Helper()
	before := w.tree()
	if r := w.run(args...); r.status != 2 || !strings.Contains(r.stderr, message) {
		w.t.Fatalf("%v: exit %d, want 2 and %q:\n%s", args, r.status, message, r.stderr)
	}
	w.wantTree("after a refusal", before)
}

func TestDamagedStampHarmsNothing(t *testing.T) {
	t.Parallel()
	for name, damage := range stampDamages() {
		t.Run(name, func(t *testing.T) {
			w, original := installedBeside(t)
			installed := w.tree()
			damage(w)
			wantRefused(w, "add --force", "install", "--apply")
			wantRefused(w, "add --force", "uninstall", "--apply")
			w.followRemedies()
			w.wantTree("after the remedy", installed)

			damage(w)
			w.must("uninstall", "--apply", "--force")
			w.wantTree("after an uninstall", original)

			w.must("install", "--apply")
			damage(w)
			w.must("rollback", "--apply")
			w.wantTree("after a rollback", original)
		})
	}
}

func TestStampThatNoFlagReplaces(t *testing.T) {
	t.Parallel()
	for message, damage := range map[string]func(world){
		"upgrade harness": func(w world) { w.write(claudeStamp, `{"format": 2, "files": "of another shape"}`) },
		"move it away": func(w world) {
			w.check(os.Remove(w.path(claudeStamp)))
			w.write(claudeStamp+"/mine", ownWords)
		},
	} {
		t.Run(message, func(t *testing.T) {
			w, _ := installedBeside(t)
			damage(w)
			wantRefused(w, message, "install", "--apply", "--force")
			wantRefused(w, message, "uninstall", "--apply", "--force", "--purge")
			wantRefused(w, message, "rollback", "--apply")
			if r := w.run("status"); r.status != 1 || !strings.Contains(r.stdout, "Fix that") {
				t.Fatalf("status: exit %d\n%s", r.status, r.stdout)
			}
		})
	}
}

func TestStampGone(t *testing.T) {
	t.Parallel()
	for name, history := range map[string]bool{"with the history": true, "and the history too": false} {
		t.Run(name, func(t *testing.T) {
			w, _ := installedBeside(t)
			w.must("uninstall", "--apply")
			original := w.tree()
			w.must("install", "--apply", "--frontend", everyFrontend)
			installed := w.settings()
			for _, f := range userFiles() {
				w.check(os.Remove(w.path(f.root + "/" + stamp.Name)))
			}
			if !history {
				w.check(os.RemoveAll(w.path(".local")))
			}
			w.using(nextRelease()).must("install", "--apply")
			w.wantSettings("after an install", installed)
			w.must("status")

			// Only a record can tell our rules from the user's; handlers speak for themselves.
			if w.must("uninstall", "--apply"); history {
				w.wantTree("after an uninstall", original)
			} else if got := w.read(claudeSettings); strings.Contains(got, "dispatch") || !strings.Contains(got, "opus") || w.exists(claudeBinary) {
				t.Fatalf("after an uninstall:\n%s", got)
			}
		})
	}
}
