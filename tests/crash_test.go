package tests

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	everyStep    = flag.Bool("every-step", false, "inject each fault at every step of every apply, not a sample")
	sharedStride = flag.Int("shared-stride", 1, "with -every-step, take only each Nth step of the slow applies")
)

// An apply is a scenario to interrupt: prepare leads up to it.
type apply struct {
	name    string
	prepare func(w world)
	args    []string
	// shared gives the home a bundle, a plugin, and a folder of skills that two roots share.
	shared bool
	// edited says that prepare edits the skill and the plugin's file.
	edited bool
}

const (
	ompSettings = ".omp/agent/config.yml"
	ompAdapter  = ".omp/agent/extensions/harness-guards.js"
	byProduct   = ".claude/hooks/harness/plug/made-by-a-hook"
	ownWords    = "the user's own words\n"
)

func applies() []apply {
	install := func(w world) { w.using(release()).must("install", "--apply") }
	change := func(w world) {
		install(w)
		w.write(configFile, "preset = \"strict\"\n[hooks]\nno-blind-stage = false\n")
	}
	force := func(w world) { w.must("install", "--apply"); w.write(ompAdapter, ownWords) }
	subscribe := func(w world) { w.write(configFile, bundlesConfig); install(w) }
	diverge := func(w world) {
		subscribe(w)
		w.write(skillFile, page("mine", "last"))
		w.write(pluginFile, page("mine", "last"))
		w.write(byProduct, "")
		w.publish("new")
	}
	merge := []string{"install", "--apply", "--merge"}
	return []apply{
		{name: "install", prepare: func(world) {}, args: []string{"install", "--apply"}},
		{name: "upgrade", prepare: change, args: []string{"install", "--apply"}},
		{name: "force", prepare: force, args: []string{"install", "--apply", "--force"}},
		{name: "uninstall", prepare: install, args: []string{"uninstall", "--apply"}},
		{
			name: "rollback", args: []string{"rollback", "--apply"},
			prepare: func(w world) { change(w); w.must("install", "--apply") },
		},
		{name: "unshare", prepare: subscribe, args: []string{"uninstall", "--apply"}, shared: true},
		{name: "merge", prepare: diverge, args: merge, shared: true, edited: true},
		{
			name: "unmerge", args: []string{"rollback", "--apply"}, shared: true, edited: true,
			prepare: func(w world) { diverge(w); w.must(merge...) },
		},
	}
}

// start returns a home that is ready for the apply, and its tree before any install.
func (a apply) start(t *testing.T) (world, map[string]string) {
	w := newWorld(t).using(nextRelease())
	// The first rule is one that we propose too, and that must never become ours.
	w.write(claudeSettings, `{"permissions": {"deny": ["Bash(git add .)", "Bash(curl *)"]}}`)
	w.write(ompSettings, "# mine\ntheme: dark\n")
	w.write(configFile, "")
	if a.shared {
		w.addBundles()
		w.shareSkills()
	}
	original := w.tree()
	a.prepare(w)
	return w, original
}

// settingsOf returns the settings files, which never name the home.
func settingsOf(w world) [2]string { return [2]string{w.read(claudeSettings), w.read(ompSettings)} }

// eachStep injects a fault at each step in turn, until the apply has no more.
func (a apply) eachStep(t *testing.T, fault string, judge func(w world, r result, before, original map[string]string)) {
	whole, _ := a.start(t)
	old := settingsOf(whole)
	whole.must(a.args...)
	next := settingsOf(whole)

	stride := 17
	if *everyStep {
		stride = 1
		if a.shared {
			stride = *sharedStride
		}
	}
	first := 1 + len(t.Name())%min(stride, 9) // the shortest apply has ten steps
	for step, points := first, 0; ; step, points = step+stride, points+1 {
		injected := false
		ok := t.Run(fmt.Sprint(step), func(t *testing.T) {
			w, original := a.start(t)
			before := w.tree()
			r := w.using(w.program, fmt.Sprintf("HARNESS_FAULT=%s:%d", fault, step)).run(a.args...)
			if injected = strings.Contains(r.stderr, "fault injected"); !injected {
				return
			}
			for i, now := range settingsOf(w) {
				if now != old[i] && now != next[i] {
					t.Fatalf("a settings file is neither old nor new:\n%s", now)
				}
			}
			wantWholeRegistrations(w)
			judge(w, r, before, original)
		})
		if !injected || !ok {
			t.Logf("%d points", points)
			if ok && (step < 10 || points == 0) {
				t.Errorf("step %d was not reached", step)
			}
			return
		}
	}
}

func wantWholeRegistrations(w world) {
	w.t.Helper()
	for root, registered := range map[string]bool{
		".claude":    strings.Contains(w.read(claudeSettings), "dispatch claude"),
		".omp/agent": w.exists(ompAdapter),
	} {
		if registered && (!w.exists(root+"/hooks/harness/bin/harness") || !w.exists(root+"/hooks/harness/hooks.json")) {
			w.t.Fatalf("%s is registered without its files", root)
		}
	}
}

func wantNoTempFiles(w world) {
	w.t.Helper()
	w.check(filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".tmp") {
			return fmt.Errorf("%s is left", path)
		}
		return err
	}))
}

