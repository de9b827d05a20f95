package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/hookharness/harness/stamp"
)

// life is a home over time, beside a model of what in it is the user's.
type life struct {
	world
	// mine is each settings file as it would be had harness never run.
	mine map[string]string
	// rewritten marks the settings files whose original bytes are gone.
	rewritten map[string]bool
	// words is what the user last wrote into each file of ours.
	words map[string]string
	// replaced is the words that an apply has had in its hands.
	replaced []string
	edits    int
	// last is the last line of the bundles' files, as published.
	last   string
	counts map[string]int
}

// TestAnyLifeKeepsTheUsersValues draws sequences of what users, frontends and
// accidents do. Give -rapid.checks and -rapid.steps for a longer search.
func TestAnyLifeKeepsTheUsersValues(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "4", "rapid.steps": "10", "rapid.nofailfile": "true"}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	counts, home := map[string]int{}, filepath.Join(t.TempDir(), "it's $HOME")
	rapid.Check(t, func(t *rapid.T) {
		defer os.RemoveAll(home)
		l := &life{
			world: world{t: t, home: home, program: release()},
			mine:  map[string]string{}, rewritten: map[string]bool{}, words: map[string]string{}, counts: counts,
		}
		l.begin(t)
		actions := map[string]func(*rapid.T){"": l.nothingIsLost}
		for name, action := range map[string]func(*rapid.T){
			"install": l.install, "upgrade": l.upgrade, "edit": l.edit, "rewrite": l.rewrite,
			"damage": l.damage, "remedy": l.remedy, "rollback": l.rollback, "uninstall": l.uninstall,
			"publish": l.publishChange, "merge": l.merge,
		} {
			actions[name] = func(t *rapid.T) { action(t); counts[name]++ }
		}
		t.Repeat(actions)
		l.end(t)
	})
	t.Log(counts)
}

func (l *life) begin(t *rapid.T) {
	l.configure("")
	l.addBundles()
	l.last = "last"
	if rapid.Bool().Draw(t, "shared skills") {
		l.shareSkills()
	}
	for _, f := range userFiles() {
		if l.mine[f.path()] = rapid.SampledFrom(f.starts).Draw(t, f.name); l.mine[f.path()] != "" {
			l.write(f.path(), l.mine[f.path()])
		}
	}
	l.must("install", "--apply")
}

func (l *life) configure(text string) {
	l.write(configFile, "frontends = [\"claude\", \"omp\", \"opencode\"]\n"+text+"\n"+bundlesConfig)
}

func drawFile(t *rapid.T) userFile {
	return userFiles()[rapid.IntRange(0, len(userFiles())-1).Draw(t, "frontend")]
}

func drawFrontends(t *rapid.T) string {
	return "--frontend=" + rapid.SampledFrom([]string{everyFrontend, "claude", "omp", "opencode"}).Draw(t, "frontends")
}

// apply runs a command, and adds --force if it stops for that with nothing changed.
func (l *life) apply(args ...string) {
	before := l.settings()
	if r := l.run(args...); r.status == 0 {
		return
	} else if !strings.Contains(r.stderr, "add --force") {
		l.t.Fatalf("%v: exit %d\n%s", args, r.status, r.stderr)
	}
	l.wantSettings("after a refusal", before)
	l.must(append(args, "--force")...)
}

func (l *life) install(t *rapid.T) {
	frontends := drawFrontends(t)
	l.apply("install", "--apply", frontends)
	before, err := snapshot(l.home, true)
	l.check(err)
	l.must("install", "--apply", frontends)
	after, err := snapshot(l.home, true)
	l.check(err)
	if diff := cmp.Diff(before, after); diff != "" {
		t.Fatalf("a second install wrote:\n%s", diff)
	}
}

func (l *life) upgrade(t *rapid.T) {
	if rapid.Bool().Draw(t, "next release") {
		l.program = nextRelease()
	}
	l.configure(rapid.SampledFrom([]string{"", `preset = "strict"`, "[hooks]\nno-blind-stage = false", `on_failure = "block"`}).Draw(t, "config"))
	if rapid.IntRange(0, 3).Draw(t, "put off") < 3 {
		l.install(t)
	}
}

// publishChange changes the bundle and the plugin, for a later step to install.
func (l *life) publishChange(*rapid.T) {
	l.edits++
	l.last = fmt.Sprint("release ", l.edits)
	l.publish(l.last)
}

// merge edits a file whose source then changes, and merges the two. It may take that back.
func (l *life) merge(t *rapid.T) {
	file := rapid.SampledFrom([]string{skillFile, pluginFile}).Draw(t, "file")
	l.apply("install", "--apply", "--merge")
	wantCount(l.world, l.read(file), "\n"+l.last+"\n", 1)
	l.edits++
	mine := fmt.Sprint("mine ", l.edits)
	edited := page(mine, l.last)
	l.write(file, edited)
	l.publishChange(t)
	l.must("install", "--apply", "--merge")
	l.words[file], l.replaced = page(mine, l.last), append(l.replaced, edited)
	wantCount(l.world, l.read(file), l.words[file], 1)
	l.must("status")
	if rapid.Bool().Draw(t, "undo") {
		l.must("rollback", "--apply")
		wantCount(l.world, l.read(file), edited, 1)
		l.words[file] = edited
	}
}