// wantMergeable checks that a merge still brings in the source's change, which a wrong base would hide.
func wantMergeable(w world) {
	w.t.Helper()
	w.must("install", "--apply", "--merge")
	for _, file := range []string{skillFile, pluginFile} {
		wantCount(w, w.read(file), page("mine", "new"), 1)
	}
}

// takeEdits checks that an uninstall has left the edited files, and removes them and the folders that hold them.
func takeEdits(w world, original map[string]string) {
	w.t.Helper()
	for _, file := range []string{skillFile, pluginFile} {
		if text := w.read(file); text != page("mine", "last") && text != page("mine", "new") {
			w.t.Fatalf("%s is neither edited nor merged: %q", file, text)
		}
		for path := file; original[path] == ""; path = filepath.Dir(path) {
			w.check(os.Remove(w.path(path)))
		}
	}
	w.publish("last")
}

// wantNothingLost uninstalls, and checks that the user has all that they had.
func (a apply) wantNothingLost(w world, original map[string]string) {
	w.t.Helper()
	wantNoTempFiles(w)
	w.must("uninstall", "--apply")
	w.write(configFile, "")
	if a.edited {
		takeEdits(w, original)
	}
	w.wantTree("after the last uninstall", original)
	if a.name != "force" {
		return
	}
	backups, _ := filepath.Glob(w.path(".local/state/harness/backups/*"))
	for _, path := range backups {
		if data, _ := os.ReadFile(path); string(data) == ownWords {
			return
		}
	}
	w.t.Fatalf("the forced file has no backup")
}

// skipUnlessEveryStep leaves a slow combination to the full search, which .ci/run makes.
func skipUnlessEveryStep(t *testing.T, isSlow bool) {
	if isSlow && !*everyStep {
		t.Skip("needs -every-step")
	}
}

func TestKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	sampledKills := []string{"install then uninstall", "upgrade then install", "uninstall then rollback"}
	for _, a := range applies() {
		for _, next := range []string{"install", "uninstall", "rollback"} {
			t.Run(a.name+" then "+next, func(t *testing.T) {
				skipUnlessEveryStep(t, !slices.Contains(sampledKills, a.name+" then "+next))
				t.Parallel()
				a.eachStep(t, "kill", func(w world, _ result, _, original map[string]string) {
					journals, _ := filepath.Glob(w.path(".local/state/harness/journal/*.json"))
					if said := strings.Contains(w.run("status").stdout, "interrupted"); said != (len(journals) > 0) {
						w.t.Fatalf("with %d journals, status says interrupted: %v", len(journals), said)
					}
					args := []string{next, "--apply"}
					if a.name == "force" && next == "install" && len(journals) == 0 {
						args = a.args // it died before it had begun, so the edit is still there
					}
					// Only a merge that has begun is finished unasked.
					isMerging := a.name == "merge" && len(journals) > 0
					if a.edited && next == "install" && !isMerging {
						args = append(args, "--merge")
					}
					if w.must(args...); next == "install" {
						w.must("status")
					}
					if strings.Contains(w.run("status").stdout, "interrupted") {
						w.t.Fatalf("still interrupted after %s", next)
					}
					if a.edited && next != "uninstall" && w.exists(claudeBinary) {
						wantMergeable(w)
					}
					a.wantNothingLost(w, original)
				})
			})
		}
	}
}

func TestFailingAtEveryStep(t *testing.T) {
	t.Parallel()
	for _, a := range applies() {
		for fault, cause := range map[string]string{"fail": "permission denied", "full": "no space left"} {
			t.Run(a.name+" "+fault, func(t *testing.T) {
				skipUnlessEveryStep(t, a.shared || a.name != "upgrade" && fault == "full")
				t.Parallel()
				a.eachStep(t, fault, func(w world, r result, before, original map[string]string) {
					// Only tidying the history may fail unremarked.
					if r.status != 0 {
						wantRolledBack(w, r, cause, before)
						w.must(a.args...)
					}
					a.wantNothingLost(w, original)
				})
			})
		}
	}
}

// wantRolledBack checks that the root in which a fault struck is as it was.
func wantRolledBack(w world, r result, cause string, before map[string]string) {
	w.t.Helper()
	if r.status != 2 || !strings.Contains(r.stderr, cause) || !strings.Contains(r.stderr, w.home) {
		w.t.Fatalf("exit %d, without the cause or the path:\n%s", r.status, r.stderr)
	}
	if strings.Contains(r.stderr, "undoing the changes failed too") && cause == "no space left" {
		return // the journal stays, and the next apply finishes
	}
	now := w.tree()
	// Hooks make their by-products again, so those are not put back.
	delete(now, byProduct)
	delete(before, byProduct)
	if strings.Contains(r.stdout, "Claude Code") { // that root was done before the fault
		for _, tree := range []map[string]string{now, before} {
			for path := range tree {
				if strings.HasPrefix(path, ".claude") {
					delete(tree, path)
				}
			}
		}
	}
	if diff := cmp.Diff(before, now); diff != "" {
		w.t.Fatalf("not rolled back:\n%s%s", r.stderr, diff)
	}
}