// edit adds a value of the user's: a rule beside ours, or a key of its own.
func (l *life) edit(t *rapid.T) {
	f := drawFile(t)
	l.edits++
	more := fmt.Sprintf(rapid.SampledFrom([]string{f.rule, `{"%s": true}`}).Draw(t, "setting"), fmt.Sprint("mine", l.edits))
	l.mine[f.path()] = f.rewritten(l.world, l.mine[f.path()], more, 2)
	l.write(f.path(), f.rewritten(l.world, l.read(f.path()), more, 2))
	l.rewritten[f.path()] = true
}

// rewrite lays a file out anew, as its frontend does, which is no drift.
func (l *life) rewrite(t *rapid.T) {
	f := drawFile(t)
	if !l.exists(f.path()) {
		t.Skip()
	}
	before := l.run("status")
	l.write(f.path(), f.rewritten(l.world, l.read(f.path()), "", rapid.IntRange(2, 4).Draw(t, "indent")))
	l.rewritten[f.path()] = true
	if after := l.run("status"); before.status == 0 && after.status != 0 {
		t.Fatalf("a rewrite is drift:\n%s", after.stdout)
	}
}

func (l *life) damage(t *rapid.T) {
	f := drawFile(t)
	stampFile, folder := f.root+"/"+stamp.Name, f.root+"/hooks/harness"
	ours := []string{folder + "/rules.txt", folder + "/hooks.json", folder + "/bin/harness"}
	if f.adapter != "" {
		ours = append(ours, f.root+"/"+f.adapter)
	}
	file := rapid.SampledFrom(ours).Draw(t, "file")
	// With both the stamp and the folder gone, rules count as the user's.
	if !l.exists(stampFile) || !l.exists(folder) || !l.exists(file) {
		t.Skip()
	}
	switch rapid.SampledFrom([]string{"edit", "delete", "mode", "revert", "cut stamp", "no stamp", "no folder"}).Draw(t, "damage") {
	case "edit":
		l.edits++
		words := fmt.Sprintln("my words", l.edits)
		if l.write(file, words); !strings.HasSuffix(file, "bin/harness") {
			l.words[file] = words
		}
	case "delete":
		l.check(os.Remove(l.path(file)))
		delete(l.words, file)
	case "mode":
		l.check(os.Chmod(l.path(file), 0o600))
	case "revert":
		l.write(f.path(), f.rewritten(l.world, l.mine[f.path()], "", 2))
		l.rewritten[f.path()] = true
	case "cut stamp":
		l.write(stampFile, l.read(stampFile)[:len(l.read(stampFile))/2])
	case "no stamp":
		l.check(os.Remove(l.path(stampFile)))
	case "no folder":
		l.check(os.RemoveAll(l.path(folder)))
		delete(l.words, ours[0])
		delete(l.words, ours[1])
		delete(l.words, f.root+"/hooks/harness/plug/notes.txt")
	}
}

// remedy heeds the warning that one root's own binary gives at session start,
// if it can run, and then whatever status has to say.
func (l *life) remedy(t *rapid.T) {
	own := l.using(l.path(drawFile(t).root + "/hooks/harness/bin/harness"))
	warned := func() []string {
		var answer struct{ SystemMessage string }
		if out := own.run("session-start").stdout; out != "" {
			l.check(json.Unmarshal([]byte(out), &answer))
		}
		return remedyLine.FindStringSubmatch(answer.SystemMessage)
	}
	if remedy := warned(); remedy != nil {
		l.using("/bin/sh").must("-c", remedy[1])
		if again := warned(); again != nil {
			t.Fatalf("after %s, the warning asks for %s", remedy[1], again[1])
		}
		l.counts["warnings cleared"]++
	}
	l.counts["remedies run"] += l.followRemedies()
}

func (l *life) rollback(t *rapid.T) { l.must("rollback", "--apply", drawFrontends(t)) }

func (l *life) uninstall(t *rapid.T) { l.apply("uninstall", "--apply", drawFrontends(t)) }

// nothingIsLost holds after every step.
func (l *life) nothingIsLost(t *rapid.T) {
	for _, f := range userFiles() {
		values := f.values(l.world, l.read(f.path()))
		for _, value := range f.values(l.world, l.mine[f.path()]) {
			if !slices.Contains(values, value) {
				t.Fatalf("%s lost %s:\n%s", f.name, value, l.read(f.path()))
			}
		}
		if len(slices.Compact(slices.Clone(values))) != len(values) {
			t.Fatalf("%s has a value twice:\n%s", f.name, l.read(f.path()))
		}
	}
	for file, words := range l.words {
		if l.read(file) != words {
			l.replaced = append(l.replaced, words)
			delete(l.words, file)
		}
	}
	for _, words := range l.replaced {
		if l.read(".local/state/harness/backups/"+stamp.Sum([]byte(words))) != words {
			t.Fatalf("%q was replaced without a backup", words)
		}
	}
}

// end checks that, whatever came before, the remedies work and an uninstall
// leaves just what is the user's.
func (l *life) end(t *rapid.T) {
	l.remedy(t)
	l.apply("uninstall", "--apply")
	l.nothingIsLost(t)
	for _, f := range userFiles() {
		got, want := l.read(f.path()), l.mine[f.path()]
		if diff := cmp.Diff(f.values(l.world, want), f.values(l.world, got)); diff != "" || !l.rewritten[f.path()] && got != want {
			t.Fatalf("%s is %q, want %q\n%s", f.name, got, want, diff)
		}
		if l.exists(f.root+"/"+stamp.Name) || l.exists(f.root+"/hooks/harness/bin/harness") {
			t.Fatalf("%s is still installed", f.root)
		}
	}
	l.counts["lives"]++
}
